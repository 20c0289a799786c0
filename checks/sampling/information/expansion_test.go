package information

import (
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
)

func trialAt(t *testing.T, text string, delta float64, n int) *checks.Trial {
	t.Helper()
	curve := curveOf(t, "", text)
	return &checks.Trial{Case: &evidence.Case{Setting: evidence.Setting{Delta: delta, N: n}}, P0: curve.Prior, Curve: curve}
}

// expansionOf has I = 0.3 n + excess(n), without noise.
func expansionOf(excess func(n float64) float64) Expansion {
	e := Expansion{Sizes: [4]int{2, 4, 8, 16}}
	for k, n := range e.Sizes {
		e.Information[k].Value = 0.3*float64(n) + excess(float64(n))
	}
	return e
}

func TestAnExpansionFindsTheConstantGivenTheLimitAndTheReverse(t *testing.T) {
	trial := trialAt(t, "rademacher", 1, 16)
	e := expansionOf(func(n float64) float64 { return 0.2 + 0.1/n - 0.05/n/n })
	kappa, allowance, err := e.Constant(trial, 0.3)
	if miss := math.Abs(kappa.Value - 0.2); err != nil || math.Abs(allowance/miss-15) > 1e-6 {
		t.Errorf("κ = %v within %v; %v", kappa.Value, allowance, err)
	}
	limit, allowance, err := e.Limit(trial, 0.2)
	if err != nil || !(math.Abs(limit.Value-0.3) < allowance && allowance < 1e-3) {
		t.Errorf("i = %v within %v; %v", limit.Value, allowance, err)
	}
}

func TestAnExpansionThatHasNotSetInIsRefused(t *testing.T) {
	for name, excess := range map[string]func(float64) float64{
		"moves far":      func(n float64) float64 { return 0.3 / n },
		"moves steadily": func(n float64) float64 { return 0.01 * math.Log(n) },
	} {
		if _, _, err := expansionOf(excess).Constant(trialAt(t, "rademacher", 1, 16), 0.3); err == nil {
			t.Errorf("an excess that %s was extrapolated", name)
		}
	}
}

func TestPriorsOnWhichTheExcessOnlyLooksFlatAreRefused(t *testing.T) {
	for _, c := range []struct {
		prior   string
		delta   float64
		refused bool
	}{
		{"rademacher", 0.05, false}, {"atoms:-1=0.499,1=0.501", 0.05, true}, {"atoms:-1=0.5,1.001=0.5", 0.05, true},
		{"bernoulli:0.3", 0.05, false}, {"bernoulli:0.02", 0.05, true}, {"bernoulli:0.02", 1, false},
	} {
		if err := checkExpandable(trialAt(t, c.prior, c.delta, 16)); (err != nil) != c.refused {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
