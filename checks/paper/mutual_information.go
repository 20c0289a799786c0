package paper

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// informationFormula predicts the limit of I/n.
type informationFormula func(*replica.Curve, replica.Solution) (float64, error)

// largestExactSize divides exact sums from Gibbs sampling, where a case gives its own n.
const largestExactSize = 36

func mutualInformation() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "mutual-information", Headline: true, Source: "Theorem 4",
			Title:     "The replica formula gives the mutual information",
			Statement: "The mutual information per variable tends to the global minimum of the replica-symmetric potential.",
			Formula:   `\lim_{n \to \infty} \frac{I(S; W)}{n} = \min_{E \in [0, v]} i_{\mathrm{RS}}(E; \Delta)`,
			Method: "Far from a transition and on dense priors, I/n is summed exactly over every state at small n, and a parabola in 1/n is carried to n = ∞. " +
				"Elsewhere the posterior is sampled by Gibbs sweeps, and I/n is the integral of the measured error along a path that crosses no jump. " +
				"In a hard phase that tells the global minimum from the local one in which AMP stops.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs,
		Fixed: append(extrapolatedCases(),
			evidence.Setting{Prior: communityPrior, Delta: 1.2}, evidence.Setting{Prior: sparsePrior, Delta: 0.001},
			evidence.Setting{Prior: "gauss-bernoulli:0.2", Delta: 0.015}, evidence.Setting{Prior: "bernoulli:0.3", Delta: 0.2}),
		Plan: sampling.GibbsCases,
		Check: checks.Against(informationFormula(func(_ *replica.Curve, s replica.Solution) (float64, error) { return s.Best.Potential, nil }),
			[]checks.Decoy[informationFormula]{
				{Name: "AMP's local minimum", Version: func(_ *replica.Curve, s replica.Solution) (float64, error) { return s.AMP.Potential, nil }},
				{Name: "1/(2Δ) for 1/(4Δ)", Gross: true, Version: func(c *replica.Curve, s replica.Solution) (float64, error) {
					return s.Best.Potential + (s.Best.Overlap*s.Best.Overlap+c.Prior.V*c.Prior.V)/(4*s.Delta), nil
				}},
				{Name: "the potential at E = 0, as if all other entries were known", Gross: true, Version: func(c *replica.Curve, s replica.Solution) (float64, error) {
					return c.Potential(0, s.Delta), nil
				}},
				{Name: "the minimum at 1.05 Δ", Version: func(c *replica.Curve, s replica.Solution) (float64, error) {
					other, err := c.Solve(1.05 * s.Delta)
					return other.Best.Potential, err
				}},
			}, checkMutualInformation),
	}
}

// extrapolatedCases are those on which I/n is known to follow its expansion in 1/n from n = 2 on. Near a
// transition or on a sparse prior it does not, and there exact sums test only the bound.
func extrapolatedCases() []evidence.Setting {
	return []evidence.Setting{
		{Prior: "bernoulli:0.5", Delta: 0.2, N: 16}, {Prior: "bernoulli:0.3", Delta: 0.1, N: 16},
		{Prior: "rademacher", Delta: 0.25, N: 16}, {Prior: "rademacher", Delta: 2, N: 16},
	}
}

// A measuredLimit is the limit of I/n as one experiment finds it.
type measuredLimit struct {
	name, origin string
	estimate     evidence.Estimate
	allowance    float64
}

func checkMutualInformation(ctx context.Context, t *checks.Trial) (checks.Compare[informationFormula], error) {
	measure := sampleInformation
	if t.N != 0 && t.N <= largestExactSize && t.P0.Discrete {
		measure = extrapolateInformation
	}
	limit, err := measure(ctx, t)
	if err != nil {
		return nil, err
	}
	solution, err := t.Curve.Solve(t.Delta)
	return func(formula informationFormula) (checks.Comparisons, error) {
		comparison := evidence.Comparison{
			Name: limit.name, Key: true, Relation: evidence.Equal, Axis: "n", Origin: limit.origin,
			Resolution: evidence.Number(checks.ByEffort(t.Effort, 0.2, 0.03, 0.02) * solution.Best.Potential),
		}
		predicted, err := formula(t.Curve, solution)
		comparison.AddEstimate(float64(t.N), limit.estimate, predicted, limit.allowance)
		return checks.Comparisons{comparison}, err
	}, err
}

