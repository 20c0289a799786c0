package paper

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// boundVersion is the bound scale·(min i_RS + diagonal·c_n).
type boundVersion struct{ scale, diagonal float64 }

func replicaBound() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "replica-bound", Source: "Equation (16)",
			Title:     "The replica formula bounds the information at every size",
			Statement: "At every n, the information per variable is at most the least potential plus c_n = (2 E S⁴ − v²)/(4Δn).",
			Formula:   `\frac{I(S; W)}{n} \le \min_E i_{\mathrm{RS}}(E; \Delta) + \frac{2\, \mathbb{E} S^4 - v^2}{4 \Delta n}`,
			Method: "I/n is summed exactly over every state, on many instances, at sizes from n = 1 up. " +
				"On a sparse prior in heavy noise the bound is nearly attained, so that even a smaller c_n fails.",
			Assumptions: []string{"A1"},
		},
		Uses:  checks.Delta | checks.N | checks.Runs,
		Fixed: []evidence.Setting{{Prior: sparsePrior, Delta: 0.0012}, {Prior: "bernoulli:0.1", Delta: 2}, {Prior: "rademacher", Delta: 0.5}},
		Plan: func(c *replica.Curve) []evidence.Setting {
			return []evidence.Setting{{Delta: information.ModerateNoise(c)}, {Delta: information.HeavyNoise(c)}}
		},
		Check: checks.Against(boundVersion{1, 1}, []checks.Decoy[boundVersion]{
			{Name: "no c_n", Version: boundVersion{1, 0}},
			{Name: "three quarters of c_n", Version: boundVersion{1, 0.75}},
			{Name: "half the potential, with no c_n", Gross: true, Version: boundVersion{0.5, 0}},
		}, checkReplicaBound),
	}
}

func checkReplicaBound(ctx context.Context, t *checks.Trial) (checks.Compare[boundVersion], error) {
	if err := information.PlanExactSums(t, information.LeastPairedN, 14, checks.ByEffort(t.Effort, 400, 2000, 20_000)); err != nil {
		return nil, err
	}
	var (
		sizes     []float64
		estimates []evidence.Estimate
	)
	for n := t.N; n >= 1; n /= 2 {
		values, err := information.GaussianModel(t, n).Information(ctx, t.Runs, t.Stream("sums").At(n))
		if err != nil {
			return nil, err
		}
		sizes, estimates = append(sizes, float64(n)), append(estimates, evidence.MeanOf(values))
	}
	return func(version boundVersion) (checks.Comparisons, error) {
		solution, err := t.Curve.Solve(t.Delta)
		// The bound is nearest to the limit at the largest size, which therefore carries the weight.
		const origin = "the standard error between instances, and an allowance for events that no run showed"
		comparisons := checks.Comparisons{
			{Name: "I/n by exact sums", Relation: evidence.AtMost, Axis: "n", Origin: origin, Key: true},
			{Name: "I/n by exact sums at smaller sizes", Relation: evidence.AtMost, Axis: "n", Origin: origin},
		}
		for k, n := range slices.Backward(sizes) {
			bound := solution.Best.Potential + version.diagonal*information.DiagonalTerm(t.P0, t.Delta, n)
			unseen := information.UnseenEvents(t.Runs, math.Abs(estimates[k].Value)) + information.UnseenMisreadings(t, int(n), t.Runs)
			comparisons[min(k, 1)].AddEstimate(n, estimates[k], version.scale*bound, unseen)
		}
		return comparisons, err
	}, nil
}
