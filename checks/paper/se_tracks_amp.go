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
	"github.com/spikecheck/spikecheck/theory/spike"
)

// trackingVersion is an algorithm, and what is predicted of it.
type trackingVersion struct {
	// alter, if set, changes AMP's state before each step.
	alter func(run *amp.Run)
	// spectralOnly marks a version that means something only after a spectral start.
	spectralOnly bool
	excessNoise  float64 // state evolution runs at (1 + this) Δ
	excessRate   float64 // deviations go as n^(this − ½)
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
			Method: "AMP runs on lazy instances of two sizes, with the signal's composition fixed. Where it would never leave x = 0, it starts at the signal. " +
				"Its mean errors, and its mean posterior variance, are set against state evolution at every step. " +
				"Where the error falls steeply, runs scatter in time and that test is blunt, so each step is also predicted from the overlap and " +
				"norm measured one step earlier. The overlap must equal the norm, the field's noise is tested on four Hermite moments, " +
				"and the rate comes from the two sizes.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs,
		Fixed: slices.Concat(onPrior(sparsePrior, 0.0005, 0.0012), onPrior("bernoulli:0.3", 0.06), onPrior("community:0.2", 0.4),
			onPrior("mixture:normal(-1,0.5)=0.8,normal(4,1)=0.2", 8)),
		Plan: movingCases,
		Models: map[spike.Kind]checks.InModel{
			spike.Rectangular: {Formula: rectangularEvolution, Priors: []string{"bernoulli:0.3", "rademacher", "sparse-rademacher:0.05"}},
			spike.Tensor:      {Formula: tensorEvolution, Priors: []string{"bernoulli:0.6", "bernoulli:0.1", "rademacher"}},
		},
		Domain: checks.Domain{Noise: checks.PlannedNoise},
		Check: checks.Against(trackingVersion{}, []checks.Decoy[trackingVersion]{
			{Name: noOnsagerDecoy, Gross: true, Version: trackingVersion{alter: func(run *amp.Run) { run.OnsagerWeight = 0 }}},
			{Name: "state evolution at 2Δ, as for the noise G + Gᵀ", Gross: true, Version: trackingVersion{excessNoise: 1}},
			{Name: "state evolution at 1.02 Δ", Version: trackingVersion{excessNoise: 0.02}},
			{Name: "state evolution at 1.005 Δ", Version: trackingVersion{excessNoise: 0.005}},
			{Name: "state evolution at 1.01 Δ, from a spectral start", Version: trackingVersion{excessNoise: 0.01, spectralOnly: true}},
			{Name: "a spectral start without x⁻¹", Version: trackingVersion{alter: forgetStart, spectralOnly: true}},
			{Name: "deviations that shrink as 1/n", Version: trackingVersion{excessRate: -0.5}},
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
	amp sampling.AMP
}

// trackedRun is what one run measures.
type trackedRun struct {
	sampling.Trace
	moments []stats.HermiteMoments // at each of fieldSteps
}

type trackedRuns = sampling.Pair[trackedRun]

func checkTracking(ctx context.Context, t *checks.Trial) (checks.Compare[trackingVersion], error) {
	k, sizes, err := newTracking(t)
	if err != nil {
		return nil, err
	}
	runs, err := k.sample(ctx, "true", sizes, nil)
	if err != nil {
		return nil, err
	}
	t.Figures = []evidence.Figure{k.stepFigure(runs), k.rateFigure(runs)}
	return func(version trackingVersion) (checks.Comparisons, error) {
		// A rectangle's columns have already used x⁻¹ by step 0.
		if version.spectralOnly && (!k.amp.IsSpectral() || version.alter != nil && t.Curve.Columns != nil) {
			return nil, nil
		}
		delta := t.Delta * (1 + version.excessNoise)
		if version.alter == nil {
			comparisons, err := k.compare(ctx, runs, delta)
			return append(comparisons, k.compareRate(runs, version.excessRate-0.5)), err
		}
		// A wrong algorithm is far off, so a part of the runs shows it.
		const shareOfRuns = 1.0 / 8
		altered, err := k.sample(ctx, "altered", sizes.Fewer(shareOfRuns), version.alter)
		if err != nil {
			return nil, err
		}
		if !version.spectralOnly {
			t.Figures[0].Series = append(t.Figures[0].Series, errorSeries(altered.Large, noOnsagerDecoy, evidence.Dashed))
		}
		return k.compare(ctx, altered, delta)
	}, nil
}

func newTracking(t *checks.Trial) (tracking, sampling.Sizes, error) {
	const fewestSteps, mostSteps = 5, 12
	if t.Delta == 0 {
		t.Delta = sampling.BriskNoise(t.Curve)
	}
	k := tracking{t, sampling.AMP{Curve: t.Curve, Delta: t.Delta, Steps: mostSteps}}
	if k.amp.FromSignal() {
		if end := t.Curve.Thresholds.Spinodal; !(t.Delta < end) || math.IsInf(end, 1) {
			return k, sampling.Sizes{}, checks.NotApplicable("at this Δ, AMP and state evolution end at x = 0 from any start: give a Δ such as %g", sampling.BriskNoise(t.Curve))
		}
		t.Notef("From the prior AMP would never leave x = 0, so it starts at the signal.")
	}
	if err := sampling.CheckNoiseSurvives(t); err != nil {
		return k, sampling.Sizes{}, err
	}
	settling, _ := k.amp.Settles()
	k.amp.Steps = max(settling+1, fewestSteps)
	budget := k.amp.Budget(checks.ByEffort(t.Effort, 6e7, 2e9, 2e10), checks.ByEffort(t.Effort, 24, 100, 160))
	budget.Cost = withPredictions(budget.Cost, t.Curve, k.amp.Steps)
	sizes, err := budget.Choose(t)
	return k, sizes, err
}

// fieldSteps are the steps whose field is tested: the first, the first to follow a full step, and the last.
func (k tracking) fieldSteps() []int { return []int{1, 2, k.amp.Steps} }

func (k tracking) sample(ctx context.Context, stream string, sizes sampling.Sizes, alter func(*amp.Run)) (trackedRuns, error) {
	return sampling.AtBothSizes(sizes, func(size sampling.Size, name string) ([]trackedRun, error) {
		var runs sampling.PerRun[trackedRun]
		experiment := k.amp.Experiment(size, k.Stream(stream).Named(name))
		experiment.Step = func(ctx context.Context, run *amp.Run) error {
			if alter != nil {
				alter(run)
			}
			if !slices.Contains(k.fieldSteps(), run.Time+1) {
				return run.Step(ctx)
			}
			if err := run.Gather(ctx); err != nil {
				return err
			}
			found := fieldMoments(run)
			runs.Update(run.Index, func(r *trackedRun) { r.moments = append(r.moments, found) })
			return run.Denoise(ctx)
		}
		traces, err := experiment.Run(ctx)
		for i, trace := range traces {
			runs.Values[i].Trace = trace
		}
		return runs.Values, err
	})
}

// fieldMoments returns the Hermite moments of z in B = μ s + √A z, between Gather and Denoise.
func fieldMoments(run *amp.Run) (moments stats.HermiteMoments) {
	if run.Precision == 0 { // a run that has collapsed to x = 0 has no noise in its field
		return moments
	}
	n, strength := len(run.Signal), run.Strength()
	buffer := make([]float64, min(n, parallel.Span))
	for lo := 0; lo < n; lo += len(buffer) {
		z := buffer[:min(len(buffer), n-lo)]
		floats.AddScaledTo(z, run.Field[lo:][:len(z)], -strength, run.Signal[lo:][:len(z)])
		floats.Scale(1/math.Sqrt(run.Precision), z)
		moments.Add(z)
	}
	floats.Scale(1/float64(n), moments[:])
	return moments
}

// compare sets the runs against state evolution at delta.
func (k tracking) compare(ctx context.Context, runs trackedRuns, delta float64) (checks.Comparisons, error) {
	path := k.amp.Path(delta)
	comparisons := append(k.compareTrajectory(runs, path, delta), k.compareStepwise(runs, delta), k.compareCalibration(runs))
	return append(comparisons, k.compareField(runs, path)...), ctx.Err()
}

// firstStep is the first that could be wrong. Step 0 is the prior's mean or the signal, unless it is spectral.
func (k tracking) firstStep() int {
	if k.amp.IsSpectral() {
		return 0
	}
	return 1
}

func (k tracking) compareTrajectory(runs trackedRuns, path []replica.Point, delta float64) checks.Comparisons {
	vector, matrix := sampling.ErrorLimit("vector error", k.P0, runs), sampling.ErrorLimit("matrix error", k.P0, runs)
	vector.Key = true
	// The mean posterior variance has the same limit as the error, and far less noise.
	variance := sampling.ErrorLimit("AMP's own estimate of its error", k.P0, runs)
	// The error on the spike is concave in the vector error, so this bounds what the floor of the latter does to it.
	ofSpike := func(e float64) float64 { return k.Curve.SpikeError(min(e, k.P0.V), delta) }
	matrix.Scale, matrix.Floor = ofSpike(matrix.Scale), ofSpike(matrix.Floor)-ofSpike(0)
	for step := k.firstStep(); step < len(path); step++ {
		e, onSpike := path[step].MMSE, ofSpike(path[step].MMSE)
		vector.Add(float64(step), func(run trackedRun) (float64, float64) { return sampling.AlignedError(run.Trace[step]), e })
		variance.Add(float64(step), func(run trackedRun) (float64, float64) { return run.Trace[step].Variance, e })
		matrix.Add(float64(step), func(run trackedRun) (float64, float64) { return run.Trace[step].MatrixMSE, onSpike })
	}
	return checks.Comparisons{vector.Finish(k.Trial), matrix.Finish(k.Trial), variance.Finish(k.Trial)}
}

// compareStepwise predicts each run's error from its own overlap and norm one step earlier.
func (k tracking) compareStepwise(runs trackedRuns, delta float64) evidence.Comparison {
	limit := sampling.ErrorLimit("vector error, one step ahead", k.P0, runs)
	limit.Resolution = evidence.Number(k.P0.Variance / 5)
	for step := 1; step <= k.amp.Steps; step++ {
		limit.Add(float64(step), func(run trackedRun) (float64, float64) {
			before := run.Trace[step-1]
			return sampling.AlignedError(run.Trace[step]), k.Curve.MismatchedStep(math.Abs(before.Overlap), before.Power, delta)
		})
	}
	return limit.Finish(k.Trial)
}

// compareCalibration tests Nishimori's identity x·s = ‖x‖², which a wrong Onsager term breaks at first order.
func (k tracking) compareCalibration(runs trackedRuns) evidence.Comparison {
	limit := sampling.ErrorLimit("overlap minus norm", k.P0, runs)
	floor := limit.Floor * math.Sqrt(k.P0.V/k.P0.Variance) // x·(s − x) sees an error times the size of x
	limit.Origin += ", and the scatter of the runs' errors"
	for step := 1; step <= k.amp.Steps; step++ {
		// Runs that lag bias the imbalance too, though it hardly scatters itself.
		errors := sampling.Column(runs.Large, func(run trackedRun) float64 { return sampling.AlignedError(run.Trace[step]) })
		limit.Floor = floor + sampling.ScatterTerm(evidence.MeanOf(errors), k.P0.Variance)
		limit.Add(float64(step), func(run trackedRun) (float64, float64) {
			return math.Abs(run.Trace[step].Overlap) - run.Trace[step].Power, 0
		})
	}
	return limit.Finish(k.Trial)
}

// compareField allows for rounding: x·s, a sum of n terms, may be off by n·2⁻⁵³ of itself. That leaves as large a share
// of the signal in the noise, beside which it is √(γv) times as large.
func (k tracking) compareField(runs trackedRuns, path []replica.Point) (comparisons checks.Comparisons) {
	for i, step := range k.fieldSteps() {
		limit := sampling.Limit[trackedRun]{Runs: runs, Scale: 1, Comparison: evidence.Comparison{
			Name: fmt.Sprintf("Hermite moment of the field's noise in step %d", step), Relation: evidence.Equal, Axis: "order", Origin: "the rounding of the overlap",
		}}
		rounding := float64(k.N) * 0x1p-53 * math.Sqrt(path[step].SNR*k.P0.V)
		for order := range len(stats.HermiteMoments{}) {
			limit.Floor = max(rounding, math.Pow(rounding, float64(order+1)))
			limit.Add(float64(order+1), func(run trackedRun) (float64, float64) { return run.moments[i][order], 0 })
		}
		comparisons = append(comparisons, limit.Finish(k.Trial))
	}
	return comparisons
}
