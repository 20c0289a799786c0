package paper

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// What the claims that run AMP on a score matrix share.

const (
	channelSteps = 5
	// mostNonlinearity keeps an entry of the spike well inside the channel's linear range.
	mostNonlinearity = 0.25
)

// planThroughChannel takes a Δ at which AMP succeeds, and no lower: an entry of the spike must stay small beside the noise.
func planThroughChannel(c *replica.Curve) []evidence.Setting {
	delta := 0.52 * min(c.Thresholds.AMP, c.NoiseScale())
	// A prior whose mean does most of the work may make no errors there, which would leave nothing to compare.
	for !c.Jumps() && c.At(c.Prior.Mean*c.Prior.Mean/delta).MMSE < c.Prior.Variance/10 {
		delta *= 1.2
	}
	return []evidence.Setting{{Delta: sampling.ShortDecimal(0.96*delta, 1.06*delta)}}
}

// nonlinearity returns y²/Δ for a typical entry y = s_i s_j/√n of the spike, weighted by its share of the signal.
func nonlinearity(p *prior.Prior, n int, delta float64) float64 {
	square := p.Moment(4) / p.V
	return square / delta * square / float64(n)
}

// snrError bounds the relative change in signal-to-noise ratio that a channel's curvature causes at this
// nonlinearity κ. Expanding the score's mean gives 0.2κ for logistic noise and 0.375κ for Student's with ν = 3.
// An edge's mean is exact, but its variance changes by κ + |1 − 2p|·√(κ/(p(1−p))).
func snrError(channel model.Channel, kappa float64) float64 {
	if edges, isGraph := channel.(model.Edges); isGraph {
		return kappa + math.Abs(1-2*edges.P)*math.Sqrt(kappa/(edges.P*(1-edges.P)))
	}
	return kappa / 2
}

// sizeThroughChannel fills in Δ, n and the runs, for so many entries sampled on each channel.
func sizeThroughChannel(t *checks.Trial, entries float64) error {
	if t.Delta == 0 {
		t.Delta = planThroughChannel(t.Curve)[0].Delta
	}
	if sampling.StaysAtZero(t.Curve, t.Delta) {
		return checks.NotApplicable("for a centred prior at Δ ≥ v², AMP stays at x = 0 on every channel: give a Δ below %g", t.Curve.Thresholds.Spectral)
	}
	runs := checks.ByEffort(t.Effort, 16, 32, 64)
	limitN, linearN := sampling.LeastEffectiveN*sampling.StartRarity(t.Curve, t.Delta), nonlinearity(t.P0, 1, t.Delta)/mostNonlinearity
	if t.N == 0 && limitN <= sampling.UnreachableN && linearN > sampling.UnreachableN {
		return errs.Convergence("the spike stays in the channel's linear range only for n ≥ %.2g, which is out of reach: take a larger Δ, or a prior nearer to zero", linearN)
	}
	leastN := max(limitN, linearN)
	// A stored matrix has n/2 entries for each variable. The floor pays for n = 4000, which a density of 0.05 needs.
	n := max(float64(t.N), leastN, math.Sqrt(2*entries/float64(runs)))
	return sampling.Sizing{Variables: max(2*entries/n, checks.ByEffort(t.Effort, 0, 16e3, 48e3)), Runs: runs, LeastN: leastN, AmplyN: leastN}.Choose(t)
}

// channelRuns is AMP on the score matrices of one channel.
type channelRuns struct {
	channel model.Channel
	traces  [][]amp.Measurement
}

func runThroughChannel(ctx context.Context, t *checks.Trial, channel model.Channel, start func(context.Context, *amp.Run) error) (channelRuns, error) {
	traces, err := amp.Experiment{
		Prior: t.P0, Delta: t.Delta, N: t.N, Steps: channelSteps, Runs: t.Runs, Seed: t.Stream(channel.String()),
		Channel: channel, FixedComposition: true, Start: start,
	}.Run(ctx)
	return channelRuns{channel, traces}, err
}

// against compares the runs with state evolution on the Gaussian channel of variance delta.
func (r channelRuns) against(t *checks.Trial, delta float64) evidence.Comparison {
	comparison := evidence.Comparison{
		Name: "AMP's error on the channel " + r.channel.String(), Relation: evidence.Equal, Axis: "step", Key: true, Resolution: evidence.Number(t.P0.Variance / 2),
		Origin: sampling.FiniteSizeOrigin + ", plus what the channel's curvature can change at this n",
	}
	evolve := func(delta float64) []replica.Point {
		return t.Curve.Evolve(t.Curve.StartSNR(delta), delta, channelSteps)
	}
	factor := 1 + snrError(r.channel, nonlinearity(t.P0, t.N, t.Delta))
	size, better, worse := sampling.FiniteSize{Prior: t.P0, Rarity: sampling.StartRarity(t.Curve, t.Delta), N: t.N}, evolve(delta/factor), evolve(delta*factor)
	for step, point := range evolve(delta) {
		mse := evidence.MeanOf(sampling.AlignedErrorsAt(r.traces, step))
		curvature := max(worse[step].MMSE-point.MMSE, point.MMSE-better[step].MMSE)
		comparison.AddEstimate(float64(step), mse, point.MMSE, size.Bias(sampling.SpreadOf(mse), point.MMSE, t.Runs)+curvature)
	}
	return comparison
}
