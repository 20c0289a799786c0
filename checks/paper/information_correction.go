package paper

import (
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// correctionFormula predicts κ from its terms.
type correctionFormula func(replica.Correction) float64

func informationCorrection() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "information-correction", Source: "Beyond the paper: Gaussian fluctuations about the minimiser of Theorem 4",
			Title:     "The next term of the information is κ",
			Statement: "For independent entries and a unique minimiser, the information exceeds n times the least potential by a constant κ, which solve gives.",
			Formula: `I(S; W) = n \min i_{\mathrm{RS}} + \kappa + o(1), \qquad \kappa = \frac{2\, \mathbb{E} S^4 - v^2 - a_0 - q^2}{4\Delta} ` +
				`- \frac{\ln(1 - \mu_1) - 2 \ln(1 - \mu_2)}{4} - \frac{4 a_1 - 3 a_2}{4 \Delta (1 - \mu_1)}`,
			Method: "Here q is the minimiser's overlap, and ⟨·⟩ the scalar posterior at γ = q/Δ: a₀ = E⟨x²⟩² − q², a₁ = E⟨x²⟩⟨x⟩² − q², a₂ = E⟨x⟩⁴ − q², " +
				"μ₁ = (a₀ − 2a₁ + a₂)/Δ and μ₂ = (a₀ − 3a₁ + 2a₂)/Δ. " +
				"I is summed exactly over every state at four sizes, and I − n·min i_RS is carried to n = ∞ along a line in 1/n. " +
				"The sums themselves must show that the expansion has set in. The prior must also put each atom in most signals, and be either " +
				"sign-symmetric or clearly not, unless the noise is heavy. For a sign-symmetric prior with q > 0, κ is less by ln 2.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs,
		Fixed: []evidence.Setting{
			{Prior: "bernoulli:0.5", Delta: 1, N: 12}, {Prior: "atoms:0=0.4,1=0.3,2=0.3", Delta: 40},
			{Prior: "rademacher", Delta: 4, N: 12}, {Prior: "rademacher", Delta: 0.06, N: 12},
		},
		Plan: func(c *replica.Curve) []evidence.Setting {
			return []evidence.Setting{{Delta: information.SeriesNoise(c)}}
		},
		Domain: checks.Domain{Noise: checks.PlannedNoise},
		Check: checks.Against(correctionFormula(func(c replica.Correction) float64 { return c.Kappa }), []checks.Decoy[correctionFormula]{
			{Name: "no correction", Gross: true, Version: func(replica.Correction) float64 { return 0 }},
			{Name: "no term from the diagonal", Version: func(c replica.Correction) float64 { return c.Kappa - c.Diagonal }},
			{Name: "no ln(1 − μ₁)", Version: func(c replica.Correction) float64 { return c.Kappa - c.LogMu1 }},
			{Name: "no ln(1 − μ₂)", Version: func(c replica.Correction) float64 { return c.Kappa - c.LogMu2 }},
			{Name: "no term in 1/(1 − μ₁)", Version: func(c replica.Correction) float64 { return c.Kappa - c.Shift }},
			{Name: "no ln 2 for the sign", Gross: true, Version: func(c replica.Correction) float64 { return c.Kappa - c.Sign }},
		}, checkInformationCorrection),
	}
}

func checkInformationCorrection(ctx context.Context, t *checks.Trial) (checks.Compare[correctionFormula], error) {
	if t.Delta == 0 {
		t.Delta = information.SeriesNoise(t.Curve)
	}
	bits := 12.0
	if t.Delta < information.SeriesNoise(t.Curve) && t.N == 0 { // the expansion sets in later
		bits = 16
	}
	if err := information.PlanExactSums(t, information.LeastExpandedN, bits, checks.ByEffort(t.Effort, 2000, 60_000, 400_000)); err != nil {
		return nil, err
	}
	solution, err := t.Curve.Solve(t.Delta)
	if err != nil {
		return nil, err
	}
	correction, exists := solution.Correction()
	if !exists {
		return nil, checks.NotApplicable("Δ is at a transition, where the information has no such constant")
	}
	sums, err := information.MeasureExpansion(ctx, t)
	if err != nil {
		return nil, err
	}
	limit := solution.Best.Potential
	kappa, allowance, err := sums.Constant(t, limit)
	t.Figures = append(t.Figures, correctionFigure(t, sums, limit, kappa, correction.Kappa))
	// The terms may cancel, so agreement is weighed against the largest of κ and those that cannot.
	scale := max(math.Abs(correction.Kappa), math.Abs(correction.LogMu1)+math.Abs(correction.LogMu2))
	return func(formula correctionFormula) (checks.Comparisons, error) {
		comparison := evidence.Comparison{
			Name: "I − n·min i_RS by exact sums, extrapolated", Relation: evidence.Equal, Axis: "1/n", Key: true, Origin: information.ExpansionOrigin,
			Resolution: evidence.Number(checks.ByEffort(t.Effort, 1, 0.5, 0.25) * scale),
		}
		comparison.AddEstimate(0, kappa, formula(correction), allowance)
		return checks.Comparisons{comparison}, nil
	}, err
}

func correctionFigure(t *checks.Trial, sums information.Expansion, limit float64, extrapolated evidence.Estimate, kappa float64) evidence.Figure {
	measured := evidence.Series{Name: "exact sums", Style: evidence.Points, Group: "sums"}
	for k, n := range sums.Sizes {
		sampling.AddMeasured(&measured, 1/float64(n), sums.Excess(k, limit))
	}
	carried := evidence.Series{Name: "carried to 1/n = 0", Style: evidence.Points}
	sampling.AddMeasured(&carried, 0, extrapolated)
	line := evidence.Series{
		Name: "line through the two largest sizes", Style: evidence.Dashed, Group: "sums",
		X: evidence.Numbers{0, measured.X[2]}, Y: evidence.Numbers{extrapolated.Value, measured.Y[2]},
	}
	predicted := evidence.Series{Name: "κ", Style: evidence.Line, X: evidence.Numbers{0, measured.X[0]}, Y: evidence.Numbers{kappa, kappa}}
	return evidence.Figure{
		Name: "correction-against-size", Title: fmt.Sprintf("The next term for %s at Δ = %v", t.Prior, t.Delta),
		Caption: "What the information exceeds n times the least potential by, at four sizes, and the constant that is predicted at 1/n = 0.",
		X:       evidence.Axis{Label: "1/n"}, Y: evidence.Axis{Label: "I − n·min i_RS (nats)"}, Series: []evidence.Series{measured, line, carried, predicted},
	}
}
