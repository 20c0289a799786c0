package fuzz_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
)

// Does AMP always work wherever the top eigenvector does?
func Example() {
	conjecture := &checks.Claim{
		About: evidence.About{ID: "amp-outlasts-pca"},
		Check: checks.Plain(func(_ context.Context, t *checks.Trial) (checks.Comparisons, error) {
			thresholds := t.Curve.Thresholds
			c := evidence.Comparison{Name: "Δ_AMP", Relation: evidence.AtLeast}
			c.Add(0, thresholds.AMP, thresholds.Spectral, 1e-10*thresholds.Spectral)
			return checks.Comparisons{c}, nil
		}),
	}
	request := fuzz.Request{Claims: []*checks.Claim{conjecture}, Priors: draw.Discrete, Cases: 50, Seed: 1}
	report, err := fuzz.Run(context.Background(), request)
	if err != nil {
		panic(err)
	}
	for _, found := range report.Counterexamples {
		fmt.Printf("%s\n%s\ncause: %s\n", found.Prior, found.Reason, found.Cause)
	}
	// Output:
	// atoms:-1=1e-05,0=0.99998,1=1e-05
	// Δ_AMP: measured 3.9999999976e-10, predicted ≥ 4e-10, tolerance 4e-20
	// cause: statement
}

func TestTheManualShowsTheExample(t *testing.T) {
	manual, _ := os.ReadFile("../docs/fuzzing.md")
	source, _ := os.ReadFile("example_test.go")
	_, code, _ := strings.Cut(string(manual), "```go\n")
	code, _, _ = strings.Cut(code, "```")
	if code == "" || !strings.Contains(strings.ReplaceAll(string(source), "\n\t", "\n"), code) {
		t.Errorf("the example does not contain the manual's code:\n%s", code)
	}
}
