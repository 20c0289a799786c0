package paper

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// thresholdGuess says where the limit of I/n is not analytic.
type thresholdGuess func(replica.Thresholds) float64

func thresholdLocation() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "threshold-location", Source: "The corollary of Theorem 4",
			Title:     "The measured transition lies at Δ_RS",
			Statement: "Where the minimiser jumps, the limit of I/n has its kink at Δ_RS: the two branches of the information cross there.",
			Formula:   `\Delta_{\mathrm{opt}} = \Delta_{\mathrm{RS}}`,
			Method: "Both branches are integrated from AMP's measured error, one from the signal and one from the prior, up to the predicted Δ. " +
				"Their slopes there are AMP's errors from the two starts. One step of Newton's method on their difference gives the crossing Δ_opt.",
			Assumptions: []string{"A1", "A3"},
		},
		Uses: checks.N | checks.Runs, NeedsA3: true,
		Fixed:  onPriors(sparsePrior, communityPrior),
		Domain: checks.Domain{Family: "community:rho/4"},
		Models: map[spike.Kind]checks.InModel{
			spike.Rectangular: {Priors: rectangularInformationPriors[:1]}, spike.Tensor: {Priors: tensorInformationPriors[:1]},
		},
		Check: checks.Against(thresholdGuess(func(t replica.Thresholds) float64 { return t.RS }), []checks.Decoy[thresholdGuess]{
			{Name: "Δ_AMP", Version: func(t replica.Thresholds) float64 { return t.AMP }},
			{Name: "the spinodal", Version: func(t replica.Thresholds) float64 { return t.Spinodal }},
			{Name: "twice Δ_RS", Gross: true, Version: func(t replica.Thresholds) float64 { return 2 * t.RS }},
		}, checkThresholdLocation),
	}
}

func checkThresholdLocation(ctx context.Context, t *checks.Trial) (checks.Compare[thresholdGuess], error) {
	jumps := information.Jumps(t.Curve)
	if len(jumps) != 1 {
		return nil, checks.NotApplicable("the minimiser jumps %d times, and two branches cross only if it jumps once", len(jumps))
	}
	delta := jumps[0]
	if delta != t.Curve.Thresholds.RS {
		return nil, checks.NotApplicable("the first transition is continuous, so no two branches cross at Δ_RS")
	}
	spending := information.Spending{Work: checks.ByEffort(t.Effort, 0.1e9, 2e9, 90e9), Runs: checks.ByEffort(t.Effort, 32, 64, 640)}
	branches, err := information.MeasureBranches(ctx, t, delta, spending)
	if err != nil {
		return nil, err
	}
	signal, prior := branches.ByStart[posterior.FromSignal], branches.ByStart[posterior.FromPrior]
	if err := cmp.Or(signal.CheckSize(t), prior.CheckSize(t)); err != nil {
		return nil, err
	}
	slope, err := slopeOfGap(ctx, t, delta)
	if err != nil {
		return nil, err
	}
	// If the claim is true the gap is zero here, so neither its curvature nor an error in its slope can bias the test.
	gap := information.Difference(signal.Estimate, prior.Estimate)
	crossing := evidence.Estimate{Value: delta - gap.Value/slope, StandardError: gap.StandardError / slope, DegreesOfFreedom: gap.DegreesOfFreedom}
	figure, err := crossingFigure(t, delta, gap, slope)
	t.Figures = append(t.Figures, figure)
	return func(guess thresholdGuess) (checks.Comparisons, error) {
		comparison := evidence.Comparison{
			Name: "Δ_opt, where the two branches cross", Relation: evidence.Equal, Key: true,
			Origin:     information.IntegralOrigin + ", and the way that state evolution has left to go, all over the measured slope",
			Resolution: evidence.Number(checks.ByEffort(t.Effort, 0.25, 0.1, 0.05) * delta),
		}
		comparison.AddEstimate(0, crossing, guess(t.Curve.Thresholds), (signal.Allowance+signal.Lag+prior.Allowance+prior.Lag)/slope)
		return checks.Comparisons{comparison}, nil
	}, err
}

// slopeOfGap measures the derivative in Δ of the branch from the signal less that from the prior.
func slopeOfGap(ctx context.Context, t *checks.Trial, delta float64) (float64, error) {
	const runs, clearance, growth = 6, 4, 4 // the slope only scales the step from the predicted Δ, so it need not be precise
	sizes := sampling.Sizes{Large: sampling.Size{N: t.N, Runs: runs}}
	var errors [2]evidence.Estimate
	for _, start := range []posterior.Start{posterior.FromSignal, posterior.FromPrior} {
		rest, err := information.MeasureRest(ctx, t.Curve, delta, start, sizes, t.Stream("slope").At(int(start)))
		if err != nil {
			return 0, err
		}
		errors[start] = evidence.MeanOf(sampling.Column(rest.Runs.Large, func(e information.Errors) float64 { return e.Spike }))
	}
	apart := information.Difference(errors[posterior.FromPrior], errors[posterior.FromSignal])
	if !(apart.Value > clearance*apart.StandardError) {
		return 0, errs.Convergence("the jump is too small for the errors of the two branches to be told apart: take a prior that jumps further, "+
			"or check this claim with --n %d --runs %d", growth*t.N, t.Runs)
	}
	return t.Curve.InformationFactor() * apart.Value / delta / delta, nil
}

func crossingFigure(t *checks.Trial, delta float64, gap evidence.Estimate, slope float64) (evidence.Figure, error) {
	const points = 21
	thresholds := t.Curve.Thresholds
	reach := 0.98 * math.Min(delta-thresholds.AMP, thresholds.Spinodal-delta)
	predicted := evidence.Series{Name: "difference of the potential's two minima", Style: evidence.Line}
	tangent := evidence.Series{Name: "measured slope", Style: evidence.Dashed, Group: "measured"}
	for _, at := range floats.Span(make([]float64, points), delta-reach, delta+reach) {
		solution, err := t.Curve.Solve(at)
		if err != nil {
			return evidence.Figure{}, err
		}
		predicted.Add(at, solution.Good.Potential-solution.AMP.Potential)
		tangent.Add(at, gap.Value+slope*(at-delta))
	}
	level := evidence.Series{Name: "no difference", Style: evidence.Dashed, X: evidence.Numbers{delta - reach, delta + reach}, Y: evidence.Numbers{0, 0}}
	measured := evidence.Series{Name: "measured difference", Style: evidence.Points, Group: "measured"}
	sampling.AddMeasured(&measured, delta, gap)
	return evidence.Figure{
		Name: "crossing", Title: "Crossing of the two branches of " + figures.Subject(t.Curve),
		Caption: "The information from the signal less that from the prior. Δ_opt is where it is zero.",
		X:       evidence.Axis{Label: "Δ"}, Y: evidence.Axis{Label: "difference in I/n (nats)"}, Series: []evidence.Series{predicted, measured, tangent, level},
		Marks: []evidence.Mark{{Name: "Δ_RS", X: evidence.Number(thresholds.RS)}, {Name: "Δ_opt", X: evidence.Number(delta - gap.Value/slope)}},
	}, nil
}
