package paper

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// couplingVersion is the ring whose potential is minimised, and the ring that is observed.
type couplingVersion struct{ predicted, observed ringVersion }

// measuredBlocks make the shortest ring on which w = 1 leaves some blocks unconnected.
const measuredBlocks = 4

func coupledInformation() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "coupled-information", Source: "Theorem 9",
			Title: "Coupling leaves the information unchanged",
			Statement: "Without a seed, coupling leaves the information unchanged: the coupled potential has the same minimum, " +
				"and the measured difference in information shrinks as the blocks grow.",
			Formula: `\lim_{n \to \infty} \frac{I_{w,L}(S; W)}{n (L + 1)} = \lim_{n \to \infty} \frac{I(S; W)}{n}`,
			Method: "The coupled potential is followed down coupled state evolution from flat, split and random profiles, and its gradient must be that recursion's step. " +
				"The information of four blocks of n variables is summed exactly. By interpolation it lies, up to a known term of order 1/n, " +
				"between that of one block alone and that of the uncoupled model on all 4n variables, and both of those have the same limit. " +
				"Its distance from the second must also fall with n.",
			Assumptions: []string{"A1"},
		},
		Uses:  checks.Delta | checks.N | checks.Runs | checks.Coupling,
		Fixed: []evidence.Setting{{Prior: "bernoulli:0.3", Delta: 0.1}, {Prior: "rademacher", Delta: 1.5}, {Prior: communityPrior, Delta: 1.2}},
		Plan: func(c *replica.Curve) []evidence.Setting {
			return []evidence.Setting{{Delta: sampling.GibbsCases(c)[0].Delta}, {Delta: sampling.HeavyNoise(c)}}
		},
		Check: checks.Against(couplingVersion{paperRing, paperRing}, []checks.Decoy[couplingVersion]{
			{Name: "rows that sum to 1.25", Version: couplingVersion{scaledWeights(1.25), scaledWeights(1.25)}},
			{Name: "Λ for √Λ in the observations", Gross: true, Version: couplingVersion{paperRing, squaredWeights}},
		}, checkCoupledInformation),
	}
}

