package sampling

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// IntegralOrigin describes the tolerance of an [Integral].
const IntegralOrigin = "the standard error over instances, the finite-size term as measured against smaller ones, " +
	"the effect of skewness on Student's law, and events too rare for any instance to hold"

// Integral is what a [Route] measured.
type Integral struct {
	// Estimate is carried to n = ∞ along a line in 1/n through two sizes, which moves it by FiniteSize. AMP's error is
	// biased by more than 1/n only within n^−½ of a threshold, so that is the order of an integral's bias.
	evidence.Estimate
	FiniteSize float64
	// AtSize is the mean at the larger size itself.
	AtSize float64
	// Allowance bounds the bias that is left, as against AMP at n = ∞. It counts the whole of FiniteSize once more.
	Allowance float64

	// Evolved is what state evolution gives for the same integral, within Quadrature. Resting is the same if AMP
	// were never stopped and the bound never widened.
	Evolved, Resting, Quadrature float64
	// Lag bounds what stopping AMP and widening the bound have added.
	Lag float64
	// Steps is the most that AMP took, and Nudge the precision of the side channel that started it, if any.
	Steps int
	Nudge float64
	// Partial holds the integral from the start of the path up to each Edge, at the larger size.
	Edges, Partial []float64
}

// Reach is how far the true value may lie from the estimate: about the tolerance that the runner will set.
func (i Integral) Reach() float64 { return i.Allowance + usualQuantile*i.StandardError }

// CheckSize returns a ConvergenceError if the finite-size term leads: it exceeds the noise, and is not negligible
// beside the scale, so that its order in n cannot be trusted.
func (i Integral) CheckSize(t *checks.Trial, scale float64) error {
	const negligible, growth = 0.002, 4
	if math.Abs(i.FiniteSize) > max(usualQuantile*i.StandardError, negligible*scale) {
		return errs.Convergence("the finite-size term leads, at %.2g nats: check this claim with --n %d --runs %d", i.FiniteSize, growth*t.N, t.Runs)
	}
	return nil
}

// Spending is the work that a case may spend on its integrals, in the unit of [Budget], and the runs to split it into.
type Spending struct {
	Work float64
	Runs int
}

// Integrate fills in the trial's n and runs, and measures each route. The noisiest takes all those runs, and the
// others fewer, by Neyman's rule.
func Integrate(ctx context.Context, t *checks.Trial, spending Spending, routes ...Route) ([]Integral, error) {
	if err := checkDigits(t.Curve, routes[0].delta); err != nil {
		return nil, err
	}
	sizes, err := chooseSizes(ctx, t, spending, routes)
	if err != nil {
		return nil, err
	}
	return integrateAt(ctx, routes, sizes, t.Stream("integral"))
}

func integrateAt(ctx context.Context, routes []Route, sizes Sizes, seed random.Seed) ([]Integral, error) {
	grids, shares, err := planRoutes(ctx, routes, sizes.Large)
	if err != nil {
		return nil, err
	}
	integrals := make([]Integral, len(routes))
	for k, route := range routes {
		if integrals[k], err = route.integrate(ctx, grids[k], sizes.Fewer(shares[k]), seed.At(k)); err != nil {
			return nil, err
		}
	}
	return integrals, nil
}

// checkDigits fails where rounding would swamp AMP's noise, or the spread of a prior far from zero.
func checkDigits(c *replica.Curve, delta float64) error {
	const leastNoise, leastSpread = 1e-12, 1e-8
	if least := leastNoise * c.NoiseScale(); delta < least {
		return errs.Convergence("at so small a Δ, rounding would swamp the noise in AMP's field: give a Δ above %.3g", 2*least)
	}
	if c.Prior.Variance < leastSpread*c.Prior.V {
		return errs.Convergence("the prior's mean is %.2g times its spread, which rounding would swamp: move it nearer to zero", math.Sqrt(c.Prior.V/c.Prior.Variance))
	}
	return nil
}

