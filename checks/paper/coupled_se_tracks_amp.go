package paper

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// waveVersion gives the ring that is sampled, if that is not the paper's, and the ring that predicts.
type waveVersion struct{ sampled, predicted ringVersion }

func coupledSETracksAMP() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "coupled-se-tracks-amp", Source: "Assumption 2",
			Title:     "Coupled AMP follows the decoding wave",
			Statement: "On the coupled model AMP follows the wave of coupled state evolution, block by block, and so succeeds where plain AMP is stuck.",
			Formula:   `\lim_{n\to\infty} \frac1n \left\| x_\mu^{t} - s_\mu \right\|^2 = E_\mu^{(t+1)}`,
			Method: "Coupled AMP runs on lazy blocks, with each block's composition fixed. Each block, averaged with its mirror image, is set against the wave at every step. " +
				"The wave's timing scatters from run to run, so each step is also predicted from the overlaps and norms measured one step earlier. " +
				"Each block's overlap must equal its norm, which a slightly wrong Onsager term breaks at first order. " +
				"Where the hard phase is wide, the middle block must end near E_good while plain AMP on as many variables stays far above it. " +
				"For a centred prior at Δ ≥ v², where it would never leave x = 0, plain AMP is given a head start of half the γ that it needs.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs | checks.Coupling,
		Fixed: []evidence.Setting{
			{Prior: communityPrior, Delta: 1.2, Window: 1, Length: 16},
			{Prior: sparsePrior, Delta: 0.0011, Window: 1},
			{Prior: "rademacher", Delta: 0.7, Window: 2, Length: 10},
		},
		Plan: planWave,
		Check: checks.Against(waveVersion{nil, paperRing}, []checks.Decoy[waveVersion]{
			{Name: "Λ for √Λ in the model", Gross: true, Version: waveVersion{squaredWeights, paperRing}},
			{Name: "state evolution with a flat window", Version: waveVersion{nil, flatWindow}},
		}, checkWave),
	}
}

// planWave takes a Δ a third of the way into the hard phase, if there is one.
func planWave(c *replica.Curve) []evidence.Setting {
	if low, high := c.Thresholds.AMP, c.Thresholds.RS; c.Jumps() && high > 1.1*low {
		return []evidence.Setting{{Delta: sampling.ShortDecimal(0.7*low+0.3*high, 0.6*low+0.4*high)}}
	}
	return planThroughChannel(c)
}

// wave is one case of coupled-se-tracks-amp.
type wave struct {
	*checks.Trial
	ring     ring.Ring
	solution replica.Solution
	steps    int
	rescues  bool // the wave passes within the steps, and the gain over plain AMP is plain to see
}

// ringTraces holds measurements by run, step and block.
type ringTraces [][][]amp.Measurement

func checkWave(ctx context.Context, t *checks.Trial) (checks.Compare[waveVersion], error) {
	w, err := newWave(t)
	if err != nil {
		return nil, err
	}
	traces, err := w.sample(ctx, w.ring, w.steps)
	if err != nil {
		return nil, err
	}
	t.Figures = append(t.Figures, w.figure(traces))
	var rescue checks.Comparisons
	if w.rescues {
		if rescue, err = w.comparePlain(ctx); err != nil {
			return nil, err
		}
		pairs := w.mirrored()
		rescue = append(rescue, w.againstHalfWay("final error in the middle of the ring", evidence.AtMost, traces.errorsAt(w.steps, pairs[len(pairs)-1])))
	}
	return func(version waveVersion) (_ checks.Comparisons, err error) {
		runs := traces
		if version.sampled != nil { // a wrong model shows beside the seed at once
			if runs, err = w.sample(ctx, version.sampled(w.ring), 2); err != nil {
				return nil, err
			}
		}
		predicting := version.predicted(w.ring)
		stepwise, err := w.compareStepwise(ctx, runs, predicting)
		return slices.Concat(rescue, w.compareProfiles(runs, predicting), stepwise, checks.Comparisons{w.compareCalibration(runs)}), err
	}, nil
}

