package cli

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

func evidenceOf(t *testing.T, line string) evidence.File {
	t.Helper()
	out, log, _ := spikecheck(t, line+" --json")
	var file evidence.File
	if err := json.Unmarshal([]byte(out), &file); err != nil {
		t.Fatalf("%s: %v: %s", line, err, log)
	}
	return file
}

func TestARepeatCommandGivesItsCaseAgainOnAnyNumberOfCores(t *testing.T) {
	line := "verify --prior 'atoms:0 = 7/10, (2+1)/3 = 0.3' --delta 0.06 --seed 5"
	if testing.Short() {
		line += " --claim se-monotone,threshold-saturation,coupled-se-monotone,vanishing-bias,replica-bound"
	}
	file := evidenceOf(t, line)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1))
	for _, claim := range file.Claims {
		want := claim.Cases[len(claim.Cases)-1]
		again := evidenceOf(t, want.Command).Claims[0]
		if len(again.Cases) != 1 || again.Verdict != want.Verdict {
			t.Errorf("%s: %d cases and %s, want one and %s", want.Command, len(again.Cases), again.Verdict, want.Verdict)
		} else if diff := cmp.Diff(want.Comparisons, again.Cases[0].Comparisons, cmpopts.EquateNaNs()); diff != "" {
			t.Errorf("%s:\n%s", want.Command, diff)
		}
	}
}

func TestAVerdictOtherThanHoldsHasItsStatusItsReasonAndACommandThatRepeatsIt(t *testing.T) {
	const twoJumps = " --prior atoms:0=0.98999,1=0.01,8=0.00001"
	for line, want := range map[string]struct {
		verdict evidence.Verdict
		status  exitStatus
		reason  string
	}{
		"verify --claim amp-optimal" + twoJumps:                 {evidence.NotApplicable, exitInconclusive, "A3 fails"},
		"verify --claim amp-optimal --drop a3" + twoJumps:       {evidence.Violated, exitViolated, "tolerance"},
		"verify --claim se-tracks-amp --prior bernoulli:1e-9":   {evidence.Inconclusive, exitInconclusive, "needs n ≥"},
		"verify --claim se-tracks-amp --delta 0.0005 --n 50":    {evidence.Inconclusive, exitInconclusive, "too small"},
		"verify --claim vanishing-bias --prior bernoulli:0.002": {evidence.NotApplicable, exitInconclusive, "not centred"},
	} {
		out, log, status := spikecheck(t, line)
		_, rest, _ := strings.Cut(out, "repeat: ")
		repeat, _, _ := strings.Cut(rest, "\n")
		if status != want.status || !strings.Contains(out, string(want.verdict)+" ") || !strings.Contains(out, want.reason) {
			t.Errorf("%s: %v\n%s%s", line, status, out, log)
		} else if got := evidenceOf(t, repeat).Claims[0].Verdict; got != want.verdict {
			t.Errorf("%s: %s, want %s", repeat, got, want.verdict)
		}
	}
}
