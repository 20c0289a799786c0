package paper

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// errorFormula predicts the vector and the matrix MMSE.
type errorFormula func(*replica.Curve, replica.Solution) (vector, matrix float64)

func mmseFormula() *checks.Claim {
	at := func(c *replica.Curve, e float64) (vector, matrix float64) { return e, c.MatrixError(e) }
	return &checks.Claim{
		About: evidence.About{
			ID: "mmse-formula", Source: "Corollary 7",
			Title: "The formula for the least error",
			Statement: "With E the potential's minimiser, the matrix MMSE tends to E(2v − E), which is 4 d(min i_RS)/d(1/Δ). " +
				"The vector MMSE tends to E outside [Δ_AMP, Δ_RS], and by conjecture inside.",
			Formula: `\mathrm{Mmmse} \to v^2 - (v - E)^2 = 4 \frac{d \min i_{\mathrm{RS}}}{d \Delta^{-1}}, \qquad \mathrm{Vmmse} \to E`,
			Method: "Both errors are measured on Gibbs samples of the posterior, each aligned in sign with the signal. " +
				"The derivative of the least potential is taken by finite differences.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs,
		Fixed: []evidence.Setting{
			{Prior: communityPrior, Delta: 1.2}, {Prior: "gaussian", Delta: 0.3}, {Prior: "bernoulli:0.3", Delta: 0.2},
		},
		Plan: sampling.GibbsCases,
		Check: checks.Against(errorFormula(func(c *replica.Curve, s replica.Solution) (vector, matrix float64) { return at(c, s.Best.MMSE) }),
			[]checks.Decoy[errorFormula]{
				{Name: "AMP's fixed point", Version: func(c *replica.Curve, s replica.Solution) (vector, matrix float64) { return at(c, s.AMP.MMSE) }},
				{Name: "one step of SE from E = 0, as if all other entries were known", Version: func(c *replica.Curve, s replica.Solution) (vector, matrix float64) {
					return at(c, c.Step(0, s.Delta))
				}},
				{Name: "2E, the error of a single sample, for the vector MMSE", Gross: true, Version: func(c *replica.Curve, s replica.Solution) (vector, matrix float64) {
					return 2 * s.Best.MMSE, c.MatrixError(s.Best.MMSE)
				}},
			}, checkMMSEFormula),
	}
}

func checkMMSEFormula(ctx context.Context, t *checks.Trial) (checks.Compare[errorFormula], error) {
	plan, err := sampling.PlanSampling(t, func(sampling.GibbsPlan) float64 { return 80 })
	if err != nil {
		return nil, err
	}
	runs := max(24, 20_000/t.N/(1+len(t.P0.Components)/16))
	t.Runs = cmp.Or(t.Runs, checks.ByEffort(t.Effort, 12, runs, 4*runs))
	vector, matrix, err := plan.Errors(ctx, t.Runs, t.Stream("chains"))
	if err != nil {
		return nil, err
	}
	if plan.Solution.Phase == replica.Hard {
		t.Notef("This Δ lies between Δ_AMP and Δ_RS, where the formula for the vector MMSE is a conjecture.")
	}
	slope, slopeError, err := informationSlope(t.Curve, t.Delta)
	if math.IsNaN(slope) {
		t.Notef("The derivative of min i_RS is not compared, since Δ is at a threshold.")
	}
	vectorBias, matrixBias := errorsFiniteSize(plan, t.Runs)
	return func(formula errorFormula) (checks.Comparisons, error) {
		// Agreement counts if it holds within a fifth of the error with no data at all.
		resolution := checks.ByEffort(t.Effort, 0.5, 0.2, 0.125)
		const origin = "the standard error between runs, a finite-size term, and the chains' remaining drift"
		comparisons := checks.Comparisons{
			{Name: "vector MMSE", Relation: evidence.Equal, Axis: "n", Key: true, Origin: origin, Resolution: evidence.Number(resolution * t.P0.Variance)},
			{
				Name: "matrix MMSE", Relation: evidence.Equal, Axis: "n", Origin: origin,
				Resolution: evidence.Number(resolution * 2 * t.P0.V * t.P0.Variance),
			},
			{Name: "4 d(min i_RS)/d(1/Δ)", Relation: evidence.Equal, Axis: "Δ", Origin: "the change on halving the step, and the potential's accuracy"},
		}
		predictedVector, predictedMatrix := formula(t.Curve, plan.Solution)
		comparisons[0].AddEstimate(float64(t.N), evidence.MeanOf(vector.Runs), predictedVector, vectorBias+vector.Drift)
		comparisons[1].AddEstimate(float64(t.N), evidence.MeanOf(matrix.Runs), predictedMatrix, matrixBias+matrix.Drift)
		if !math.IsNaN(slope) {
			comparisons[2].Add(t.Delta, 4*slope, predictedMatrix, 4*slopeError)
		}
		return comparisons, nil
	}, err
}

// errorsFiniteSize bounds the bias of the sampled errors at finite n.
//
// A share 1/n_eff of the observations is untypical. That moves E, and γ, on which E depends through m′;
// feedback amplifies both the shift and the fluctuations by 1/(1 − T′). The constant is twice the leading
// order. Errors so rare that no run shows one are allowed for too. Aligning the signs turns an overlap
// that only fluctuates about zero, by σ = v/√(n(1 − T′)), into one of that size.
func errorsFiniteSize(p sampling.GibbsPlan, runs int) (vector, matrix float64) {
	best, v := p.Solution.Best, p.Prior.V
	shift := 2*(best.MMSE+best.SNR*best.Slope)/(p.EffectiveSize()*p.Stiffness()*p.Stiffness()) +
		sampling.UnseenEvents(runs, p.Prior.Variance/p.EffectiveSize())
	sigma := v / math.Sqrt(float64(p.N)*p.Stiffness())
	clearance := best.Overlap / sigma
	return shift + sigma*math.Exp(-clearance*clearance/2), 2 * v * shift
}

// informationSlope returns d(min i_RS)/d(1/Δ) and a bound on its error, or NaN at a transition. The error of
// a central difference falls fourfold when its step is halved, so the change bounds what is left.
func informationSlope(c *replica.Curve, delta float64) (slope, bound float64, err error) {
	step := 1e-4
	for _, edge := range c.Edges() {
		step = min(step, math.Abs(edge/delta-1)/16)
	}
	if step < closestApproach {
		return math.NaN(), 0, nil
	}
	var least [4]float64
	for k, offset := range [...]float64{-2, -1, 1, 2} {
		s, err := c.Solve(delta / (1 + offset*step))
		if err != nil {
			return 0, 0, err
		}
		least[k] = s.Best.Potential
	}
	slope, coarse := (least[2]-least[1])*delta/(2*step), (least[3]-least[0])*delta/(4*step)
	return slope, math.Abs(slope-coarse) + 2*replica.Accuracy*least[3]*delta/step, nil
}
