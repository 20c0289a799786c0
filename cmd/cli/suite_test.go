package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAConjectureIsRefutedConfirmedAndRepeated(t *testing.T) {
	out, log, status := spikecheck(t, "fuzz --conjecture 'delta_spinodal <= 1.25 * delta_rs' --assume 'jumps > 0' --cases 200")
	_, command, _ := strings.Cut(out, "repeat: ")
	command, _, _ = strings.Cut(command, "\n")
	if status != exitViolated || !strings.Contains(out, "cause:  statement") || !strings.Contains(out, "closest case") || !strings.HasPrefix(command, "spikecheck verify --conjecture") {
		t.Fatalf("%v: %s%s", status, log, out)
	}
	if out, log, status := spikecheck(t, command); status != exitViolated {
		t.Errorf("%s: %v: %s%s", command, status, log, out)
	}
}

func TestEachKeyOfThresholdsAndSolveIsAVariableOfThatValue(t *testing.T) {
	for _, setting := range []string{" --prior bernoulli:0.02", " --prior sparse-rademacher:0.02 --model rectangular:2"} {
		keys := jsonOf[map[string]any](t, "thresholds"+setting)
		for key, value := range jsonOf[map[string]any](t, "solve --delta 0.0012"+setting) {
			keys[key] = value
		}
		for key, value := range keys {
			switch typed := value.(type) {
			case nil:
				continue
			case []any:
				value = len(typed)
			case string:
				if value = `"` + typed + `"`; key != "phase" { // the others name the case
					continue
				}
			}
			line := fmt.Sprintf("verify --delta 0.0012 --conjecture '%s == %v'%s", key, value, setting)
			if out, log, status := spikecheck(t, line); status != exitDone {
				t.Errorf("%s: %v: %s%s", line, status, log, out)
			}
		}
	}
}

func TestASuiteFileServesEveryCommandAndItsRepeatCommandsRun(t *testing.T) {
	const suite = " --suite ../../examples/note.toml"
	for _, claim := range evidenceOf(t, "verify"+suite).Claims {
		want := claim.Cases[len(claim.Cases)-1]
		if again := evidenceOf(t, want.Command).Claims[0].Cases; len(again) != 1 || again[0].Setting != want.Setting || again[0].Verdict != want.Verdict {
			t.Errorf("%s gives %+v", want.Command, again)
		}
	}
	path := filepath.Join(t.TempDir(), "note.html")
	for line, want := range map[string]string{"claims": "table-1 (Table 1)", "fuzz --cases 8": "linear-bound", "report -o " + path: "holds: 4"} {
		if out, log, status := spikecheck(t, line+suite); status != exitDone || !strings.Contains(out, want) || strings.Contains(out, "hardness") {
			t.Errorf("%s: %v: %s%s", line, status, log, out)
		}
	}
	if page, err := os.ReadFile(path); err != nil || !strings.Contains(string(page), "A note on the thresholds of sparse priors") || !strings.Contains(string(page), "<mfrac>") {
		t.Errorf("the page lacks its title or its formulas: %v", err)
	}
	refuses(t, map[string]string{
		"verify --assume a3": "give --conjecture", "verify --conjecture a3" + suite: "can't be used together", "claims --suite suite_test.go": "line 1",
		"report --suite " + path + " -o " + path: "written over",
	})
}
