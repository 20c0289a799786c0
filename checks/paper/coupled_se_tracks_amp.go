package paper

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/lazy"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// waveVersion gives the ring that is sampled, if that is not the paper's, and the ring that predicts.
type waveVersion struct {
	sampled, predicted ringVersion
	lostOnsager        float64 // the share of the Onsager term that AMP leaves out
}

func coupledSETracksAMP() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "coupled-se-tracks-amp", Source: "Assumption 2",
			Title:     "Coupled AMP follows the decoding wave",
			Statement: "On the coupled model AMP follows the wave of coupled state evolution, block by block, and so succeeds where plain AMP is stuck.",
			Formula:   `\lim_{n\to\infty} \frac1n \left\| x_\mu^{t} - s_\mu \right\|^2 = E_\mu^{(t+1)}`,
			Method: "Coupled AMP runs on lazy blocks of two sizes, with each block's composition fixed. Each block, averaged with its mirror image, is set against the wave at every step. " +
				"The wave's timing scatters from run to run, so each step is also predicted from the overlaps and norms measured one step earlier. " +
				"Each block's overlap must equal its norm, which a slightly wrong Onsager term breaks at first order. " +
				"Where the hard phase is wide, the middle block must end near E_good while plain AMP on as many variables stays far above it. " +
				"For a centred prior at Δ ≥ v², where it would never leave x = 0, plain AMP is given a head start of half the γ that it needs.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs | checks.Coupling,
		Fixed: []evidence.Setting{
			{Prior: communityPrior, Delta: 1.2, Window: 1, Length: 16},
			{Prior: sparsePrior, Delta: 0.0011, N: 20_000, Runs: 32, Window: 1},
			{Prior: "rademacher", Delta: 0.7, Window: 2, Length: 10},
		},
		Plan:   planWave,
		Domain: checks.Domain{Noise: checks.PlannedNoise},
		Check: checks.Against(waveVersion{predicted: paperRing}, []checks.Decoy[waveVersion]{
			{Name: "Λ for √Λ in the model", Gross: true, Version: waveVersion{sampled: squaredWeights, predicted: paperRing}},
			{Name: "coupled AMP without its Onsager term", Gross: true, Version: waveVersion{sampled: paperRing, predicted: paperRing, lostOnsager: 1}},
			{Name: "state evolution with a flat window", Version: waveVersion{predicted: flatWindow}},
		}, checkWave),
	}
}

// planWave takes a Δ a third of the way into the hard phase, if there is one.
func planWave(c *replica.Curve) []evidence.Setting {
	if low, high := c.Thresholds.AMP, c.Thresholds.RS; c.Jumps() && high > 1.1*low {
		return []evidence.Setting{{Delta: sampling.ShortDecimal(0.7*low+0.3*high, 0.6*low+0.4*high)}}
	}
	return []evidence.Setting{{Delta: sampling.BriskNoise(c)}}
}

// wave is one case of coupled-se-tracks-amp.
type wave struct {
	*checks.Trial
	ring     ring.Ring
	solution replica.Solution
	sizes    sampling.Sizes
	steps    int
	rescues  bool // the wave passes within the steps, and the gain over plain AMP is plain to see
}

// ringTrace holds one run's measurements, by step and block.
type ringTrace = [][]amp.Measurement

type ringRuns = sampling.Pair[ringTrace]

