package main

import (
	"context"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
)

// linearBound is false for most centred priors, and its check panics on a prior of more than four components.
var linearBound = &checks.Claim{
	About: evidence.About{ID: "half-learnt", Statement: "At γ = 1/v, half of the variance is learnt at most."},
	Fixed: []evidence.Setting{{Prior: "gaussian"}},
	Check: checks.Plain(func(_ context.Context, t *checks.Trial) (checks.Comparisons, error) {
		shares := []float64{0.5, 0.5, 0.5, 0.5}
		c := evidence.Comparison{Name: "mmse", Relation: evidence.AtLeast, Key: true}
		c.Add(0, t.Curve.At(1/t.P0.V).MMSE, shares[len(t.P0.Components)-1]*t.P0.Variance, 1e-12*t.P0.Variance)
		return checks.Comparisons{c}, nil
	}),
}