// modelRarity is [Rarity] for the rows and the columns together.
func modelRarity(c *replica.Curve) float64 {
	if columns := c.Model.Columns; columns != nil {
		return max(Rarity(c.Prior), Rarity(columns)/c.Model.Alpha)
	}
	return Rarity(c.Prior)
}

func leastSmallN(c *replica.Curve) float64 { return LeastEffectiveN * modelRarity(c) }

// SizesOf returns the two sizes that [Integrate] took for a trial, for another experiment on the same case.
func SizesOf(t *checks.Trial) Sizes { return withSmaller(t.Curve, Size{t.N, t.Runs}) }

func withSmaller(c *replica.Curve, size Size) Sizes {
	return Budget{LeastN: leastSmallN(c)}.sizes(size)
}

// Difference returns a − b for independent estimates, with the degrees of freedom of Welch and Satterthwaite.
func Difference(a, b evidence.Estimate) evidence.Estimate {
	difference := Combine([]float64{1, -1}, a, b)
	if difference.StandardError > 0 {
		shareA, shareB := math.Pow(a.StandardError/difference.StandardError, 2), math.Pow(b.StandardError/difference.StandardError, 2)
		difference.DegreesOfFreedom = 1 / (shareA*shareA/a.DegreesOfFreedom + shareB*shareB/b.DegreesOfFreedom)
	}
	return difference
}

// chooseSizes prices the routes at a size that is about right, since their steps hardly depend on it.
func chooseSizes(ctx context.Context, t *checks.Trial, spending Spending, routes []Route) (Sizes, error) {
	const usualWork = 200 // for each variable
	leastN := leastSmallN(t.Curve)
	guess := Size{int(min(math.MaxInt32, max(leastRatio*leastN, spending.Work/usualWork/float64(spending.Runs)))), spending.Runs}
	grids, shares, err := planRoutes(ctx, routes, guess)
	if err != nil {
		return Sizes{}, err
	}
	var work, bytes float64
	for k, route := range routes {
		work += shares[k] * route.meanWork(grids[k]) * (1 + 1.0/ampleRatio)
		bytes = max(bytes, route.system.bytes(grids[k].longest()))
	}
	return Budget{
		Work: spending.Work, Runs: spending.Runs, LeastN: leastN, Easier: "take a prior that is less sparse",
		Cost: func(n float64) float64 { return work * n }, Bytes: func(n float64) float64 { return bytes * n },
	}.Choose(t)
}

// planRoutes returns each route's grid, and its share of the runs: its spread over the square root of its work.
func planRoutes(ctx context.Context, routes []Route, size Size) (grids []grid, shares []float64, err error) {
	for _, route := range routes {
		p, err := route.lay(ctx, size)
		if err != nil {
			return nil, nil, err
		}
		g := newGrid(p, route.system, size, modelRarity(route.curve))
		grids, shares = append(grids, g), append(shares, g.sum(g.spread)/math.Sqrt(route.meanWork(g)))
	}
	const leastShare = 0.5 // fewer runs would raise Student's quantile by more than they save
	largest := max(slices.Max(shares), math.SmallestNonzeroFloat64)
	return grids, Column(shares, func(share float64) float64 { return max(leastShare, share/largest) }), ctx.Err()
}

func (r Route) meanWork(g grid) float64 {
	return g.sum(func(c cell) float64 { return c.share * r.system.work(c.steps) })
}

