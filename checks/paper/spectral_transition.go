package paper

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// spectralVersion predicts the top eigenpair of W/√n, and which of AMP and the eigenvector has the smaller error.
type spectralVersion struct {
	spectrum func(c *replica.Channel, delta float64) replica.Spectrum
	ampError evidence.Relation // to the eigenvector's
}

func spectralTransition() *checks.Claim {
	truth := (*replica.Channel).Spectrum
	return &checks.Claim{
		About: evidence.About{
			ID: "spectral-transition", Source: "Section 3",
			Title: "The top eigenvector and its threshold",
			Statement: "For Δ < v² the top eigenvalue of W/√n tends to v + Δ/v, and its eigenvector's squared cosine with the signal to 1 − Δ/v². " +
				"Otherwise they tend to 2√Δ and 0. AMP is never worse than that eigenvector.",
			Formula: `\lambda_1 \to v + \frac{\Delta}{v}, \qquad \cos^2\theta \to 1 - \frac{\Delta}{v^2} \qquad (\Delta < v^2)`,
			Method: "Lanczos finds the top eigenpair of lazy matrices on both sides of Δ = v². Each is predicted with its own signal's ‖s‖²/n for v. " +
				"AMP then runs on the same matrix, from the eigenvector if there is an outlier, and its matrix error is set against " +
				"that of the best multiple of the eigenvector.",
		},
		Uses:  checks.Delta | checks.N | checks.Runs,
		Fixed: slices.Concat(onPrior("bernoulli:0.3", 0.045, 0.18), onPrior("gaussian", 0.6)),
		Plan: func(c *replica.Curve) []evidence.Setting {
			threshold := c.Thresholds.Spectral
			return []evidence.Setting{{Delta: sampling.ShortDecimal(0.4*threshold, 0.5*threshold)}, {Delta: sampling.ShortDecimal(2*threshold, 2.5*threshold)}}
		},
		Check: checks.Against(spectralVersion{truth, evidence.AtMost}, []checks.Decoy[spectralVersion]{
			{Name: "the transition at Δ = v", Version: spectralVersion{transitionAtV, evidence.AtMost}},
			{Name: "an outlier at every Δ", Version: spectralVersion{func(c *replica.Channel, delta float64) replica.Spectrum {
				return replica.Spectrum{Eigenvalue: c.Prior.V + delta/c.Prior.V, CosineSquared: c.Spectrum(delta).CosineSquared}
			}, evidence.AtMost}},
			{Name: "the cosine taken for its square", Gross: true, Version: spectralVersion{func(c *replica.Channel, delta float64) replica.Spectrum {
				return replica.Spectrum{Eigenvalue: c.Spectrum(delta).Eigenvalue, CosineSquared: math.Sqrt(c.Spectrum(delta).CosineSquared)}
			}, evidence.AtMost}},
			{Name: "the eigenvector is as good as AMP", Version: spectralVersion{truth, evidence.AtLeast}},
		}, checkSpectrum),
	}
}

func transitionAtV(c *replica.Channel, delta float64) replica.Spectrum {
	if v := c.Prior.V; delta < v {
		return replica.Spectrum{Eigenvalue: v + delta/v, CosineSquared: 1 - delta/v}
	}
	return replica.Spectrum{Eigenvalue: 2 * math.Sqrt(delta)}
}

// eigenRun is the top eigenpair of one W/√n, and AMP's last step on the same matrix.
type eigenRun struct {
	value, residual, cosineSquared float64
	amp.Measurement
}

func checkSpectrum(ctx context.Context, t *checks.Trial) (checks.Compare[spectralVersion], error) {
	const steps, typicalN = 3, 4000
	if t.Delta == 0 {
		t.Delta = t.Curve.Thresholds.Spectral / 2
	}
	leastN := max(200, 10*t.P0.Moment(4)/t.P0.V/t.P0.V) // ten entries or so carry the signal's norm
	work := sampling.LazyWork(t.P0, steps, amp.SpectralSteps(t.P0, t.Delta, int(min(max(typicalN, leastN), sampling.UnreachableN))))
	err := sampling.Sizing{Variables: checks.ByEffort(t.Effort, 5e7, 5e8, 4e9) / work, Runs: checks.ByEffort(t.Effort, 16, 48, 128), LeastN: leastN}.Choose(t)
	if err != nil {
		return nil, err
	}
	var found sampling.PerRun[eigenRun]
	traces, err := amp.Experiment{
		Prior: t.P0, Delta: t.Delta, N: t.N, Steps: steps, Runs: t.Runs, Seed: t.Stream("instances"), FixedComposition: true,
		StartProducts: amp.SpectralSteps(t.P0, t.Delta, t.N),
		Start: func(ctx context.Context, run *amp.Run) error {
			top, err := lanczos.Top(ctx, run.Matrix, amp.SpectralSearch(t.P0, t.Delta, t.N, run.Seed))
			if err != nil {
				return err
			}
			root, cosine := math.Sqrt(float64(t.N)), floats.Dot(top.Vector, run.Signal)/floats.Norm(run.Signal, 2)
			found.Update(run.Index, func(r *eigenRun) {
				r.value, r.residual, r.cosineSquared = top.Value/root, top.Residual/root, cosine*cosine
			})
			if t.Delta >= t.Curve.Thresholds.Spectral {
				return nil
			}
			return run.StartFrom(ctx, top.Vector)
		},
	}.Run(ctx)
	if err != nil {
		return nil, err
	}
	runs := found.Values
	for i, trace := range traces {
		runs[i].Measurement = trace[steps]
	}
	if threshold := t.Curve.Thresholds.Spectral; t.Delta < threshold {
		limit := t.Curve.Spectrum(t.Delta)
		t.Remarkf("The outlier lies below the threshold in Δ",
			"The paper has an outlier “above the threshold”. That is in the signal's strength, and so for Δ below v². "+
				"For %s, v² = %.6g, and at Δ = %g the top eigenvalue tends to %.6g while the bulk ends at %.6g.", t.Prior, threshold, t.Delta, limit.Eigenvalue, 2*math.Sqrt(t.Delta))
	}
	return func(version spectralVersion) (checks.Comparisons, error) {
		return append(compareEigenpair(t, runs, version), compareWithEigenvector(t, runs, version.ampError), compareSpectralThreshold(t.Curve)), nil
	}, nil
}