func sampleInformation(ctx context.Context, t *checks.Trial) (measuredLimit, error) {
	// From the prior the finite-size term leads, and from the signal the spread between runs.
	plan, err := sampling.PlanSampling(t, func(p sampling.GibbsPlan) float64 {
		if p.Start == posterior.FromPrior {
			return 160
		}
		return 70
	})
	if err != nil {
		return measuredLimit{}, err
	}
	runs := max(44, 60_000/t.N/(1+len(t.P0.Components)/16))
	if plan.Start == posterior.FromPrior {
		// Here the spread comes mostly from the prior's mean.
		runs = max(12, int(float64(runs)*(0.25+t.P0.Mean*t.P0.Mean/t.P0.V)))
	} else if plan.Solution.Best.MMSE > t.P0.Variance/2 {
		runs *= 5 // from the signal, the spread grows beside I/n as less is learnt
	}
	t.Runs = cmp.Or(t.Runs, checks.ByEffort(t.Effort, 12, runs, 4*runs))
	sampled, err := plan.Information(ctx, t.Runs, t.Stream("chains"))
	if err != nil {
		return measuredLimit{}, err
	}
	t.Notef("Each run integrates over its own nodes, with %d sweeps at each.", sampled.Sweeps)
	return measuredLimit{
		name: "I/n by Gibbs sampling", estimate: evidence.MeanOf(sampled.Runs), allowance: plan.FiniteSize() + sampled.Drift,
		origin: "the standard error between runs, a finite-size term of order 1/n, and the chains' remaining drift",
	}, nil
}

// cubicTerm bounds, relative to I, what a parabola through n = 2, 6 and 16 leaves out: b/(2·6·16) for a
// term b/n³ with |b| ≤ 1.5 I. On the extrapolated cases, long runs put it at 0.4% or less.
const cubicTerm = 1.5 / (2 * 6 * 16)

func extrapolateInformation(ctx context.Context, t *checks.Trial) (measuredLimit, error) {
	const small, middle, leastLargest = 2, 6, 16
	known := slices.ContainsFunc(extrapolatedCases(), func(s evidence.Setting) bool { return s.Prior == t.Prior && s.Delta == t.Delta })
	if !known || t.N < leastLargest {
		return measuredLimit{}, errs.Convergence("exact sums at n = %d are too far from the limit to be extrapolated here: "+
			"leave out --n for Gibbs sampling, or check replica-bound", t.N)
	}
	if err := sampling.PlanExactSums(t, leastLargest, checks.ByEffort(t.Effort, 1000, 10_000, 100_000)); err != nil {
		return measuredLimit{}, err
	}
	// The parabola rests on the first three sizes, with runs in proportion to what each adds to its error.
	// The others are for the figure.
	sizes, shares := []int{small, middle, t.N, 4, 8, 12}, []float64{1, 3, 1, 0.2, 0.2, 0.1}
	estimates := make([]evidence.Estimate, len(sizes))
	for k, n := range sizes {
		values, err := sampling.GaussianModel(t, n).Information(ctx, max(sampling.LeastRuns, int(shares[k]*float64(t.Runs))), t.Stream("sums").At(n))
		if err != nil {
			return measuredLimit{}, err
		}
		estimates[k] = evidence.MeanOf(values)
	}
	parabola := func(inverse float64) evidence.Estimate {
		return sampling.Combine(lagrangeInInverse(sizes[:3], inverse), estimates[:3]...)
	}
	solution, err := t.Curve.Solve(t.Delta)
	t.Figures = append(t.Figures, informationFigure(t, solution.Best.Potential, sizes, estimates, parabola))
	return measuredLimit{
		name: "I/n by exact sums, extrapolated", estimate: parabola(0), allowance: cubicTerm * math.Abs(parabola(0).Value),
		origin: "the standard error of the parabola at 1/n = 0, and 0.8% for the terms beyond 1/n²",
	}, err
}

// lagrangeInInverse returns the weights of the polynomial in 1/n through the sizes, at 1/n = inverse.
func lagrangeInInverse(sizes []int, inverse float64) []float64 {
	weights := make([]float64, len(sizes))
	for k, own := range sizes {
		weights[k] = 1
		for _, other := range sizes {
			if other != own {
				weights[k] *= (inverse - 1/float64(other)) / (1/float64(own) - 1/float64(other))
			}
		}
	}
	return weights
}

func informationFigure(t *checks.Trial, limit float64, sizes []int, estimates []evidence.Estimate, parabola func(float64) evidence.Estimate) evidence.Figure {
	measured := evidence.Series{Name: "exact sums", Style: evidence.Points, Group: "sums"}
	for k, n := range sizes {
		sampling.AddMeasured(&measured, 1/float64(n), estimates[k])
	}
	fit := evidence.Series{Name: "parabola in 1/n", Style: evidence.Line, Group: "sums"}
	bound := evidence.Series{Name: "bound: min i_RS + c_n", Style: evidence.Dashed}
	level := evidence.Series{Name: "limit: min i_RS", Style: evidence.Line}
	for _, inverse := range floats.Span(make([]float64, 11), 0, slices.Max(measured.X)) {
		fit.Add(inverse, parabola(inverse).Value)
		bound.Add(inverse, limit+inverse*sampling.DiagonalTerm(t.P0, t.Delta, 1))
		level.Add(inverse, limit)
	}
	return evidence.Figure{
		Name: "information-against-size", Title: fmt.Sprintf("Information of %s at Δ = %v", t.Prior, t.Delta),
		Caption: "The exact sums stay under the bound at every n, and the parabola through them meets the replica formula at 1/n = 0.",
		X:       evidence.Axis{Label: "1/n"}, Y: evidence.Axis{Label: "I/n (nats)"}, Series: []evidence.Series{measured, fit, bound, level},
	}
}
