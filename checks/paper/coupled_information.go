package paper

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// measuredBlocks make the shortest ring on which w = 1 leaves some blocks unconnected.
const measuredBlocks = 4

func coupledInformation() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "coupled-information", Source: "Theorem 9",
			Title:     "Coupling leaves the information unchanged",
			Statement: "Without a seed, the coupled model has the information of the uncoupled one, and the coupled potential has the same minimum.",
			Formula:   `\lim_{n \to \infty} \frac{I_{w,L}(S; W)}{n (L + 1)} = \lim_{n \to \infty} \frac{I(S; W)}{n}`,
			Method: "The information of a ring of four large blocks is integrated from the error of coupled AMP, from the signal and from the prior, and the lesser counts. " +
				"The coupled potential is followed down coupled state evolution from flat, split and random profiles, and its gradient must be that recursion's step.",
			Assumptions: []string{"A1"},
		},
		Uses:  checks.Delta | checks.N | checks.Runs | checks.Coupling,
		Fixed: []evidence.Setting{{Prior: "bernoulli:0.3", Delta: 0.1}, {Prior: communityPrior, Delta: 1.2}},
		Plan:  func(c *replica.Curve) []evidence.Setting { return onEitherSide(c)[:1] },
		Models: map[spike.Kind]checks.InModel{
			spike.Rectangular: {Priors: rectangularInformationPriors}, spike.Tensor: {Priors: tensorInformationPriors},
		},
		Check: checks.Against(paperRing, []checks.Decoy[ringVersion]{
			{Name: "rows that sum to 1.25", Version: scaledWeights(1.25)},
			{Name: "Λ for √Λ in the observations", Gross: true, Version: squaredWeights},
		}, checkCoupledInformation),
	}
}

func checkCoupledInformation(ctx context.Context, t *checks.Trial) (checks.Compare[ringVersion], error) {
	planDelta(t, onEitherSide)
	solution, err := t.Curve.Solve(t.Delta)
	if err != nil {
		return nil, err
	}
	long, err := ringOf(t, 2, 7)
	if err != nil {
		return nil, err
	}
	measured, err := measureRing(ctx, t, solution.Best.Potential)
	if _, unconverged := errors.AsType[*errs.ConvergenceError](err); unconverged { // the potential can still contradict the claim
		t.Undecided = err.Error()
	} else if err != nil {
		return nil, err
	}
	return func(version ringVersion) (checks.Comparisons, error) {
		comparisons, err := minimiseRingPotential(ctx, t, version(withoutSeed(long)), solution.Best)
		if err != nil || measured == nil {
			return comparisons, err
		}
		information, err := measured(version)
		return append(comparisons, information...), err
	}, nil
}

// measureRing integrates on a short ring, and returns the function that sets the result against a version of it.
func measureRing(ctx context.Context, t *checks.Trial, scale float64) (checks.Compare[ringVersion], error) {
	const name = "the measured information of a ring"
	if t.Curve.Model.Kind != spike.Wigner {
		t.LeaveOut(name, "Coupled AMP runs only in the paper's model.")
		return nil, nil
	}
	if information.BetweenJumps(t.Curve, t.Delta) {
		t.LeaveOut(name, "Δ lies between two jumps, on a branch that neither start reaches.")
		return nil, nil
	}
	short, err := ring.New(1, measuredBlocks-1)
	if err != nil {
		return nil, err
	}
	spending := information.Spending{Work: checks.ByEffort(t.Effort, 0.1e9, 0.5e9, 10e9), Runs: checks.ByEffort(t.Effort, 24, 32, 64)}
	branches, err := information.MeasureRingBranches(ctx, t, withoutSeed(short), t.Delta, spending)
	if err != nil {
		return nil, err
	}
	lesser := branches.Lesser()
	if err := lesser.CheckSize(t); err != nil {
		return nil, err
	}
	return func(version ringVersion) (checks.Comparisons, error) {
		// Rows that sum to r give each entry the signal-to-noise ratio of the uncoupled model at Δ/r.
		rowSum := version(short).Average(slices.Repeat([]float64{1}, measuredBlocks), 0)
		solution, err := t.Curve.Solve(t.Delta / rowSum)
		comparison := evidence.Comparison{
			Name: "I/n on the ring, against the uncoupled minimum", Relation: evidence.Equal, Axis: "Δ", Key: true,
			Origin:     information.IntegralOrigin + ", and the way that state evolution has left to go where AMP is stopped",
			Resolution: evidence.Number(checks.ByEffort(t.Effort, 0.3, 0.1, 0.05) * scale),
		}
		comparison.AddEstimate(t.Delta, lesser.Estimate, solution.Best.Potential, lesser.Allowance)
		return checks.Comparisons{comparison}, err
	}, nil
}

