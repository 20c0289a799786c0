package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/spikecheck/spikecheck/checks/paper"
)

// spikecheck runs a command line in this process.
func spikecheck(t *testing.T, line string) (out, log string, status exitStatus) {
	t.Helper()
	arguments, err := shellquote.Split(strings.TrimPrefix(line, "spikecheck "))
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	status = run(t.Context(), paper.Suite(), arguments, &stdout, &stderr)
	return stdout.String(), stderr.String(), status
}

// jsonOf runs a command line that must succeed, and decodes what it prints with --json.
func jsonOf[T any](t *testing.T, line string) (decoded T) {
	t.Helper()
	out, log, status := spikecheck(t, line+" --json")
	if status != exitDone {
		t.Fatalf("%s: %v: %s%.2000s", line, status, log, out)
	}
	if err := json.Unmarshal([]byte(out), &decoded); err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return decoded
}

// refuses checks that each command line exits 2 with one line that contains its cause, and prints no result.
func refuses(t *testing.T, causes map[string]string) {
	t.Helper()
	for line, cause := range causes {
		out, log, status := spikecheck(t, line)
		if status != exitBadInput || out != "" || strings.Count(log, "\n") != 1 || !strings.Contains(log, cause) {
			t.Errorf("%s: %v, output %q, message %q; want one line with %q", line, status, out, log, cause)
		}
	}
}