func checkCoupledInformation(ctx context.Context, t *checks.Trial) (checks.Compare[couplingVersion], error) {
	solution, err := solve(t)
	if err != nil {
		return nil, err
	}
	long, err := ringOf(t, 2, 7)
	if err != nil {
		return nil, err
	}
	measure, err := prepareRingSums(ctx, t)
	if _, unconverged := errors.AsType[*errs.ConvergenceError](err); unconverged { // the potential can still contradict the claim
		t.Undecided = err.Error()
	} else if err != nil {
		return nil, err
	}
	return func(version couplingVersion) (checks.Comparisons, error) {
		comparisons, err := minimiseRingPotential(ctx, t, version.predicted(withoutSeed(long)), solution.Best)
		if err != nil || measure == nil {
			return comparisons, err
		}
		measured, err := measure(version.observed)
		return append(comparisons, measured...), err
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
	tolerance := 2*replica.Accuracy*least + 0x1p-50*float64(r.Blocks())*(least+v*t.P0.Variance/t.Delta)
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

// prepareRingSums measures the uncoupled models, and returns the function that sets a ring against them.
func prepareRingSums(ctx context.Context, t *checks.Trial) (checks.Compare[ringVersion], error) {
	if !t.P0.Discrete {
		t.Notef("Only the potential is checked: exact sums need a discrete prior.")
		return func(ringVersion) (checks.Comparisons, error) { return nil, nil }, nil
	}
	largest, err := planRingSums(t)
	if err != nil {
		return nil, err
	}
	short, err := ring.New(1, measuredBlocks-1)
	if err != nil {
		return nil, err
	}
	sizes := slices.Compact([]int{1, (largest + 1) / 2, largest})
	information := func(m posterior.Model, size int) ([]float64, error) {
		// Smaller systems are noisier and cheaper, in about the same measure.
		return m.Information(ctx, t.Runs*(largest/size), t.Stream("sums").At(m.N).At(size))
	}
	alone, whole := make([][]float64, len(sizes)), make([][]float64, len(sizes))
	for k, size := range sizes {
		if whole[k], err = information(sampling.GaussianModel(t, measuredBlocks*size), size); err != nil {
			return nil, err
		}
		if alone[k], err = information(sampling.GaussianModel(t, size), size); err != nil {
			return nil, err
		}
	}
	return func(version ringVersion) (checks.Comparisons, error) {
		r, onRing := version(short), make([][]float64, len(sizes))
		for k, size := range sizes {
			m := sampling.GaussianModel(t, measuredBlocks*size)
			m.Strength = func(i, j int) float64 { return r.Weight(i/size, j/size) / float64(size) }
			var err error
			if onRing[k], err = information(m, size); err != nil {
				return nil, err
			}
		}
		return compareRingSums(t, sizes, alone, onRing, whole), nil
	}, nil
}

// planRingSums returns the size of the largest blocks, which is the trial's n.
func planRingSums(t *checks.Trial) (int, error) {
	const bits = 16
	if n := posterior.LargestN(t.P0, checks.ByEffort[float64](t.Effort, bits, bits, 20)) / measuredBlocks; t.N == 0 && n > 1 {
		t.N = n // no command can ask for blocks of 1, which are left to be found again
	}
	block := max(1, t.N)
	m := sampling.GaussianModel(t, measuredBlocks*min(block, math.MaxInt/measuredBlocks))
	if err := m.Check(); err != nil {
		return 0, err
	}
	if t.Runs == 0 {
		runs := checks.ByEffort(t.Effort, 400.0, 1200, 36_000) * min(1, sampling.ExactWork(2, bits)/sampling.ExactWork(len(t.P0.Components), float64(m.N)))
		if err := sampling.ChooseExactRuns(t, runs); err != nil {
			return 0, err
		}
	}
	return block, sampling.CheckAtomsAreSeen(t, m.N)
}

// varianceOfSquare returns E S⁴ − v² from central moments, since for a prior far from 0 that difference loses every digit.
func varianceOfSquare(p *prior.Prior) float64 {
	return max(0, 4*p.Mean*(p.Mean*p.Variance+p.CentralMoment(3))+p.CentralMoment(4)-p.Variance*p.Variance)
}

// compareRingSums checks what interpolation in Λ gives at every block size n, with ε = (E S⁴ − v²)/(2Δn):
//
//	I_alone − (1 − Λ₀)ε ≤ I_ring ≤ I_whole + (Λ₀ − ¼)ε.
//
// Each step adds a positive semi-definite matrix with zero row sums to Λ, which lowers I but for the diagonal of W.
func compareRingSums(t *checks.Trial, sizes []int, alone, onRing, whole [][]float64) checks.Comparisons {
	const ownWeight = 0.5 // Λ₀ at w = 1
	const origin = "the standard error between instances, and 12/runs of I/n for events that no run showed"
	upper := evidence.Comparison{Name: "I/n on the ring, less that of the uncoupled model", Relation: evidence.AtMost, Axis: "block size", Origin: origin}
	lower := evidence.Comparison{Name: "I/n on the ring, less that of one block alone", Relation: evidence.AtLeast, Axis: "block size", Origin: origin}
	differences, levels := make([]evidence.Estimate, len(sizes)), make([]float64, len(sizes))
	for k, size := range sizes {
		differences[k] = evidence.MeanOf(floats.SubTo(make([]float64, len(whole[k])), onRing[k], whole[k]))
		levels[k] = math.Abs(evidence.MeanOf(whole[k]).Value)
		diagonal := varianceOfSquare(t.P0) / (2 * t.Delta * float64(size))
		allowance := sampling.UnseenEvents(t.Runs, levels[k])
		upper.AddEstimate(float64(size), differences[k], (ownWeight-1.0/measuredBlocks)*diagonal, allowance)
		lower.AddEstimate(float64(size), sampling.Combine([]float64{1, -1}, evidence.MeanOf(onRing[k]), evidence.MeanOf(alone[k])), -(1-ownWeight)*diagonal, allowance)
	}
	// The difference is of order 1/n once no single pair gives its product away, and unless its two causes,
	// the diagonal and the missing pairs, happen to cancel. It must then fall at least as n^−¼.
	last, sharpest := len(sizes)-1, math.Pow(posterior.ProductRange(t.P0), 2)*ownWeight/t.Delta
	if last == 0 || sharpest > 5 || math.Abs(differences[0].Value) < 0.1*levels[0] {
		t.Notef("The fall of the difference with n is not compared: that needs two block sizes, a Δ at which no pair gives its product away, and a clear difference at n = 1.")
		return checks.Comparisons{upper, lower}
	}
	shrinking := evidence.Comparison{
		Name: "size of that difference, less n^−¼ times its size at n = 1", Relation: evidence.AtMost, Axis: "block size", Origin: origin,
	}
	weights := []float64{math.Copysign(1, differences[last].Value), -math.Copysign(math.Pow(float64(sizes[last]), -0.25), differences[0].Value)}
	shrinking.AddEstimate(float64(sizes[last]), sampling.Combine(weights, differences[last], differences[0]), 0, sampling.UnseenEvents(t.Runs, levels[0]))
	return checks.Comparisons{upper, lower, shrinking}
}
