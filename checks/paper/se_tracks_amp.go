package paper

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/stats"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// trackingVersion is an algorithm, and what is predicted of it.
type trackingVersion struct {
	// alter, if set, changes AMP's state before each step.
	alter func(run *amp.Run)
	// spectralOnly marks an alteration that needs a spectral start to mean anything.
	spectralOnly bool
	deltaFactor  float64 // state evolution runs at this multiple of Δ
	rate         float64 // deviations go as n^rate
}

const noOnsagerDecoy = "AMP without its Onsager term"

func seTracksAMP() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "se-tracks-amp", Headline: true, Source: "Equation (10)",
			Title: "AMP follows state evolution",
			Statement: "AMP's vector and matrix errors follow state evolution at every step, their deviations shrink as n^−½, " +
				"and the field is the signal plus Gaussian noise.",
			Formula: `E^{(t+1)} = \mathrm{mmse}\left(\frac{v - E^{(t)}}{\Delta}\right)`,
			Method: "AMP runs on lazy matrices, with the signal's composition fixed. Its mean errors are set against state evolution at every step. " +
				"Where the error falls steeply, runs scatter in time and that test is blunt, so each step is also predicted from the overlap and " +
				"norm measured one step earlier. The field's noise is tested on four Hermite moments, and the rate on runs at smaller n.",
			Assumptions: []string{"A1"},
		},
		Uses:  checks.Delta | checks.N | checks.Runs,
		Fixed: slices.Concat(onPrior(sparsePrior, 0.0005, 0.0012), onPrior("bernoulli:0.3", 0.06), onPrior("community:0.2", 0.4)),
		Plan:  movingCases,
		Check: checks.Against(trackingVersion{deltaFactor: 1, rate: -0.5}, []checks.Decoy[trackingVersion]{
			{Name: noOnsagerDecoy, Gross: true, Version: trackingVersion{alter: func(run *amp.Run) { run.Onsager = 0 }, deltaFactor: 1, rate: -0.5}},
			{Name: "state evolution at 1.02 Δ", Version: trackingVersion{deltaFactor: 1.02, rate: -0.5}},
			{Name: "state evolution at 2Δ, as for the noise G + Gᵀ", Gross: true, Version: trackingVersion{deltaFactor: 2, rate: -0.5}},
			{Name: "a spectral start without x⁻¹", Version: trackingVersion{alter: forgetStart, spectralOnly: true, deltaFactor: 1, rate: -0.5}},
			{Name: "deviations that shrink as 1/n", Version: trackingVersion{deltaFactor: 1, rate: -1}},
		}, checkTracking),
	}
}

func forgetStart(run *amp.Run) {
	if run.Time == 0 {
		clear(run.Previous)
	}
}

// tracking is one case of se-tracks-amp.
type tracking struct {
	*checks.Trial
	steps  int
	rarity float64
}

// trackedRuns holds the runs of one algorithm at one n.
type trackedRuns struct {
	sampling.FiniteSize
	traces  [][]amp.Measurement
	moments [][]stats.HermiteMoments // by run, at each of fieldSteps
}

func checkTracking(ctx context.Context, t *checks.Trial) (checks.Compare[trackingVersion], error) {
	k, err := newTracking(t)
	if err != nil {
		return nil, err
	}
	main, err := k.sample(ctx, "main", t.N, t.Runs, k.steps, nil)
	if err != nil {
		return nil, err
	}
	ladder, err := k.sampleSmaller(ctx, main)
	if err != nil {
		return nil, err
	}
	t.Figures = k.figures(ladder)
	return func(version trackingVersion) (checks.Comparisons, error) {
		if version.alter == nil {
			comparisons, err := k.compare(ctx, main, version)
			return append(comparisons, k.compareRate(ladder, version)), err
		}
		if version.spectralOnly && !t.P0.Centred {
			return nil, nil
		}
		// A wrong algorithm is far off, so a twelfth of the work shows it.
		n := max(t.N/6, int(sampling.LeastEffectiveN*k.rarity))
		altered, err := k.sample(ctx, "altered", n, max(t.Runs/2, min(t.Runs, 16)), k.steps, version.alter)
		if err != nil {
			return nil, err
		}
		if !version.spectralOnly {
			t.Figures[0].Series = append(t.Figures[0].Series, altered.errorSeries(noOnsagerDecoy, evidence.Dashed))
		}
		return k.compare(ctx, altered, version)
	}, nil
}