// integrate treats the nodes as independent runs, which overstates the error of a stratified sample, if anything.
func (r Route) integrate(ctx context.Context, g grid, sizes Sizes, seed random.Seed) (Integral, error) {
	runs := sizes.Large.Runs
	const bytesPerStep = 100 // of a trace
	if err := memory.Require(float64(runs)*bytesPerStep*float64(g.longest()+1), "keeping the results of so many runs", "give fewer runs"); err != nil {
		return Integral{}, err
	}
	draws, nodes := g.drawNodes(runs, seed.Named("nodes"))
	planned := g.sum(func(c cell) float64 { return g.area(c, c.steps) })
	var bySize [2][]float64
	for k, n := range [...]int{sizes.Large.N, sizes.Small.N} {
		traces, err := r.system.run(ctx, nodes, n, seed.At(k))
		if err != nil {
			return Integral{}, err
		}
		for run, readings := range traces {
			bySize[k] = append(bySize[k], g.excess(draws[run], readings))
		}
	}
	doubt, err := r.doubtAtEnd(ctx, g, sizes.Large, seed.Named("end"))
	large, small := float64(sizes.Large.N), float64(sizes.Small.N)
	onward := small / (large - small) // the line in 1/n goes on by this share of the difference
	carried := make([]float64, runs)
	for run := range carried {
		carried[run] = bySize[0][run] + onward*(bySize[0][run]-bySize[1][run])
	}
	anchor := g.anchor(large) + onward*(g.anchor(large)-g.anchor(small)) - doubt
	result := Integral{
		Estimate: evidence.MeanOf(carried), AtSize: g.anchor(large) - doubt + planned + stat.Mean(bySize[0], nil),
		Evolved: anchor + planned, Resting: anchor + g.sum(func(c cell) float64 { return g.area(c, restingSteps) }),
		Quadrature: g.sum(func(c cell) float64 { return g.bend(c, c.steps) }),
		Steps:      g.longest(), Nudge: 2 * g.slack / r.curve.Prior.Variance,
	}
	skew := skewTerm(carried, result.Estimate)
	result.Value += result.Evolved
	result.FiniteSize, result.Lag = result.Value-result.AtSize, math.Abs(result.Evolved-result.Resting)+g.slack+doubt
	result.Allowance = math.Abs(result.FiniteSize) + skew + g.floor + unseenInformation(r.curve, sizes.Large, math.Abs(planned))
	result.Edges, result.Partial = g.partial(draws, bySize[0])
	return result, err
}

func doubtRuns(size Size) int { return max(LeastRuns, size.Runs/4) }

// doubtAtEnd measures the vector error at the end of a path that needs it, and returns the entropy that it leaves.
func (r Route) doubtAtEnd(ctx context.Context, g grid, size Size, seed random.Seed) (float64, error) {
	if g.doubt == nil {
		return 0, nil
	}
	at := g.nodeAt(g.to)
	at.steps = min(r.system.mostSteps(size), len(g.cells[len(g.cells)-1].evolved[2]))
	traces, err := r.system.run(ctx, slices.Repeat([]node{at}, doubtRuns(size)), size.N, seed)
	return g.doubt(max(0, stat.Mean(Column(traces, func(readings []reading) float64 { return last(readings).vector }), nil))), err
}

// partial returns the edges of the cells, and the measured integral up to each.
func (g grid) partial(draws []draw, excesses []float64) (edges, sums []float64) {
	areas := Column(g.cells, func(c cell) float64 { return g.area(c, c.steps) })
	for run, d := range draws {
		areas[d.cell] += excesses[run] / float64(len(draws))
	}
	edges, sums = []float64{g.from}, []float64{0}
	for k, c := range g.cells {
		edges, sums = append(edges, c.high), append(sums, sums[k]+areas[k])
	}
	return edges, sums
}

// unseenInformation allows for entries of each component that no instance happened to hold or to misread. Such an
// entry carries its own surprisal, and its share of v, with which an integral grows at most as v^p. Neither can add
// more than the whole integral.
func unseenInformation(c *replica.Curve, size Size, integral float64) (information float64) {
	for _, part := range c.Prior.Components {
		power := (part.Mean*part.Mean + part.Variance) / c.Prior.V
		information += min(part.Mass, UnseenEvents(size.N*size.Runs, 1)) * (1 - math.Log(part.Mass) + float64(c.Model.Order())*power*integral)
	}
	return min(information, integral)
}