func checkWave(ctx context.Context, t *checks.Trial) (checks.Compare[waveVersion], error) {
	w, err := newWave(t)
	if err != nil {
		return nil, err
	}
	runs, err := w.sample(ctx, w.ring, w.steps, 0)
	if err != nil {
		return nil, err
	}
	t.Figures = append(t.Figures, w.figure(runs.Large))
	var rescue checks.Comparisons
	if w.rescues {
		if rescue, err = w.compareRescue(ctx, runs); err != nil {
			return nil, err
		}
	}
	return func(version waveVersion) (_ checks.Comparisons, err error) {
		runs := runs
		if version.sampled != nil {
			const steps = 5 // a wrong experiment soon shows beside the seed
			if runs, err = w.sample(ctx, version.sampled(w.ring), steps, version.lostOnsager); err != nil {
				return nil, err
			}
		}
		predicting := version.predicted(w.ring)
		return slices.Concat(rescue, w.compareBlocks(runs, predicting), checks.Comparisons{w.compareCalibration(runs)}), ctx.Err()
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
	w.steps, w.rescues = trackedSteps, gain > t.P0.Variance/2 && arrival >= 0
	if w.rescues {
		w.steps = arrival + arrival/3 + 1 // a finite ring may lag
	} else if w.solution.Phase == replica.Hard {
		t.LeaveOut("the rescue of plain AMP", "Its loss is slight here, or the wave is slow, so only the first %d steps are followed.", w.steps)
	}
	// Ahead of the wave a centred block holds only rounding, of 1e-32 v, which each step multiplies by v²/Δ.
	const mostGrowth = 1e24
	if ahead := min(w.steps, t.Length/2/t.Window); t.P0.Centred && math.Pow(t.Curve.Thresholds.Spectral/t.Delta, float64(ahead)) > mostGrowth {
		return w, errs.Convergence("at so small a Δ, rounding would set off the blocks that the wave has not reached: give a larger --delta")
	}
	work := float64(w.ring.Blocks()*(2*t.Window+1)) * sampling.LazyWork(t.P0, w.steps, 0)
	w.sizes, err = sampling.Budget{
		Work: checks.ByEffort(t.Effort, 1.5e8, 1.5e9, 3e10), Runs: checks.ByEffort(t.Effort, 16, 32, 48),
		Cost:   withPredictions(func(n float64) float64 { return n * work }, t.Curve, w.steps*w.ring.Blocks()),
		Bytes:  func(n float64) float64 { return lazy.CoupledBytes(w.ring, int(n), w.steps) },
		LeastN: sampling.LeastEffectiveN * sampling.Rarity(t.P0), Easier: "take a prior that is less sparse, or a shorter ring",
	}.Choose(t)
	return w, err
}

func (w wave) sample(ctx context.Context, r ring.Ring, steps int, lostOnsager float64) (ringRuns, error) {
	return sampling.AtBothSizes(w.sizes, func(size sampling.Size, name string) ([]ringTrace, error) {
		return amp.CoupledExperiment{
			Prior: w.P0, Ring: r, Delta: w.Delta, N: size.N, Steps: steps, Runs: size.Runs, Seed: w.Stream("ring").Named(name), FixedComposition: true,
			Start: func(_ context.Context, block *amp.Run) error {
				block.OnsagerWeight = 1 - lostOnsager
				return nil
			},
		}.Run(ctx)
	})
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

func errorOfPair(blocks []amp.Measurement, pair [2]int) float64 {
	return (blocks[pair[0]].MSE + blocks[pair[1]].MSE) / 2
}

// compareBlocks sets each block's error and mean posterior variance against the wave, and its error against what the
// overlaps and norms around it one step earlier predict.
func (w wave) compareBlocks(runs ringRuns, r ring.Ring) (comparisons checks.Comparisons) {
	profiles := w.predict(r, len(runs.Large[0])-1)
	for i, pair := range w.mirrored() {
		whole := sampling.ErrorLimit(fmt.Sprintf("error of block %d", pair[0]), w.P0, runs)
		stepwise := sampling.ErrorLimit(whole.Name+", one step ahead", w.P0, runs)
		variance := sampling.ErrorLimit("AMP's own estimate of the "+whole.Name, w.P0, runs)
		whole.Key, stepwise.Resolution = i == 0, evidence.Number(w.P0.Variance/3)
		for step := 1; step < len(profiles); step++ {
			whole.Add(float64(step), func(run ringTrace) (float64, float64) { return errorOfPair(run[step], pair), profiles[step][pair[0]] })
			variance.Add(float64(step), func(run ringTrace) (float64, float64) {
				return (run[step][pair[0]].Variance + run[step][pair[1]].Variance) / 2, profiles[step][pair[0]]
			})
			stepwise.Add(float64(step), func(run ringTrace) (float64, float64) {
				return errorOfPair(run[step], pair), w.stepAhead(run[step-1], pair, r)
			})
		}
		comparisons = append(comparisons, whole.Finish(w.Trial), stepwise.Finish(w.Trial), variance.Finish(w.Trial))
	}
	return comparisons
}

func (w wave) stepAhead(blocks []amp.Measurement, pair [2]int, r ring.Ring) (mean float64) {
	overlaps := sampling.Column(blocks, func(m amp.Measurement) float64 { return m.Overlap })
	powers := sampling.Column(blocks, func(m amp.Measurement) float64 { return m.Power })
	for _, mu := range pair {
		mean += w.Curve.MismatchedStep(r.Average(overlaps, mu), r.Average(powers, mu), w.Delta) / 2
	}
	return mean
}

// compareCalibration tests Nishimori's identity x·s = ‖x‖², averaged over the steps.
func (w wave) compareCalibration(runs ringRuns) evidence.Comparison {
	limit := sampling.ErrorLimit("overlap minus norm of a block", w.P0, runs)
	limit.Axis, limit.Floor = "block", limit.Floor*math.Sqrt(w.P0.V/w.P0.Variance) // x·(s − x) sees an error times the size of x
	for _, pair := range w.mirrored() {
		limit.Add(float64(pair[0]), func(run ringTrace) (mean, _ float64) {
			for _, blocks := range run {
				for _, mu := range pair {
					mean += (blocks[mu].Overlap - blocks[mu].Power) / float64(2*len(run))
				}
			}
			return mean, 0
		})
	}
	return limit.Finish(w.Trial)
}