func newWave(t *checks.Trial) (w wave, err error) {
	if t.Delta == 0 {
		t.Delta = planWave(t.Curve)[0].Delta
	}
	w.Trial = t
	if w.solution, err = solve(t); err != nil {
		return w, err
	}
	if err = sampling.CheckNoiseSurvives(t); err != nil {
		return w, err
	}
	if w.ring, err = ringOf(t, 1, checks.ByEffort(t.Effort, 6, 10, 16)); err != nil {
		return w, err
	}
	const trackedSteps, mostSteps = 6, 36
	gain := w.solution.AMP.MMSE - w.solution.Good.MMSE
	arrival := slices.IndexFunc(w.predict(w.ring, mostSteps), func(profile []float64) bool { return slices.Max(profile) < w.solution.Good.MMSE+gain/10 })
	if w.steps, w.rescues = trackedSteps, gain > t.P0.Variance/2 && arrival >= 0; w.rescues {
		w.steps = arrival + arrival/3 + 1 // a finite ring may lag
	} else {
		t.Notef("Here plain AMP is not stuck, or its loss is slight, or the wave is slow. So only the first %d steps are followed.", w.steps)
	}
	least := sampling.LeastEffectiveN * sampling.Rarity(t.P0)
	work := float64(w.ring.Blocks()*(2*t.Window+1)) * sampling.LazyWork(t.P0, w.steps, 0)
	return w, sampling.Sizing{Variables: checks.ByEffort(t.Effort, 1e8, 1.2e9, 3e10) / work, Runs: checks.ByEffort(t.Effort, 16, 32, 48), LeastN: 2 * least, AmplyN: 10 * least}.Choose(t)
}

func (w wave) sample(ctx context.Context, r ring.Ring, steps int) (ringTraces, error) {
	return amp.CoupledExperiment{
		Prior: w.P0, Ring: r, Delta: w.Delta, N: w.N, Steps: steps, Runs: w.Runs, Seed: w.Stream("ring"), FixedComposition: true,
	}.Run(ctx)
}

// predict returns the profiles at steps 0…steps. Step 0 is the prior mean.
func (w wave) predict(r ring.Ring, steps int) [][]float64 {
	state := coupled.NewState(w.Curve.Channel, r, w.Delta, func(int) float64 { return w.P0.Mean * w.P0.Mean })
	profiles := [][]float64{state.Errors()}
	for range steps {
		state.Step()
		profiles = append(profiles, state.Errors())
	}
	return profiles
}

// mirrored returns each pair of blocks that lie equally far from the seed, the nearest first.
func (w wave) mirrored() (pairs [][2]int) {
	for left, right := w.Window, w.Length-w.Window-1; left <= right; left, right = left+1, right-1 {
		pairs = append(pairs, [2]int{left, right})
	}
	return pairs
}

func (traces ringTraces) errorsAt(step int, pair [2]int) []float64 {
	return sampling.Column(traces, func(run [][]amp.Measurement) float64 { return (run[step][pair[0]].MSE + run[step][pair[1]].MSE) / 2 })
}

func (w wave) size() sampling.FiniteSize {
	return sampling.FiniteSize{Prior: w.P0, Rarity: sampling.Rarity(w.P0), N: w.N}
}

func (w wave) compareProfiles(traces ringTraces, r ring.Ring) (comparisons checks.Comparisons) {
	profiles, size := w.predict(r, len(traces[0])-1), w.size()
	for _, pair := range w.mirrored() {
		comparison := evidence.Comparison{Name: fmt.Sprintf("error of block %d", pair[0]), Relation: evidence.Equal, Axis: "step", Origin: sampling.FiniteSizeOrigin}
		for step := 1; step < len(profiles); step++ {
			mse, predicted := evidence.MeanOf(traces.errorsAt(step, pair)), profiles[step][pair[0]]
			comparison.AddEstimate(float64(step), mse, predicted, size.Bias(sampling.SpreadOf(mse), predicted, w.Runs))
		}
		comparisons = append(comparisons, comparison)
	}
	return comparisons
}

// compareStepwise predicts each block's error from the overlaps and norms around it one step earlier.
func (w wave) compareStepwise(ctx context.Context, traces ringTraces, r ring.Ring) (checks.Comparisons, error) {
	pairs, size := w.mirrored(), w.size()
	return parallel.Map(ctx, len(pairs), func(i int) (evidence.Comparison, error) {
		comparison := evidence.Comparison{
			Name: fmt.Sprintf("error of block %d, one step ahead", pairs[i][0]), Relation: evidence.Equal, Axis: "step", Origin: sampling.FiniteSizeOrigin,
			Resolution: evidence.Number(w.P0.Variance / 3),
		}
		for step := 1; step < len(traces[0]) && ctx.Err() == nil; step++ {
			predicted := sampling.Column(traces, func(run [][]amp.Measurement) (mean float64) {
				overlaps := sampling.Column(run[step-1], func(m amp.Measurement) float64 { return m.Overlap })
				powers := sampling.Column(run[step-1], func(m amp.Measurement) float64 { return m.Power })
				for _, mu := range pairs[i] {
					mean += w.Curve.MismatchedStep(r.Average(overlaps, mu), r.Average(powers, mu), w.Delta) / 2
				}
				return mean
			})
			measured := traces.errorsAt(step, pairs[i])
			sampling.AddPaired(&comparison, float64(step), measured, predicted, func(spread float64) float64 {
				return size.Bias(spread, evidence.MeanOf(measured).Value, w.Runs)
			})
		}
		return comparison, ctx.Err()
	})
}

