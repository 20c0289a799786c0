package paper

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// What the claims that run AMP on a score matrix share.

const channelSteps = 5

// planThroughChannel takes a Δ at which AMP succeeds, and no lower: an entry of the spike must stay small beside the noise.
func planThroughChannel(c *replica.Curve) []evidence.Setting {
	const shareOfThreshold, stride, affordableN = 0.52, 1.2, 250
	const leastLeft, mostLeft = 0.15, 0.85 // of Var S, as AMP's last error
	delta := shareOfThreshold * min(c.Thresholds.AMP, c.NoiseScale())
	// A prior whose mean does most of the work may make no errors there, or leave the channel's linear range.
	for !c.Jumps() && !c.Centred() {
		left := c.Evolve(0, delta, channelSteps)[channelSteps].MMSE / c.Prior.Variance
		if left > mostLeft || left > leastLeft && linearN(c.Prior, delta) <= affordableN {
			break
		}
		delta *= stride
	}
	return []evidence.Setting{{Delta: sampling.ShortDecimal(0.96*delta, 1.06*delta)}}
}

// linearN is the n from which a channel's curvature is a correction. A typical entry y = s_i s_j/√n of the spike,
// weighted by its share of the signal, changes the score by a share of order y²/Δ. That shifts the field by as much of
// γ·E S, which counts beside the field's noise √γ, with γ ≤ v/Δ.
func linearN(p *prior.Prior, delta float64) float64 {
	square := p.Moment(4) / p.V
	return square / delta * square * max(1, math.Abs(p.Mean)*math.Sqrt(p.V/delta))
}

// extremes returns n entries of a signal, among them the least and the greatest that the prior gives.
func extremes(p *prior.Prior, n int) []float64 {
	const reach = 7 // standard deviations, passed once in 4e11 draws
	signal := make([]float64, n)
	for _, part := range p.Components {
		width := reach * math.Sqrt(part.Variance)
		signal[0], signal[1] = min(signal[0], part.Mean-width), max(signal[1], part.Mean+width)
	}
	return signal
}

// budgetThroughChannel fills in Δ, and returns a budget of so much work on each channel.
func budgetThroughChannel(t *checks.Trial, work float64) (sampling.Budget, error) {
	// Storing a matrix is dear, so the smaller runs make do with half the usual size.
	const effectiveN, entryWork = sampling.LeastEffectiveN / 2, 6
	if t.Delta == 0 {
		t.Delta = planThroughChannel(t.Curve)[0].Delta
	}
	if sampling.StaysAtZero(t.Curve, t.Delta) {
		return sampling.Budget{}, checks.NotApplicable("for a centred prior at Δ ≥ v², AMP stays at x = 0 on every channel: give a Δ below %g", t.Curve.Thresholds.Spectral)
	}
	budget := channelAMP(t).Budget(work, checks.ByEffort(t.Effort, 32, 96, 256))
	budget.LeastN = max(effectiveN*channelAMP(t).Rarity(), channelAMP(t).SteadyN())
	if linear := linearN(t.P0, t.Delta); linear > budget.LeastN {
		budget.LeastN, budget.Easier = linear, "take a larger Δ, or a prior nearer to zero, to keep the spike in the channel's linear range"
	}
	vectors := budget.Cost
	budget.Cost = func(n float64) float64 { return vectors(n) + entryWork*n*n/2 }
	budget.Bytes = func(n float64) float64 { return model.SymmetricBytes(int(min(n, math.MaxInt32))) }
	return budget, nil
}

func channelAMP(t *checks.Trial) sampling.AMP {
	return sampling.AMP{Curve: t.Curve, Delta: t.Delta, Steps: channelSteps}
}

// channelRuns is AMP on the score matrices of one channel.
type channelRuns struct {
	channel model.Channel
	runs    sampling.Pair[sampling.Trace]
}

// runThroughChannel calls start, if it is not nil, in place of the usual start of the larger runs.
func runThroughChannel(ctx context.Context, t *checks.Trial, sizes sampling.Sizes, channel model.Channel, start func(context.Context, *amp.Run) error) (channelRuns, error) {
	runs, err := sampling.AtBothSizes(sizes, func(size sampling.Size, name string) ([]sampling.Trace, error) {
		experiment := channelAMP(t).Experiment(size, t.Stream(channel.String()).Named(name))
		experiment.Channel = channel
		if size == sizes.Large {
			experiment.Start = start
		}
		return experiment.Run(ctx)
	})
	return channelRuns{channel, runs}, err
}

// against compares the runs' errors, and their mean posterior variances, which have far less noise, with
// state evolution on the Gaussian channel of variance delta.
func (r channelRuns) against(t *checks.Trial, delta float64) checks.Comparisons {
	limit := sampling.ErrorLimit("AMP's error on the channel "+r.channel.String(), t.P0, r.runs)
	limit.Key, limit.Resolution = true, evidence.Number(t.P0.Variance*2/3)
	variance := sampling.ErrorLimit("AMP's own estimate of its error on the channel "+r.channel.String(), t.P0, r.runs)
	path := t.Curve.Evolve(t.Curve.StartSNR(delta), delta, channelSteps)
	for step := 1; step <= channelSteps; step++ {
		limit.Add(float64(step), func(trace sampling.Trace) (float64, float64) {
			return sampling.AlignedError(trace[step]), path[step].MMSE
		})
		variance.Add(float64(step), func(trace sampling.Trace) (float64, float64) { return trace[step].Variance, path[step].MMSE })
	}
	return checks.Comparisons{limit.Finish(t), variance.Finish(t)}
}
