package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz"
)

// outsideModule lays out testdata/outside as a module of its own, and returns a way to run a shell command in it.
func outsideModule(t *testing.T) (dir string, shell func(command string) string) {
	t.Helper()
	root, err := filepath.Abs("../..")
	dir = t.TempDir()
	if err == nil {
		err = os.CopyFS(dir, os.DirFS("testdata/outside"))
	}
	if err != nil {
		t.Fatal(err)
	}
	shell = func(command string) string {
		run := exec.CommandContext(t.Context(), "sh", "-c", command)
		run.Dir, run.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=", "ROOT="+root)
		var log strings.Builder
		run.Stderr = &log
		out, _ := run.Output() // a verdict has its exit status
		if len(out) == 0 {
			t.Fatalf("%s: %s", command, &log)
		}
		return string(out)
	}
	shell(`go mod init example.com/outside && go work init . "$ROOT" && echo made`)
	return dir, shell
}

func TestAnotherModuleGetsTheCommandsForItsOwnSuite(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a binary")
	}
	dir, shell := outsideModule(t)
	var file evidence.File
	if err := json.Unmarshal([]byte(shell("go run . verify --json")), &file); err != nil {
		t.Fatal(err)
	}
	if claim := file.Claims[0]; claim.Verdict != evidence.Holds || len(file.NotChecked) > 0 || file.Suite.Title != "A note on linear estimators" {
		t.Errorf("%+v", file)
	}
	if again := shell(file.Claims[0].Cases[0].Command); !strings.Contains(again, "holds") || !strings.Contains(again, "no decoys") {
		t.Errorf("the repeat command gives %s", again)
	}

	listed := shell("go build -o mine . && ./mine claims && ./mine report -o page.html")
	page, err := os.ReadFile(filepath.Join(dir, "page.html"))
	if text := listed + string(page); err != nil || !strings.Contains(text, file.Suite.Title) || !strings.Contains(text, "./mine verify") ||
		strings.Contains(text, "1812.02537") || strings.Contains(text, "hardness") {
		t.Errorf("%v: the page or the list speaks of another suite:\n%s", err, listed)
	}

	var report fuzz.Report
	if err := json.Unmarshal([]byte(shell("./mine fuzz --cases 40 --json")), &report); err != nil {
		t.Fatal(err)
	}
	for cause, repeated := range map[fuzz.Cause]string{fuzz.Statement: "violated", fuzz.Check: "panic in main."} {
		i := slices.IndexFunc(report.Counterexamples, func(found fuzz.Finding) bool { return found.Cause == cause })
		if i < 0 {
			t.Fatalf("no counterexample has the cause %s: %+v", cause, report.Counterexamples)
		}
		if again := shell(report.Counterexamples[i].Command); !strings.Contains(again, repeated) {
			t.Errorf("%s gives %s", report.Counterexamples[i].Command, again)
		}
	}
	if out := shell("./mine verify --prior atoms:0=0.2,1=0.2,2=0.2,3=0.2,4=0.2"); !strings.Contains(out, "inconclusive") || !strings.Contains(out, "panic in main.") {
		t.Errorf("a panic under verify gives %s", out)
	}
}