// minimiseRingPotential descends from several profiles. None may pass below the uncoupled minimum, and the
// flat profile at the uncoupled minimiser must stay there.
func minimiseRingPotential(ctx context.Context, t *checks.Trial, r ring.Ring, best replica.Stationary) (checks.Comparisons, error) {
	v, least, rng := t.P0.V, best.Potential, t.Stream("profiles").Rand()
	starts := []func(mu int) float64{
		func(int) float64 { return best.Overlap },
		func(int) float64 { return v },
		func(int) float64 { return 0 },
		func(mu int) float64 { return v * float64(2*mu/r.Blocks()) },
		func(mu int) float64 { return v * float64(mu%2) },
		func(int) float64 { return v * rng.Float64() },
	}
	const origin = "the accuracy of two potentials, 1e-12 relative each, and rounding in the sum over blocks"
	bounded := evidence.Comparison{Name: "least coupled potential along a descent", Relation: evidence.AtLeast, Axis: "start", Origin: origin}
	attained := evidence.Comparison{Name: "least coupled potential of all", Relation: evidence.Equal, Origin: origin}
	// The potential takes E, and recovers γ from v − E, which loses a rounding of v.
	tolerance := 2*replica.Accuracy*least + 0x1p-50*float64(r.Blocks())*(least+t.P0.Variance*t.Curve.Gain(v, t.Delta).SNR)
	for k, start := range starts {
		state, lowest := coupled.NewState(t.Curve.Channel, r, t.Delta, start), math.Inf(1)
		for range checks.ByEffort(t.Effort, 4, 8, 100) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			state.Step()
			lowest = min(lowest, coupled.Potential(t.Curve.Channel, r, state.Errors(), t.Delta))
		}
		bounded.Add(float64(k+1), lowest, least, tolerance)
	}
	attained.Add(0, slices.Min(bounded.Measured), least, tolerance)
	if t.Curve.Model.Kind != spike.Wigner {
		attained.Key = true
		return checks.Comparisons{bounded, attained}, nil
	}
	return checks.Comparisons{bounded, attained, ringPotentialSlope(t, r)}, nil
}

// ringPotentialSlope checks that this is the potential of coupled state evolution: along a jagged
// profile E, its gradient must be Λ·(E − T(E))/(2Δ(L + 1)).
func ringPotentialSlope(t *checks.Trial, r ring.Ring) evidence.Comparison {
	shape := make([]float64, r.Blocks())
	for mu := range shape {
		shape[mu] = t.P0.Variance * float64(1+mu*mu%5) / 10
	}
	potential := func(scale float64) float64 {
		return coupled.Potential(t.Curve.Channel, r, floats.ScaleTo(make([]float64, len(shape)), scale, shape), t.Delta)
	}
	area, areaError := integrateShort(func(scale float64) (slope float64) {
		for mu, e := range shape {
			around := r.Average(shape, mu)
			slope += around * (scale*e - t.Curve.Step(scale*around, t.Delta)) / (2 * t.Delta * float64(len(shape)))
		}
		return slope
	}, 1, 1.05)
	comparison := evidence.Comparison{
		Name: "rise of the coupled potential against the integral of its gradient", Relation: evidence.Equal,
		Origin: potentialAccuracy + ", plus the difference between Gauss rules of 4 and 7 nodes",
	}
	before, after := potential(1), potential(1.05)
	comparison.Add(0, after-before, area, 2*potentialError(t.Curve, max(before, after), t.Delta)+areaError)
	return comparison
}
