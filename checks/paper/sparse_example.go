package paper

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type sparseVersion struct {
	critical  float64 // the hard phase exists below this ρ
	ampFactor float64 // Δ_AMP/ρ² as ρ → 0
	rsDivisor float64 // ρ/(Δ_RS·ln(1/ρ)) as ρ → 0
}

const sparseCritical = 0.0413915652

func sparseExample() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "sparse-example", Source: "Section 3, the spiked Wigner model",
			Title: "The sparse example",
			Statement: "A Bernoulli prior has a hard phase exactly for ρ < 0.0413915652, and AMP beats the prior mean at every Δ. " +
				"As ρ → 0, Δ_AMP ~ e·ρ² and, slowly, Δ_RS ~ ρ/(4 ln(1/ρ)).",
			Formula: `\Delta_{\mathrm{AMP}} \sim e\rho^2, \qquad \Delta_{\mathrm{RS}} \sim \frac{\rho}{4\ln(1/\rho)}`,
			Method: "The tricritical density is found by bisection, and the hard phase is sought by brute force on both sides of it. " +
				"AMP's fixed point is compared with what a linear estimator would gain, far above Δ_spectral. The two laws are followed down to ρ = 1e-48.",
			Assumptions: []string{"A1"},
		},
		Fixed:  onPriors(sparsePrior),
		Domain: checks.Domain{Family: "bernoulli"},
		Check: checks.Against(sparseVersion{sparseCritical, math.E, 4}, []checks.Decoy[sparseVersion]{
			{Name: "a hard phase up to ρ = 0.05", Version: sparseVersion{0.05, math.E, 4}},
			{Name: "a hard phase only up to ρ = 0.041", Version: sparseVersion{0.041, math.E, 4}},
			{Name: "Δ_AMP ~ ρ², the spectral threshold", Version: sparseVersion{sparseCritical, 1, 4}},
			{Name: "Δ_RS ~ ρ/(2 ln(1/ρ))", Gross: true, Version: sparseVersion{sparseCritical, math.E, 2}},
		}, checkSparseExample),
	}
}

func checkSparseExample(ctx context.Context, t *checks.Trial) (checks.Compare[sparseVersion], error) {
	parts := t.P0.Components
	if !t.P0.Discrete || len(parts) != 2 || parts[0].Mean != 0 || parts[1].Mean != 1 {
		return nil, checks.NotApplicable("the prior is not bernoulli:ρ")
	}
	family, err := newExample("bernoulli")
	if err != nil {
		return nil, err
	}
	rho := parts[1].Mass
	var rhos, smallRhos []float64
	if math.Abs(rho/sparseCritical-1) > 1e-6 { // nearer, the loop is too shallow for brute force
		rhos = append(rhos, rho)
	}
	if rho < 1e-3 {
		smallRhos = append(smallRhos, rho)
	}
	if t.Effort != checks.Quick {
		rhos = append(rhos, 0.0412, sparseCritical*(1-1e-6), sparseCritical*(1+1e-6), 0.045)
		smallRhos = append(smallRhos, 1e-3, 1e-6, 1e-12, 1e-24, 1e-48)
	}
	hard, err := family.hardPhases(ctx, rhos...)
	if err != nil {
		return nil, err
	}
	small, err := replica.FamilyThresholds(ctx, family.family, smallRhos)
	if err != nil {
		return nil, err
	}
	located, err := family.tricritical(ctx, t, floats.LogSpan(make([]float64, 60), 0.002, 0.06), true)
	if err != nil {
		return nil, err
	}
	beats, err := beatsPriorMean(t.Curve)
	if err == nil && t.Effort != checks.Quick {
		err = remarkOnRounding(ctx, t, family, located)
	}
	return func(version sparseVersion) (checks.Comparisons, error) {
		return append(smallDensityLaws(smallRhos, small, version), beats, hard.against(version.critical),
			compareTricritical(located, version.critical, 5e-11, "half a unit in the last digit stated")), nil
	}, err
}

// beatsPriorMean uses that AMP's γ is at least ρ²/Δ, where a linear estimator already gains γ·Var²/(1 + γ·Var).
func beatsPriorMean(c *replica.Curve) (evidence.Comparison, error) {
	comparison := evidence.Comparison{Name: "AMP's gain over the prior mean against a positive lower bound", Relation: evidence.AtLeast, Axis: "Δ", Origin: "the solver's accuracy, 1e-10 of the overlap"}
	floor, variance := c.Prior.Mean*c.Prior.Mean, c.Prior.Variance
	for _, factor := range []float64{0.5, 2, 10, 1e3, 1e5} {
		delta := factor * c.Thresholds.Spectral
		s, err := c.Solve(delta)
		if err != nil {
			return comparison, err
		}
		comparison.Add(delta, s.AMP.Overlap-floor, variance/(1+delta/(floor*variance)), replica.ThresholdAccuracy*s.AMP.Overlap)
	}
	return comparison, nil
}

func smallDensityLaws(rhos []float64, thresholds []replica.Thresholds, version sparseVersion) checks.Comparisons {
	// Near γ = 1, m = ρ²e^γ·(1 − ρ(e^2γ − 1) + …). At Δ_RS, H(P₀) ≈ ρ·(ln(1/ρ) + 1) balances ρ²/(4Δ).
	amp := evidence.Comparison{Name: "Δ_AMP over its small-ρ law", Relation: evidence.Equal, Axis: "ρ", Origin: "e²ρ, which bounds the next term, plus the thresholds' accuracy"}
	rs := evidence.Comparison{Name: "Δ_RS over its small-ρ law", Relation: evidence.Equal, Axis: "ρ", Origin: "the next term, 1/ln(1/ρ)"}
	for i, rho := range rhos {
		amp.Add(rho, thresholds[i].AMP/(version.ampFactor*rho*rho), 1, math.E*math.E*rho+replica.ThresholdAccuracy)
		rs.Add(rho, thresholds[i].RS*version.rsDivisor*math.Log(1/rho)/rho, 1, 1/math.Log(1/rho))
	}
	return checks.Comparisons{amp, rs}
}

func remarkOnRounding(ctx context.Context, t *checks.Trial, family example, critical float64) error {
	const rho = 0.0412
	curve, err := family.member(ctx, rho)
	if err == nil {
		t.Remarkf("The bound ρ > 0.041 is rounded down",
			"The paper has AMP optimal at every Δ for ρ > 0.041. The hard phase closes only at ρ = %.10f: at ρ = %g it still runs from Δ_AMP = %.8g to Δ_RS = %.8g.",
			critical, rho, curve.Thresholds.AMP, curve.Thresholds.RS)
	}
	return err
}
