package paper

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// spectralVersion predicts the top of the spectrum of W/√n, and which of AMP and the top vector has the smaller error.
type spectralVersion struct {
	spectrum func(c *replica.Curve, delta float64) replica.Spectrum
	ampError evidence.Relation // to the top vector's
}

func spectralTransition() *checks.Claim {
	truth := func(c *replica.Curve, delta float64) replica.Spectrum { return c.Spectrum(delta) }
	return &checks.Claim{
		About: evidence.About{
			ID: "spectral-transition", Source: "Section 3",
			Title: "The top eigenvector and its threshold",
			Statement: "For Δ < v² the top eigenvalue of W/√n tends to v + Δ/v, and its eigenvector's squared cosine with the signal to 1 − Δ/v². " +
				"Otherwise they tend to 2√Δ and 0. AMP is never worse than that eigenvector.",
			Formula: `\lambda_1 \to v + \frac{\Delta}{v}, \qquad \cos^2\theta \to 1 - \frac{\Delta}{v^2} \qquad (\Delta < v^2)`,
			Method: "Lanczos finds the top eigenpair of lazy matrices of two sizes, on both sides of the threshold. A rectangular model has the top singular triple in its place, with its own formulas. " +
				"AMP then runs on the same matrix, from that vector if there is an outlier, and its error is set against that of the best multiple of the vector.",
		},
		Uses:  checks.Delta | checks.N | checks.Runs,
		Fixed: slices.Concat(onPrior("bernoulli:0.3", 0.045, 0.18), onPrior("gaussian", 0.5)),
		Plan: func(c *replica.Curve) []evidence.Setting {
			threshold := c.Thresholds.Spectral
			return []evidence.Setting{{Delta: sampling.ShortDecimal(0.35*threshold, 0.45*threshold)}, {Delta: sampling.ShortDecimal(2.5*threshold, 3*threshold)}}
		},
		Models: map[spike.Kind]checks.InModel{spike.Rectangular: {
			Formula: `\frac{\sigma_1^2}{\Delta} \to \frac{(1+\theta)(\alpha+\theta)}{\theta}, \qquad c_u \to \frac{\theta^2-\alpha}{\theta^2+\theta}, \qquad ` +
				`c_v \to \frac{\theta^2-\alpha}{\theta^2+\alpha\theta} \qquad \left(\theta = \frac{\alpha v v_V}{\Delta} > \sqrt{\alpha}\right)`,
			Priors: []string{"bernoulli:0.3"},
		}},
		Domain: checks.Domain{Noise: checks.PlannedNoise},
		Check: checks.Against(spectralVersion{truth, evidence.AtMost}, []checks.Decoy[spectralVersion]{
			{Name: "the transition at Δ = v", Version: spectralVersion{func(c *replica.Curve, delta float64) replica.Spectrum {
				return c.Spectrum(delta * c.Prior.V)
			}, evidence.AtMost}},
			{Name: "the spectrum at 2Δ", Gross: true, Version: spectralVersion{func(c *replica.Curve, delta float64) replica.Spectrum {
				return c.Spectrum(2 * delta)
			}, evidence.AtMost}},
			{Name: "an outlier at every Δ", Version: spectralVersion{outlierEverywhere, evidence.AtMost}},
			{Name: "the cosine taken for its square", Version: spectralVersion{func(c *replica.Curve, delta float64) replica.Spectrum {
				spectrum := c.Spectrum(delta)
				spectrum.CosineSquared = math.Sqrt(spectrum.CosineSquared)
				return spectrum
			}, evidence.AtMost}},
			{Name: "the eigenvector is as good as AMP", Version: spectralVersion{truth, evidence.AtLeast}},
		}, checkSpectrum),
	}
}

func outlierEverywhere(c *replica.Curve, delta float64) replica.Spectrum {
	spectrum := c.Spectrum(delta)
	if c.Model.Kind == spike.Wigner && delta >= c.Thresholds.Spectral {
		spectrum.Eigenvalue = c.Prior.V + delta/c.Prior.V
	}
	return spectrum
}

