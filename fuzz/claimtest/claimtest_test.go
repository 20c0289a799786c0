package claimtest_test

import (
	"context"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz/claimtest"
	"github.com/spikecheck/spikecheck/theory/replica"
)

var linearBound = &checks.Claim{
	About: evidence.About{ID: "linear-bound", Statement: "At γ = 1/Var S, the mmse is at most that of the best linear estimate, Var S/2."},
	Fixed: []evidence.Setting{{Prior: "bernoulli:0.3"}},
	Check: checks.Plain(func(_ context.Context, t *checks.Trial) (checks.Comparisons, error) {
		variance := t.P0.Variance
		c := evidence.Comparison{Name: "mmse", Relation: evidence.AtMost, Key: true}
		c.Add(0, t.Curve.At(1/variance).MMSE, variance/2, replica.Accuracy*variance)
		return checks.Comparisons{c}, nil
	}),
}

// The test of a claim tries it on its built-in cases, and then on drawn ones.
func TestNoLinearEstimateBeatsThePosteriorMean(t *testing.T) {
	suite := checks.Suite{Title: "A note on linear estimators", Claims: []*checks.Claim{linearBound}}
	claimtest.BuiltIn(t, suite, linearBound)
	claimtest.Property(t, suite, linearBound, 50)
}