// compareCalibration tests Nishimori's identity x·s = ‖x‖², averaged over the steps.
func (w wave) compareCalibration(traces ringTraces) evidence.Comparison {
	comparison := evidence.Comparison{Name: "overlap minus norm of a block", Relation: evidence.Equal, Axis: "block", Origin: sampling.FiniteSizeOrigin}
	for _, pair := range w.mirrored() {
		excess := evidence.MeanOf(sampling.Column(traces, func(run [][]amp.Measurement) (mean float64) {
			for _, blocks := range run {
				for _, mu := range pair {
					mean += (blocks[mu].Overlap - blocks[mu].Power) / float64(2*len(run))
				}
			}
			return mean
		}))
		last := evidence.MeanOf(traces.errorsAt(len(traces[0])-1, pair))
		comparison.AddEstimate(float64(pair[0]), excess, 0, w.size().Bias(sampling.SpreadOf(excess), last.Value, w.Runs))
	}
	return comparison
}

// againstHalfWay sets final errors against the point half-way between the predictions for the ring and for plain AMP.
func (w wave) againstHalfWay(name string, relation evidence.Relation, errors []float64) evidence.Comparison {
	halfWay := (w.solution.AMP.MMSE + w.solution.Good.MMSE) / 2
	comparison := evidence.Comparison{
		Name: name + " against half-way from E_good to the stuck fixed point", Relation: relation, Key: relation == evidence.AtMost,
		Origin:     "the standard error of a mean without the eighth of the runs at either end, since a few may lag or escape",
		Resolution: evidence.Number(halfWay - w.solution.Good.MMSE),
	}
	comparison.AddEstimate(0, sampling.TrimmedMean(errors), halfWay, 0)
	return comparison
}

// comparePlain runs plain AMP on as many variables as the ring has. Where it would stay at x = 0 whatever the theory
// said, it gets a head start: half the γ of the unstable fixed point, from which it must still not get away.
func (w wave) comparePlain(ctx context.Context) (checks.Comparisons, error) {
	experiment := amp.Experiment{
		Prior: w.P0, Delta: w.Delta, N: w.N * w.ring.Blocks(), Steps: w.steps, Runs: max(w.Runs/2, min(w.Runs, 16)), Seed: w.Stream("plain"), FixedComposition: true,
	}
	if sampling.StaysAtZero(w.Curve, w.Delta) {
		barrier := w.solution.Stationary[len(w.solution.Stationary)-2]
		snr := barrier.SNR / 2
		// Over t steps the overlap wanders by √(t/(nγv)) of itself, and it must be three times that from doubling.
		if barrier.Kind != replica.Maximum || float64(experiment.N)*snr*w.P0.V < 9*float64(w.steps) {
			w.Notef("Plain AMP is left out. It cannot leave x = 0 by itself, and so near Δ = v² it might escape by chance from any head start.")
			return nil, nil
		}
		w.Notef("Plain AMP cannot leave x = 0 by itself, so it starts from a side channel at γ = %.3g, half that of the unstable fixed point.", snr)
		experiment.Start = sideChannelStart(snr)
	}
	plain, err := experiment.Run(ctx)
	if err != nil {
		return nil, err
	}
	return checks.Comparisons{w.againstHalfWay("final error of plain AMP", evidence.AtLeast, sampling.ErrorsAt(plain, w.steps))}, nil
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

func (w wave) figure(traces ringTraces) evidence.Figure {
	figure := evidence.Figure{
		Name: "wave", Title: fmt.Sprintf("The decoding wave of %.60s at Δ = %g", w.Prior, w.Delta),
		Caption: fmt.Sprintf("Lines are coupled state evolution, and points the mean of %d runs of AMP with n = %d in each block. The seed lies at both ends.", w.Runs, w.N),
		X:       evidence.Axis{Label: "block μ"}, Y: evidence.Axis{Label: "vector error"},
	}
	profiles := w.predict(w.ring, w.steps)
	for _, step := range slices.Compact([]int{1, int(math.Ceil(float64(w.steps) / 4)), w.steps / 2, w.steps}) {
		group := fmt.Sprintf("step %d", step)
		predicted, measured := evidence.Series{Name: "SE, " + group, Style: evidence.Line, Group: group}, evidence.Series{Name: "AMP, " + group, Style: evidence.Points, Group: group}
		for mu, e := range profiles[step] {
			predicted.Add(float64(mu), e)
			sampling.AddMeasured(&measured, float64(mu), evidence.MeanOf(traces.errorsAt(step, [2]int{mu, mu})))
		}
		figure.Series = append(figure.Series, predicted, measured)
	}
	return figure
}