func newTracking(t *checks.Trial) (tracking, error) {
	const fewestSteps, mostSteps = 5, 12
	if t.Delta == 0 {
		t.Delta = sampling.BriskNoise(t.Curve)
	}
	if sampling.StaysAtZero(t.Curve, t.Delta) {
		return tracking{}, checks.NotApplicable("for a centred prior at Δ ≥ v², AMP and state evolution both stay at x = 0: give a Δ below %g", t.Curve.Thresholds.Spectral)
	}
	if err := sampling.CheckNoiseSurvives(t); err != nil {
		return tracking{}, err
	}
	steps, _ := sampling.SettlingSteps(t.Curve, t.Delta, mostSteps)
	k := tracking{t, max(steps+1, fewestSteps), sampling.StartRarity(t.Curve, t.Delta)}
	return k, sampling.Sizing{
		Variables: checks.ByEffort(t.Effort, 6e7, 9e8, 9e9) / sampling.AMPWork(t.P0, t.Delta, k.steps),
		Runs:      checks.ByEffort(t.Effort, 24, 64, 160),
		LeastN:    sampling.LeastEffectiveN * k.rarity, AmplyN: 20 * sampling.LeastEffectiveN * k.rarity,
	}.Choose(t)
}

// fieldSteps are the steps whose field is tested: the first, the first to follow a full step, and the last.
func (k tracking) fieldSteps() []int { return []int{1, 2, k.steps} }

func (k tracking) sample(ctx context.Context, stream string, n, runs, steps int, alter func(*amp.Run)) (trackedRuns, error) {
	result := trackedRuns{FiniteSize: sampling.FiniteSize{Prior: k.P0, Rarity: k.rarity, N: n}}
	var moments sampling.PerRun[[]stats.HermiteMoments]
	traces, err := amp.Experiment{
		Prior: k.P0, Delta: k.Delta, N: n, Steps: steps, Runs: runs, Seed: k.Stream(stream), FixedComposition: true,
		Step: func(ctx context.Context, run *amp.Run) error {
			if alter != nil {
				alter(run)
			}
			if err := run.Gather(ctx); err != nil {
				return err
			}
			if slices.Contains(k.fieldSteps(), run.Time+1) {
				found := fieldMoments(run)
				moments.Update(run.Index, func(h *[]stats.HermiteMoments) { *h = append(*h, found) })
			}
			return run.Denoise(ctx)
		},
	}.Run(ctx)
	result.traces, result.moments = traces, moments.Values
	return result, err
}

// fieldMoments returns the Hermite moments of z in B = (x·s/(nΔ)) s + √A z, between Gather and Denoise.
func fieldMoments(run *amp.Run) (moments stats.HermiteMoments) {
	n := len(run.Signal)
	strength := floats.Dot(run.Estimate, run.Signal) / float64(n) / run.Delta
	buffer := make([]float64, parallel.Span)
	for lo := 0; lo < n; lo += len(buffer) {
		z := buffer[:min(len(buffer), n-lo)]
		floats.AddScaledTo(z, run.Field[lo:][:len(z)], -strength, run.Signal[lo:][:len(z)])
		floats.Scale(1/math.Sqrt(run.Precision), z)
		moments.Add(z)
	}
	floats.Scale(1/float64(n), moments[:])
	return moments
}

// predicted returns state evolution at a version's Δ.
func (k tracking) predicted(version trackingVersion) []replica.Point {
	delta := k.Delta * version.deltaFactor
	return k.Curve.Evolve(k.Curve.StartSNR(delta), delta, k.steps)
}

func (k tracking) compare(ctx context.Context, runs trackedRuns, version trackingVersion) (checks.Comparisons, error) {
	stepwise, err := k.compareStepwise(ctx, runs, k.Delta*version.deltaFactor)
	path := k.predicted(version)
	return slices.Concat(k.compareTrajectory(runs, path), checks.Comparisons{stepwise}, k.compareField(runs, path)), err
}

