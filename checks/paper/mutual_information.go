package paper

import (
	"context"
	"fmt"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// informationFormula predicts the limit of I/n.
type informationFormula func(*replica.Curve, replica.Solution) (float64, error)

// largestExactSize divides exact sums from integrals of AMP's error, where a case gives its own n.
const largestExactSize = 36

func mutualInformation() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "mutual-information", Headline: true, Source: "Theorem 4",
			Title:     "The replica formula gives the mutual information",
			Statement: "The mutual information per variable tends to the global minimum of the replica-symmetric potential.",
			Formula:   `\lim_{n \to \infty} \frac{I(S; W)}{n} = \min_{E \in [0, v]} i_{\mathrm{RS}}(E; \Delta)`,
			Method: "I/n is the integral of a measured error: that of AMP from the prior, as the noise falls from infinity, " +
				"and that of AMP from the signal, as a side channel is withdrawn. Both are always taken, straight through any threshold, and the lesser counts. " +
				"So the measurement decides between the potential's minima. " +
				"At n ≤ 36, I is instead summed exactly over every state at four sizes, and extrapolated if the sums show that they have converged.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs,
		Fixed: slices.Concat(
			onPrior("bernoulli:0.3", 0.1), onPrior(sparsePrior, 0.0008, 0.0011, 0.00128, 0.0015), onPrior(communityPrior, 1.2, 1.71),
			onPrior("gauss-bernoulli:0.2", 0.015), []evidence.Setting{{Prior: "bernoulli:0.5", Delta: 0.2, N: 12}}),
		Plan: betweenThresholds,
		Models: map[spike.Kind]checks.InModel{
			spike.Rectangular: {Formula: `\lim_{n \to \infty} \frac{I(U, V; W)}{n} = \min_{E \in [0, v]} i_{\mathrm{RS}}(E; \Delta)`, Priors: rectangularInformationPriors},
			spike.Tensor:      {Priors: tensorInformationPriors},
		},
		Check: checks.Against(informationFormula(func(_ *replica.Curve, s replica.Solution) (float64, error) { return s.Best.Potential, nil }),
			[]checks.Decoy[informationFormula]{
				{Name: "AMP's local minimum", Version: func(_ *replica.Curve, s replica.Solution) (float64, error) { return s.AMP.Potential, nil }},
				{Name: "the minimum of least error, up to the spinodal", Version: func(_ *replica.Curve, s replica.Solution) (float64, error) {
					return s.Good.Potential, nil
				}},
				{Name: "the potential's term in 1/Δ doubled", Gross: true, Version: func(c *replica.Curve, s replica.Solution) (float64, error) {
					// In the paper's model that term is (v² + m²)/(4Δ).
					return s.Best.Potential + c.InformationFactor()*(2*c.SpikeError(c.Prior.V, s.Delta)-c.SpikeError(s.Best.MMSE, s.Delta))/s.Delta, nil
				}},
				{Name: "the potential at E = 0, as if all other entries were known", Version: func(c *replica.Curve, s replica.Solution) (float64, error) {
					return c.Potential(0, s.Delta), nil
				}},
				{Name: "half the minimum", Gross: true, Version: func(_ *replica.Curve, s replica.Solution) (float64, error) { return s.Best.Potential / 2, nil }},
				{Name: "the minimum at 1.01 Δ", Version: func(c *replica.Curve, s replica.Solution) (float64, error) {
					other, err := c.Solve(1.01 * s.Delta)
					return other.Best.Potential, err
				}},
			}, checkMutualInformation),
	}
}

// betweenThresholds plans a case in each interval that Δ_AMP, Δ_RS and the spinodal cut, if there is room in it.
func betweenThresholds(c *replica.Curve) []evidence.Setting {
	settings := []evidence.Setting{{Delta: easyNoise(c)}}
	if delta, hard := hardNoise(c); hard {
		settings = append(settings, evidence.Setting{Delta: delta})
	}
	const leastRoom = 1.005
	if low, high := c.Thresholds.RS, c.Thresholds.Spinodal; c.Jumps() && high > leastRoom*low {
		// The two minima are furthest apart near the spinodal.
		settings = append(settings, evidence.Setting{Delta: sampling.ShortDecimal(0.25*low+0.75*high, 0.1*low+0.9*high)})
	}
	return append(settings, evidence.Setting{Delta: weakNoise(c)})
}

