package paper

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// compareRescue asks that the middle of the ring ends near E_good, while plain AMP on as many variables stays far above it.
func (w wave) compareRescue(ctx context.Context, runs ringRuns) (checks.Comparisons, error) {
	pairs := w.mirrored()
	middle := func(run ringTrace) float64 { return errorOfPair(run[w.steps], pairs[len(pairs)-1]) }
	errors := sampling.Pair[float64]{Sizes: runs.Sizes, Large: sampling.Column(runs.Large, middle), Small: sampling.Column(runs.Small, middle)}
	plain, err := w.comparePlain(ctx)
	return append(plain, w.againstHalfWay("final error in the middle of the ring", evidence.AtMost, errors)), err
}

// againstHalfWay sets final errors against the point half-way between the predictions for the ring and for plain AMP.
func (w wave) againstHalfWay(name string, relation evidence.Relation, errors sampling.Pair[float64]) evidence.Comparison {
	halfWay := (w.solution.AMP.MMSE + w.solution.Good.MMSE) / 2
	limit := sampling.Limit[float64]{Runs: errors, Scale: w.P0.Variance, Mean: sampling.TrimmedMean, Comparison: evidence.Comparison{
		Name: name + " against half-way from E_good to the stuck fixed point", Relation: relation, Key: true,
		Origin:     "the mean leaves out the eighth of the runs at either end, since a few may lag or escape",
		Resolution: evidence.Number(halfWay - w.solution.Good.MMSE),
	}}
	limit.Add(0, func(e float64) (float64, float64) { return e, halfWay })
	return limit.Finish(w.Trial)
}

// comparePlain runs plain AMP. Where it would stay at x = 0 whatever the theory said, it gets a head start: half the γ
// of the unstable fixed point, from which it must still not get away.
func (w wave) comparePlain(ctx context.Context) (checks.Comparisons, error) {
	var start func(context.Context, *amp.Run) error
	if sampling.StaysAtZero(w.Curve, w.Delta) {
		barrier := w.solution.Stationary[len(w.solution.Stationary)-2]
		snr := barrier.SNR / 2
		// Over t steps the overlap wanders by √(t/(nγv)) of itself, and it must be three times that from doubling.
		if barrier.Kind != replica.Maximum || float64(w.N*w.ring.Blocks())*snr*w.P0.V < 9*float64(w.steps) {
			w.LeaveOut("plain AMP", "It cannot leave x = 0 by itself, and so near Δ = v² it might escape by chance from any head start.")
			return nil, nil
		}
		w.Notef("Plain AMP cannot leave x = 0 by itself, so it starts from a side channel at γ = %.3g, half that of the unstable fixed point.", snr)
		start = sideChannelStart(snr)
	}
	errors, err := sampling.AtBothSizes(w.sizes.Fewer(0.5), func(size sampling.Size, name string) ([]float64, error) {
		traces, err := amp.Experiment{
			Prior: w.P0, Delta: w.Delta, N: size.N * w.ring.Blocks(), Steps: w.steps, Runs: size.Runs,
			Seed: w.Stream("plain").Named(name), FixedComposition: true, Start: start,
		}.Run(ctx)
		return sampling.Column(traces, func(trace sampling.Trace) float64 { return trace[w.steps].MSE }), err
	})
	if err != nil {
		return nil, err
	}
	return checks.Comparisons{w.againstHalfWay("final error of plain AMP", evidence.AtLeast, errors)}, nil
}

// sideChannelStart starts AMP at the posterior mean given √γ·s + z. That noise is not W's, so no Onsager term is due.
func sideChannelStart(snr float64) func(context.Context, *amp.Run) error {
	return func(_ context.Context, run *amp.Run) error {
		noise := make([]float32, len(run.Signal))
		run.Seed.Named("side channel").FillNormal(noise)
		for i, s := range run.Signal {
			run.Estimate[i] = snr*s + math.Sqrt(snr)*float64(noise[i])
		}
		run.Prior.Denoiser(snr).Apply(run.Estimate, nil, run.Estimate)
		return nil
	}
}