// eigenRun is the top of the spectrum of one W/√n, and AMP's last step on the same matrix.
type eigenRun struct {
	replica.Spectrum
	amp.Measurement
	strength float64 // the norm of the spike over its limit
}

func checkSpectrum(ctx context.Context, t *checks.Trial) (checks.Compare[spectralVersion], error) {
	threshold := t.Curve.Thresholds.Spectral
	if t.Delta == 0 {
		t.Delta = threshold / 2
	}
	sizes, err := spectralBudget(t).Choose(t)
	if err != nil {
		return nil, err
	}
	runs, err := sampling.AtBothSizes(sizes, func(size sampling.Size, name string) ([]eigenRun, error) {
		return sampleSpectra(ctx, t, spectralExperiment(t, size, name))
	})
	if err != nil {
		return nil, err
	}
	if t.Delta < threshold && t.Model == "" {
		t.Remarkf("The outlier lies below the threshold in Δ",
			"The paper has an outlier “above the threshold”. That is in the signal's strength, and so for Δ below v². "+
				"For %s, v² = %.6g, and at Δ = %g the top eigenvalue tends to %.6g while the bulk ends at %.6g.",
			t.Prior, threshold, t.Delta, t.Curve.Spectrum(t.Delta).Eigenvalue, 2*math.Sqrt(t.Delta))
	}
	return func(version spectralVersion) (checks.Comparisons, error) {
		return append(compareSpectrum(t, runs, version), compareWithEigenvector(t, runs, version.ampError), compareSpectralThreshold(t.Curve)), nil
	}, nil
}

const stepsAfterSpectrum = 3

func spectralExperiment(t *checks.Trial, size sampling.Size, stream string) amp.Experiment {
	experiment := sampling.AMP{Curve: t.Curve, Delta: t.Delta, Steps: stepsAfterSpectrum}.Experiment(size, t.Stream(stream))
	experiment.FromSignal = false
	experiment.StartProducts = experiment.TopSteps()
	return experiment
}

// spectralBudget keeps the smaller runs two widths from the threshold. With θ = √(Δ_spectral/Δ), the transition is smeared
// over |θ − 1| ≈ n^−⅓. Within that, the cosine nears its limit only as n^−⅓, which is too slow to extrapolate.
func spectralBudget(t *checks.Trial) sampling.Budget {
	const widths, signalEntries, typicalN = 2, 10, 4000
	cubeRoot := widths / math.Abs(math.Sqrt(t.Curve.Thresholds.Spectral/t.Delta)-1)
	shorterSide := 1.0
	if t.Curve.Model.Kind == spike.Rectangular {
		shorterSide = min(1, t.Curve.Model.Alpha)
	}
	return sampling.LazyBudget(t.Curve, stepsAfterSpectrum, spectralExperiment(t, sampling.Size{N: typicalN}, "").StartProducts, sampling.Budget{
		Work: checks.ByEffort(t.Effort, 6e7, 4e8, 6e9), Runs: checks.ByEffort(t.Effort, 16, 48, 128),
		LeastN: max(sampling.LeastEffectiveN/shorterSide, signalEntries*sampling.ModelRarity(t.Curve), cubeRoot*cubeRoot*cubeRoot/shorterSide),
		Easier: "take a prior that is less sparse, or a Δ further from Δ_spectral",
	})
}

func sampleSpectra(ctx context.Context, t *checks.Trial, experiment amp.Experiment) ([]eigenRun, error) {
	var found sampling.PerRun[eigenRun]
	experiment.Start = func(ctx context.Context, run *amp.Run) error {
		top, err := run.Top(ctx, run.Seed)
		if err != nil {
			return err
		}
		spectrum := replica.Spectrum{Eigenvalue: top.Value, CosineSquared: cosineSquared(top.Vector, run.Signal)}
		power := meanSquare(run.Signal) / t.P0.V
		strength := power
		if top.ColumnVector != nil {
			strength = math.Sqrt(power * meanSquare(run.ColumnSignal) / t.Curve.Model.Columns.V)
			spectrum.ColumnCosineSquared = cosineSquared(top.ColumnVector, run.ColumnSignal)
		}
		found.Update(run.Index, func(r *eigenRun) { r.Spectrum, r.strength = spectrum, strength })
		if t.Delta >= t.Curve.Thresholds.Spectral {
			return nil
		}
		return run.StartFrom(ctx, top.Vector)
	}
	traces, err := experiment.Run(ctx)
	for i, trace := range traces {
		found.Values[i].Measurement = trace[stepsAfterSpectrum]
	}
	return found.Values, err
}