// measuredLimit is the limit of I/n as one experiment finds it.
type measuredLimit struct {
	name, origin string
	estimate     evidence.Estimate
	allowance    float64
}

func checkMutualInformation(ctx context.Context, t *checks.Trial) (checks.Compare[informationFormula], error) {
	planDelta(t, betweenThresholds)
	solution, err := t.Curve.Solve(t.Delta)
	if err != nil {
		return nil, err
	}
	measure := lesserOfBranches
	if t.N != 0 && t.N <= largestExactSize && t.P0.Discrete && t.Curve.Model.Kind == spike.Wigner {
		measure = extrapolateExactSums
	}
	limit, err := measure(ctx, t, solution)
	return func(formula informationFormula) (checks.Comparisons, error) {
		comparison := evidence.Comparison{
			Name: limit.name, Relation: evidence.Equal, Axis: "Δ", Origin: limit.origin,
			Key:        solution.Best.SNR > 0, // where nothing is learnt, the integral from the prior is exact by construction
			Resolution: evidence.Number(checks.ByEffort(t.Effort, 0.2, 0.05, 0.03) * solution.Best.Potential),
		}
		predicted, err := formula(t.Curve, solution)
		comparison.AddEstimate(t.Delta, limit.estimate, predicted, limit.allowance)
		return checks.Comparisons{comparison}, err
	}, err
}

func lesserOfBranches(ctx context.Context, t *checks.Trial, solution replica.Solution) (measuredLimit, error) {
	if err := checkOutsideJumps(t); err != nil {
		return measuredLimit{}, err
	}
	spending := information.Spending{Work: checks.ByEffort(t.Effort, 0.06e9, 0.45e9, 9e9), Runs: checks.ByEffort(t.Effort, 32, 48, 128)}
	if !t.Curve.Jumps() { // there are half as many cases
		spending.Work *= 2
	}
	if t.Effort == checks.Standard {
		const resolved = 0.005
		spending.Work *= budgetsToTellApart(solution, resolved)
	}
	branches, err := information.MeasureBranches(ctx, t, t.Delta, spending)
	if err != nil {
		return measuredLimit{}, err
	}
	signal, prior, lesser := branches.ByStart[posterior.FromSignal], branches.ByStart[posterior.FromPrior], branches.Lesser()
	t.Notef("From the signal the integral is %.5g ± %.1g, and from the prior %.5g ± %.1g. That from the %s counts.",
		signal.Value, signal.StandardError, prior.Value, prior.StandardError, branches.Start)
	if t.Curve.Jumps() && solution.Phase == replica.Hard {
		t.Figures = append(t.Figures, branchesFigure(t, solution, branches))
	}
	return measuredLimit{
		name: "I/n, as the lesser of the two branches", estimate: lesser.Estimate, allowance: lesser.Allowance,
		origin: information.IntegralOrigin + ", and the way that state evolution has left to go where AMP is stopped",
	}, lesser.CheckSize(t)
}

func extrapolateExactSums(ctx context.Context, t *checks.Trial, solution replica.Solution) (measuredLimit, error) {
	if err := information.PlanExactSums(t, information.LeastExpandedN, 12, checks.ByEffort(t.Effort, 1000, 8000, 100_000)); err != nil {
		return measuredLimit{}, err
	}
	correction, exists := solution.Correction()
	if !exists {
		return measuredLimit{}, errs.Convergence("at a transition exact sums have no expansion in 1/n: leave out --n")
	}
	sums, err := information.MeasureExpansion(ctx, t)
	if err != nil {
		return measuredLimit{}, fmt.Errorf("%w, or leave out --n", err)
	}
	limit, allowance, err := sums.Limit(t, correction.Kappa)
	if err != nil {
		return measuredLimit{}, fmt.Errorf("%w, or leave out --n", err)
	}
	t.Figures = append(t.Figures, sizesFigure(t, solution.Best.Potential, correction.Kappa, sums))
	return measuredLimit{name: "I/n by exact sums, extrapolated", estimate: limit, allowance: allowance, origin: information.ExpansionOrigin}, nil
}
