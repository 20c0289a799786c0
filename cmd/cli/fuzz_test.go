package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/fuzz"
	"github.com/spikecheck/spikecheck/theory/prior"
)

func TestFuzzTriesEveryDeterministicClaimAndWritesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	report := jsonOf[fuzz.Report](t, "fuzz --cases 8")
	if report.Cases != 8 || report.Counterexamples == nil || len(report.Counterexamples) > 0 {
		t.Errorf("%d cases, counterexamples %+v", report.Cases, report.Counterexamples)
	}
	for id, want := range map[string]bool{"threshold-order": true, "amp-optimal": true, "golden-agreement": true, "scaling": true, "se-tracks-amp": false} {
		if slices.ContainsFunc(report.Claims, func(tally fuzz.Tally) bool { return tally.Claim == id }) != want {
			t.Errorf("%s is in the default search: %v", id, !want)
		}
	}
	if files, err := os.ReadDir("."); err != nil || len(files) > 0 {
		t.Errorf("it wrote %v, %v", files, err)
	}
}

func TestFuzzFindsThatAMPCanBeSuboptimalAboveTheThresholdWithoutA3(t *testing.T) {
	if testing.Short() {
		t.Skip("it searches 2000 priors")
	}
	for seed := range 2 {
		out, log, status := spikecheck(t, fmt.Sprintf("fuzz --drop A3 --claim amp-optimal --json --seed %d", seed+1))
		var report fuzz.Report
		if err := json.Unmarshal([]byte(out), &report); err != nil || status != exitViolated {
			t.Fatalf("%v, %v: %s", status, err, log)
		}
		found := report.Counterexamples[0]
		threshold := jsonOf[struct {
			RS float64 `json:"delta_rs"`
		}](t, "thresholds --prior "+found.Prior).RS
		if len(prior.MustParse(found.Prior).Components) != 3 || found.Delta <= threshold || found.Cause != fuzz.Statement {
			t.Errorf("Δ_RS is %v: %+v", threshold, found)
		}
		if out, log, status := spikecheck(t, found.Command); status != exitViolated {
			t.Errorf("%s: %v: %s%s", found.Command, status, log, out)
		}
	}
}

func TestFuzzPrintsTheCounterexampleTheClassesAndTheTally(t *testing.T) {
	out, _, status := spikecheck(t, "fuzz --cases 2 --claim AMP-optimal --drop a3 --prior atoms:0=0.98999,1=0.01,8=0.00001 --lambda 1000")
	for _, want := range []string{"cause: statement", "repeat: spikecheck verify --claim amp-optimal", "beyond A3 2", "amp-optimal all 0 2 0 0 0", "counterexamples: 1"} {
		if status != exitViolated || !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
			t.Errorf("%v, and no %q in\n%s", status, want, out)
		}
	}
}

func TestFuzzCountsNoClassOfAParameterThatGoesUnused(t *testing.T) {
	out, _, _ := spikecheck(t, "fuzz --cases 20 --claim se-monotone")
	if !strings.Contains(out, "Δ in the easy phase") || strings.Contains(out, "w = 1") {
		t.Error(out)
	}
}

func TestFuzzRepeatsAnUndecidedCaseWithItsCommand(t *testing.T) {
	out, _, status := spikecheck(t, "fuzz --cases 1 --claim se-tracks-amp --prior bernoulli:1e-9 --seed 5")
	_, command, _ := strings.Cut(out, "repeat: ")
	command, _, _ = strings.Cut(command, "\n")
	again, log, repeated := spikecheck(t, command)
	first, _, _ := strings.Cut(out, "class ")
	if status != exitInconclusive || repeated != status || !strings.HasPrefix(again, first) {
		t.Errorf("%v:\n%s\nthen %v:\n%s%s", status, out, repeated, log, again)
	}
}

// interrupting cancels a command as soon as it prints.
type interrupting struct {
	strings.Builder
	cancel context.CancelFunc
}

func (w *interrupting) Write(text []byte) (int, error) {
	w.cancel()
	return w.Builder.Write(text)
}

func TestAnInterruptedFuzzPrintsWhatItFound(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	out := &interrupting{cancel: cancel}
	status := run(ctx, paper.Suite(), strings.Fields("fuzz --for 8h --claim amp-optimal --drop A3 --prior atoms:0=0.98999,1=0.01,8=0.00001"), out, new(strings.Builder))
	if status != exitInterrupted || !strings.Contains(out.String(), "counterexamples: 1") {
		t.Errorf("%v:\n%s", status, out)
	}
}

func TestFuzzEndsWhenItsTimeIsUp(t *testing.T) {
	if report := jsonOf[fuzz.Report](t, "fuzz --for 1ns --claim negation"); report.Cases != 1 || report.Interrupted {
		t.Errorf("%+v", report)
	}
}

func TestFuzzRefusesBadInput(t *testing.T) {
	refuses(t, map[string]string{
		"fuzz --cases 0":                        "--cases is 0",
		"fuzz --for=-1m":                        "--for is -1m",
		"fuzz --for 5":                          "missing unit",
		"fuzz --for 5m --cases 3":               "can't be used together",
		"fuzz --claim scalling":                 `"scaling"`,
		"fuzz --claim hardness-conjecture":      "cannot be checked",
		"fuzz --drop A1":                        "only A3",
		"fuzz --prior bernoulli:2":              "between 0 and 1",
		"fuzz --window 4 --length 8":            "above 2w",
		"fuzz --prior rademacher --delta 1e300": "within a factor",
	})
}

func TestTheSearchDoesNotLinkRapidIntoTheBinary(t *testing.T) {
	for _, directory := range []string{".", "../../fuzz", "../../fuzz/gen/draw"} {
		found, err := build.ImportDir(directory, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range found.Imports {
			if path == "testing" || strings.HasSuffix(path, "/rapid") || strings.HasSuffix(path, "/fuzz/gen") {
				t.Errorf("%s imports %s, whose start-up every command would pay for", directory, path)
			}
		}
	}
}

func TestAPriorPastTheLimitsLeavesNoClaimOfAnotherModelUndecided(t *testing.T) {
	out, _, _ := spikecheck(t, "fuzz --cases 8 --model tensor --claim coupling-conditions --prior atoms:0=0.5,1e-60=0.5")
	if !strings.Contains(strings.Join(strings.Fields(out), " "), "coupling-conditions all 0 0 0 8 0") {
		t.Error(out)
	}
}