// compareSpectralThreshold ties the reported Δ_spectral to the law that was measured: its cosine must vanish just there.
// Decoys are not put to it, so that only measurements reject them.
func compareSpectralThreshold(c *replica.Curve) evidence.Comparison {
	comparison := evidence.Comparison{Name: "predicted squared cosine beside Δ_spectral", Relation: evidence.Equal, Axis: "Δ", Origin: "the thresholds' accuracy, 1e-10 relative"}
	for _, shortfall := range []float64{closestApproach, 0} {
		delta := c.Thresholds.Spectral * (1 - shortfall)
		comparison.Add(delta, c.Spectrum(delta).CosineSquared, shortfall, replica.ThresholdAccuracy)
	}
	return comparison
}

// compareEigenpair allows for the known finite-size laws. With θ = v/√Δ, the transition is smeared over
// |θ − 1| ≈ n^−⅓. At a distance of w such widths the squared cosine is off by n^−⅓/w², and an outlier by √Δ n^−⅔/w.
// The edge of the bulk is off by the mean of the Tracy–Widom law, 1.21 √Δ n^−⅔. Each allowance is twice its law.
func compareEigenpair(t *checks.Trial, runs []eigenRun, version spectralVersion) checks.Comparisons {
	const origin = "the standard error over runs, plus twice the leading finite-size term and the error of Lanczos"
	v, root, width := t.P0.V, math.Sqrt(t.Delta), 1/math.Cbrt(float64(t.N))
	values, cosines := make([]float64, len(runs)), make([]float64, len(runs))
	var valueBias, cosineBias float64
	for i, run := range runs {
		// Scaling W by v/(‖s‖²/n) gives the signal the norm that the prediction assumes.
		scale := run.SignalPower / v
		spectrum := version.spectrum(t.Curve.Channel, t.Delta/scale/scale)
		values[i], cosines[i] = scale*spectrum.Eigenvalue, spectrum.CosineSquared
		distance := (run.SignalPower/root - 1) / width
		// The float32 products add 1e-6, and the unconverged part of the vector 1e-4.
		valueBias += 2*1.21*root*width*width/max(1, distance) + run.residual + 1e-6*run.value
		cosineBias += 2*width/max(1, distance*distance) + 1e-4
	}
	value := evidence.Comparison{Name: "top eigenvalue of W/√n", Relation: evidence.Equal, Origin: origin, Resolution: evidence.Number(max(v, root) / 3)}
	cosine := evidence.Comparison{Name: "squared cosine with the signal", Relation: evidence.Equal, Origin: origin, Resolution: 0.4, Key: true}
	sampling.AddPaired(&value, 0, sampling.Column(runs, func(r eigenRun) float64 { return r.value }), values, func(float64) float64 { return valueBias / float64(len(runs)) })
	sampling.AddPaired(&cosine, 0, sampling.Column(runs, func(r eigenRun) float64 { return r.cosineSquared }), cosines, func(float64) float64 { return cosineBias / float64(len(runs)) })
	return checks.Comparisons{value, cosine}
}

// compareWithEigenvector sets AMP's matrix error against (‖s‖²/n)² (1 − cos⁴), the least that any multiple of u uᵀ has.
// That multiple is chosen knowing the signal, which gains the square of the cosine's fluctuation where the two are
// otherwise equal, as they are for a Gaussian prior.
func compareWithEigenvector(t *checks.Trial, runs []eigenRun, relation evidence.Relation) evidence.Comparison {
	comparison := evidence.Comparison{
		Name: "AMP's matrix error against the eigenvector's", Relation: relation,
		Origin: "the standard error of the difference over runs, plus twice its spread, which bounds its mean where it is a sum of a few squares, and 1e-9 v² for rounding",
	}
	sampling.AddPaired(&comparison, 0, sampling.Column(runs, func(r eigenRun) float64 { return r.MatrixMSE }),
		sampling.Column(runs, func(r eigenRun) float64 { return r.SignalPower * r.SignalPower * (1 - r.cosineSquared*r.cosineSquared) }),
		func(spread float64) float64 { return 2*spread + 1e-9*t.P0.V*t.P0.V })
	return comparison
}
