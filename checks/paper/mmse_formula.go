package paper

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// errorFormula predicts the vector MMSE, and that of the spike.
type errorFormula func(*replica.Curve, replica.Solution) information.Errors

func mmseFormula() *checks.Claim {
	at := func(c *replica.Curve, e, delta float64) information.Errors {
		return information.Errors{Vector: e, Spike: c.SpikeError(e, delta)}
	}
	return &checks.Claim{
		About: evidence.About{
			ID: "mmse-formula", Source: "Corollary 7",
			Title: "The potential's minimiser gives the least error",
			Statement: "With E the potential's minimiser, the matrix MMSE tends to E(2v − E), which is 4 d(min i_RS)/d(1/Δ). " +
				"The vector MMSE tends to E outside [Δ_AMP, Δ_RS], and by conjecture inside.",
			Formula: `\mathrm{Mmmse} \to v^2 - (v - E)^2 = 4 \frac{d \min i_{\mathrm{RS}}}{d \Delta^{-1}}, \qquad \mathrm{Vmmse} \to E`,
			Method: "The information is integrated from the signal and from the prior, and the lesser integral names the branch. " +
				"On that branch both errors are measured by AMP at a large n and, where chains mix well, on Gibbs samples of the posterior, " +
				"each aligned in sign with the signal. The derivative of the least potential is taken by finite differences.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs,
		Fixed: []evidence.Setting{
			{Prior: communityPrior, Delta: 1.2}, {Prior: "community:0.02", Delta: 3.19}, {Prior: "gaussian", Delta: 0.3}, {Prior: "bernoulli:0.3", Delta: 0.2},
		},
		Plan: onEitherSide,
		Models: map[spike.Kind]checks.InModel{
			spike.Rectangular: {
				Formula: `\mathrm{Mmmse} \to v v_V - m m_V = \frac{2}{\alpha} \frac{d \min i_{\mathrm{RS}}}{d \Delta^{-1}}, \qquad \mathrm{Vmmse} \to E`,
				Priors:  rectangularInformationPriors,
			},
			spike.Tensor: {
				Formula: `\mathrm{Tmmse} \to v^p - (v - E)^p = 2p \frac{d \min i_{\mathrm{RS}}}{d \Delta^{-1}}, \qquad \mathrm{Vmmse} \to E`,
				Priors:  tensorInformationPriors,
			},
		},
		Check: checks.Against(errorFormula(func(c *replica.Curve, s replica.Solution) information.Errors { return at(c, s.Best.MMSE, s.Delta) }),
			[]checks.Decoy[errorFormula]{
				{Name: "AMP's fixed point", Version: func(c *replica.Curve, s replica.Solution) information.Errors { return at(c, s.AMP.MMSE, s.Delta) }},
				{Name: "one step of SE from E = 0, as if all other entries were known", Version: func(c *replica.Curve, s replica.Solution) information.Errors {
					return at(c, c.Step(0, s.Delta), s.Delta)
				}},
				{Name: "2E, the error of a single sample, for the vector MMSE", Gross: true, Version: func(c *replica.Curve, s replica.Solution) information.Errors {
					return information.Errors{Vector: 2 * s.Best.MMSE, Spike: c.SpikeError(s.Best.MMSE, s.Delta)}
				}},
			}, checkMMSEFormula),
	}
}

// measuredErrors are one experiment's runs at two sizes.
type measuredErrors struct {
	method string
	runs   sampling.Pair[information.Errors]
	floor  information.Errors
	large  bool // the runs are large enough to decide the case
}

func checkMMSEFormula(ctx context.Context, t *checks.Trial) (checks.Compare[errorFormula], error) {
	planDelta(t, onEitherSide)
	solution, err := t.Curve.Solve(t.Delta)
	if err = cmp.Or(err, checkOutsideJumps(t)); err != nil {
		return nil, err
	}
	start, err := chooseBranch(ctx, t, solution)
	if err != nil {
		return nil, err
	}
	rest, err := information.MeasureRest(ctx, t.Curve, t.Delta, start, information.SizesOf(t).Fewer(0.5), t.Stream("rest"))
	if err != nil {
		return nil, err
	}
	sampled, err := sampleErrors(ctx, t, solution, start)
	if err != nil {
		return nil, err
	}
	experiments := append([]measuredErrors{{"AMP", rest.Runs, rest.Floor, true}}, sampled...)
	if solution.Phase == replica.Hard {
		t.Notef("This Δ lies between Δ_AMP and Δ_RS, where the formula for the vector MMSE is a conjecture.")
	}
	slope, slopeError, err := informationSlope(t.Curve, t.Delta)
	if math.IsNaN(slope) {
		t.LeaveOut("the derivative of min i_RS", "Δ is at a threshold.")
	}
	return func(formula errorFormula) (comparisons checks.Comparisons, _ error) {
		predicted := formula(t.Curve, solution)
		for _, experiment := range experiments {
			comparisons = append(comparisons, experiment.against(t, predicted, solution.Best.SNR > 0)...)
		}
		derivative := evidence.Comparison{
			Name: "matrix MMSE from d(min i_RS)/d(1/Δ)", Relation: evidence.Equal, Axis: "Δ", Origin: "the change on halving the step, and the potential's accuracy",
		}
		if factor := t.Curve.InformationFactor(); !math.IsNaN(slope) {
			derivative.Add(t.Delta, slope/factor, predicted.Spike, slopeError/factor)
		}
		return append(comparisons, derivative), nil
	}, err
}

// chooseBranch returns the start whose integral is the lesser. Where the two cannot be told apart, that matters
// only if the starts lead to different errors. If not, it takes the one with no bottleneck on its way there.
func chooseBranch(ctx context.Context, t *checks.Trial, solution replica.Solution) (posterior.Start, error) {
	spending := information.Spending{Work: checks.ByEffort(t.Effort, 0.04e9, 0.15e9, 4e9), Runs: checks.ByEffort(t.Effort, 32, 48, 96)}
	const resolved = 0.1
	spending.Work *= budgetsToTellApart(solution, resolved)
	branches, err := information.MeasureBranches(ctx, t, t.Delta, spending)
	switch {
	case err != nil:
		return 0, err
	case branches.Apart && branches.Doubt() == 0:
		t.Notef("The integral from the %s is the lesser, so the errors are measured from there.", branches.Start)
		return branches.Start, nil
	case solution.Good.SNR == solution.AMP.SNR:
		t.Notef("The two integrals are not told apart, and both starts lead to the same error.")
		if t.Delta > t.Curve.Thresholds.Spinodal {
			return posterior.FromPrior, nil
		}
		return posterior.FromSignal, nil
	}
	const growth = 8
	signal, prior := branches.ByStart[posterior.FromSignal], branches.ByStart[posterior.FromPrior]
	return 0, errs.Convergence("the integrals from the two starts, %.5g ± %.2g and %.5g ± %.2g, are too close to tell which is the lesser: "+
		"give a Δ further from Δ_RS, or check this claim with --n %d --runs %d", signal.Value, signal.Reach(), prior.Value, prior.Reach(), 2*t.N, growth*t.Runs)
}

// against makes no key comparison where nothing is learnt, since the error of x = 0 is v by construction.
func (m measuredErrors) against(t *checks.Trial, predicted information.Errors, learnt bool) (comparisons checks.Comparisons) {
	ignorant := information.Errors{Vector: t.P0.Variance, Spike: t.Curve.SpikeError(t.P0.Variance, t.Delta)}
	for _, kind := range []struct {
		name string
		of   func(information.Errors) float64
	}{
		{"vector MMSE", func(e information.Errors) float64 { return e.Vector }},
		{"matrix MMSE", func(e information.Errors) float64 { return e.Spike }},
	} {
		limit := sampling.Limit[information.Errors]{
			Comparison: evidence.Comparison{
				Name: kind.name + " by " + m.method, Relation: evidence.Equal, Axis: "n", Key: m.large && learnt,
				Origin: "what is left of the way to rest, and entries too rare to be met",
			},
			Runs: m.runs, Scale: kind.of(ignorant), Floor: kind.of(m.floor),
		}
		if m.large { // agreement counts if it holds within a small part of the error with no data at all
			limit.Resolution = evidence.Number(checks.ByEffort(t.Effort, 0.5, 0.2, 0.1) * limit.Scale)
		}
		limit.Add(float64(m.runs.Sizes.Large.N), func(run information.Errors) (float64, float64) { return kind.of(run), kind.of(predicted) })
		comparisons = append(comparisons, limit.Finish(t))
	}
	return comparisons
}

// informationSlope returns d(min i_RS)/d(1/Δ) and a bound on its error, or NaN at a transition. The error of
// a central difference falls fourfold when its step is halved, so the change bounds what is left.
func informationSlope(c *replica.Curve, delta float64) (slope, bound float64, err error) {
	step := 1e-4
	for _, edge := range c.Edges() {
		step = min(step, math.Abs(edge/delta-1)/16)
	}
	if step < closestApproach {
		return math.NaN(), 0, nil
	}
	var least [4]float64
	for k, offset := range [...]float64{-2, -1, 1, 2} {
		s, err := c.Solve(delta / (1 + offset*step))
		if err != nil {
			return 0, 0, err
		}
		least[k] = s.Best.Potential
	}
	slope, coarse := (least[2]-least[1])*delta/(2*step), (least[3]-least[0])*delta/(4*step)
	return slope, math.Abs(slope-coarse) + 2*replica.Accuracy*least[3]*delta/step, nil
}