func (k tracking) compareTrajectory(runs trackedRuns, path []replica.Point) checks.Comparisons {
	vector := evidence.Comparison{Name: "vector error", Relation: evidence.Equal, Axis: "step", Origin: sampling.FiniteSizeOrigin, Key: true}
	matrix := evidence.Comparison{Name: "matrix error", Relation: evidence.Equal, Axis: "step", Origin: sampling.SecondOrderOrigin + ", and 2v times the vector error's other terms"}
	grain := runs.Grain(len(runs.traces))
	for step, point := range path {
		mse := evidence.MeanOf(sampling.ErrorsAt(runs.traces, step))
		share := sampling.SecondOrder * runs.Fluctuation(sampling.SpreadOf(mse), point.MMSE)
		vector.AddEstimate(float64(step), mse, point.MMSE, share*sampling.SpreadOf(mse)+grain)
		mse = evidence.MeanOf(sampling.Column(runs.traces, func(trace []amp.Measurement) float64 { return trace[step].MatrixMSE }))
		matrix.AddEstimate(float64(step), mse, k.Curve.MatrixError(point.MMSE), share*sampling.SpreadOf(mse)+2*k.P0.V*grain)
	}
	return checks.Comparisons{vector, matrix}
}

// compareStepwise predicts each run's error from its own overlap and norm one step earlier.
func (k tracking) compareStepwise(ctx context.Context, runs trackedRuns, delta float64) (evidence.Comparison, error) {
	comparison := evidence.Comparison{
		Name: "vector error, one step ahead", Relation: evidence.Equal, Axis: "step", Origin: sampling.FiniteSizeOrigin,
		Resolution: evidence.Number(k.P0.Variance / 5),
	}
	for step := 1; step <= k.steps; step++ {
		predicted, err := parallel.Map(ctx, len(runs.traces), func(run int) (float64, error) {
			before := runs.traces[run][step-1]
			if k.P0.Symmetric {
				before.Overlap = math.Abs(before.Overlap)
			}
			return k.Curve.MismatchedStep(before.Overlap, before.Power, delta), nil
		})
		if err != nil {
			return comparison, err
		}
		measured := sampling.ErrorsAt(runs.traces, step)
		sampling.AddPaired(&comparison, float64(step), measured, predicted, func(spread float64) float64 {
			whole := evidence.MeanOf(measured)
			return sampling.SecondOrder*runs.Fluctuation(sampling.SpreadOf(whole), whole.Value)*spread + runs.Grain(len(measured))
		})
	}
	return comparison, nil
}

// compareField allows for one more term of order 1/n. The overlap fluctuates with the noise, and where the denoiser
// passes a share γ·mmse of that on, the next field magnifies its variance by γ·Var S. And x·s, a sum of n
// terms, may be off by n·2⁻⁵³ of itself, which leaves that share of the signal in the noise: it is √(γv) times as large.
func (k tracking) compareField(runs trackedRuns, path []replica.Point) (comparisons checks.Comparisons) {
	for i, step := range k.fieldSteps() {
		comparison := evidence.Comparison{
			Name: fmt.Sprintf("Hermite moment of the field's noise in step %d", step), Relation: evidence.Equal, Axis: "order",
			Origin: sampling.SecondOrderOrigin + ", what the overlap's own fluctuation feeds back, of order 1/n, and its rounding",
		}
		before := evidence.MeanOf(sampling.ErrorsAt(runs.traces, step-1))
		share := sampling.SecondOrder * runs.Fluctuation(sampling.SpreadOf(before), before.Value)
		feedback := sampling.SecondOrder * (1 + path[step].SNR*k.P0.Variance) * (path[step-1].SNR * path[step-1].MMSE) / float64(runs.N)
		rounding := float64(runs.N) * 0x1p-53 * math.Sqrt(path[step].SNR*k.P0.V)
		for order := range len(stats.HermiteMoments{}) {
			moment := evidence.MeanOf(sampling.Column(runs.moments, func(h []stats.HermiteMoments) float64 { return h[i][order] }))
			comparison.AddEstimate(float64(order+1), moment, 0, share*sampling.SpreadOf(moment)+feedback+max(rounding, math.Pow(rounding, float64(order+1))))
		}
		comparisons = append(comparisons, comparison)
	}
	return comparisons
}