func meanSquare(x []float64) float64 { return floats.Dot(x, x) / float64(len(x)) }

func cosineSquared(a, b []float64) float64 {
	cosine := floats.Dot(a, b) / floats.Norm(a, 2) / floats.Norm(b, 2)
	return cosine * cosine
}

// lanczosError bounds what the search for the top vector leaves wrong of its square and, relatively, of its value.
const lanczosError = 1e-4

func spectralLimit(name string, runs sampling.Pair[eigenRun], scale float64) *sampling.Limit[eigenRun] {
	return &sampling.Limit[eigenRun]{
		Comparison: evidence.Comparison{Name: name, Relation: evidence.Equal, Origin: "the error of Lanczos", Resolution: evidence.Number(0.4 * scale)},
		Runs:       runs, Scale: scale, Floor: lanczosError * scale,
	}
}

// compareSpectrum predicts each run from the norm of its own spike: W divided by that strength has the spike that the
// prediction assumes. So atoms too rare for the runs to hold do not count.
func compareSpectrum(t *checks.Trial, runs sampling.Pair[eigenRun], version spectralVersion) checks.Comparisons {
	predict := func(run eigenRun) replica.Spectrum {
		return version.spectrum(t.Curve, t.Delta/run.strength/run.strength)
	}
	value := spectralLimit("top of the spectrum of W/√n", runs, t.Curve.Spectrum(t.Delta).Eigenvalue)
	value.Key = true
	value.Add(0, func(run eigenRun) (float64, float64) { return run.Eigenvalue, run.strength * predict(run).Eigenvalue })
	rows := spectralLimit("squared cosine with the signal", runs, 1)
	rows.Add(0, func(run eigenRun) (float64, float64) { return run.CosineSquared, predict(run).CosineSquared })
	columns := spectralLimit("squared cosine with the columns' signal", runs, 1)
	if t.Curve.Model.Kind == spike.Rectangular {
		columns.Add(0, func(run eigenRun) (float64, float64) {
			return run.ColumnCosineSquared, predict(run).ColumnCosineSquared
		})
	}
	return checks.Comparisons{value.Finish(t), rows.Finish(t), columns.Finish(t)}
}

// compareWithEigenvector sets AMP's error against ‖s‖²(1 − cos²)/n, the least that any multiple of the top vector has.
func compareWithEigenvector(t *checks.Trial, runs sampling.Pair[eigenRun], relation evidence.Relation) evidence.Comparison {
	limit := sampling.ErrorLimit("AMP's error against the top vector's", t.P0, runs)
	limit.Relation, limit.Axis, limit.Scale = relation, "", t.P0.V
	limit.Add(0, func(run eigenRun) (float64, float64) {
		return sampling.AlignedError(run.Measurement), run.SignalPower * (1 - run.CosineSquared)
	})
	return limit.Finish(t)
}

// compareSpectralThreshold ties the reported Δ_spectral to the law that was measured: its cosine must vanish just there.
// Decoys are not put to it, so that only measurements reject them.
func compareSpectralThreshold(c *replica.Curve) evidence.Comparison {
	comparison := evidence.Comparison{Name: "whether a cosine is predicted, on each side of Δ_spectral", Relation: evidence.Equal, Axis: "Δ", Origin: "none: the answer is yes or no"}
	for _, side := range []float64{-1, 1} {
		delta := c.Thresholds.Spectral * (1 + side*closestApproach)
		comparison.Add(delta, math.Ceil(c.Spectrum(delta).CosineSquared), (1-side)/2, 0)
	}
	return comparison
}
