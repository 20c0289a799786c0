package information

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/numerics/stats"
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
	// Allowance bounds the bias that is left, as against AMP at n = ∞. It counts the whole of FiniteSize once more.
	Allowance float64
	// SlowBias is what Allowance lacks if the bias falls only as n^−½. For sizes a factor r apart, (√r + 1)·FiniteSize is then left.
	SlowBias float64
	// AtSize is the mean at the larger size itself, and AllowanceAtSize bounds its bias as against AMP at that size.
	AtSize          evidence.Estimate
	AllowanceAtSize float64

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

// Reach is how far the true value may lie from the estimate: the tolerance that the runner would set on it alone.
func (i Integral) Reach() float64 { return i.Allowance + noiseReach(i.Estimate) }

func noiseReach(e evidence.Estimate) float64 {
	return stats.StudentQuantile(checks.FalseAlarmRate/checks.MaxSampledCases/2, e.DegreesOfFreedom) * e.StandardError
}

// LedBySize reports whether the finite-size term leads: it exceeds the noise, and is not negligible either, so that
// its order in n cannot be trusted.
func (i Integral) LedBySize() bool {
	const noise, negligible = 1.5, 0.002
	return math.Abs(i.FiniteSize) > max(noise*i.StandardError, negligible*math.Abs(i.Value))
}

// CheckSize returns a ConvergenceError if the finite-size term leads.
func (i Integral) CheckSize(t *checks.Trial) error {
	const growth = 4
	if i.LedBySize() {
		return errs.Convergence("the finite-size term leads, at %.2g nats: check this claim with --n %d --runs %d", i.FiniteSize, growth*t.N, t.Runs)
	}
	return nil
}

// Difference returns a − b for independent estimates, with the degrees of freedom of Welch and Satterthwaite.
func Difference(a, b evidence.Estimate) evidence.Estimate {
	difference := sampling.Combine([]float64{1, -1}, a, b)
	if difference.StandardError > 0 {
		weight := func(e evidence.Estimate) float64 {
			return math.Pow(e.StandardError/difference.StandardError, 4) / e.DegreesOfFreedom
		}
		difference.DegreesOfFreedom = 1 / (weight(a) + weight(b))
	}
	return difference
}

// Integrate fills in the trial's n and runs, and measures each route. The noisiest takes all those runs, and the
// others fewer, by Neyman's rule.
func Integrate(ctx context.Context, t *checks.Trial, spending Spending, routes ...Route) ([]Integral, error) {
	if err := checkDigits(t.Curve, routes[0].delta); err != nil {
		return nil, err
	}
	if spending.Enough > 0 && t.N == 0 && t.Runs == 0 {
		var err error
		if spending.Work, err = enoughWork(ctx, t, spending, routes); err != nil {
			return nil, err
		}
	}
	sizes, err := chooseSizes(ctx, t, spending, routes)
	if err != nil {
		return nil, err
	}
	return integrateAt(ctx, routes, sizes, t.Stream("integral"))
}

func integrateAt(ctx context.Context, routes []Route, sizes sampling.Sizes, seed random.Seed) ([]Integral, error) {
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

// integrate treats the nodes as independent runs, which overstates the error of a stratified sample, if anything.
func (r Route) integrate(ctx context.Context, g grid, sizes sampling.Sizes, seed random.Seed) (Integral, error) {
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
		Estimate: evidence.MeanOf(carried), AtSize: evidence.MeanOf(bySize[0]),
		Evolved: anchor + planned, Resting: anchor + g.sum(func(c cell) float64 { return g.area(c, restingSteps) }),
		Quadrature: g.sum(func(c cell) float64 { return g.bend(c, c.steps) }),
		Steps:      g.longest(), Nudge: 2 * g.slack / r.curve.Prior.Variance,
	}
	floor := g.floor + unseenInformation(r.curve, sizes.Large, math.Abs(planned))
	result.Allowance, result.AllowanceAtSize = floor+sampling.SkewTerm(carried, result.Estimate), floor+sampling.SkewTerm(bySize[0], result.AtSize)
	result.Value += result.Evolved
	result.AtSize.Value += g.anchor(large) - doubt + planned
	result.FiniteSize, result.Lag = result.Value-result.AtSize.Value, math.Abs(result.Evolved-result.Resting)+g.slack+doubt
	result.Allowance += math.Abs(result.FiniteSize)
	result.SlowBias = (math.Sqrt(large/small) - 1) * math.Abs(result.FiniteSize)
	result.Edges, result.Partial = g.partial(draws, bySize[0])
	return result, err
}

func doubtRuns(size sampling.Size) int { return max(sampling.LeastRuns, size.Runs/4) }

// doubtAtEnd measures the vector error at the end of a path that needs it, and returns the entropy that it leaves.
func (r Route) doubtAtEnd(ctx context.Context, g grid, size sampling.Size, seed random.Seed) (float64, error) {
	if g.doubt == nil {
		return 0, nil
	}
	at := g.nodeAt(g.to)
	at.steps = min(r.system.mostSteps(size), len(g.cells[len(g.cells)-1].evolved[2]))
	traces, err := r.system.run(ctx, slices.Repeat([]node{at}, doubtRuns(size)), size.N, seed)
	return g.doubt(max(0, stat.Mean(sampling.Column(traces, func(readings []reading) float64 { return last(readings).vector }), nil))), err
}

// partial returns the edges of the cells, and the measured integral up to each.
func (g grid) partial(draws []draw, excesses []float64) (edges, sums []float64) {
	areas := sampling.Column(g.cells, func(c cell) float64 { return g.area(c, c.steps) })
	for run, d := range draws {
		areas[d.cell] += excesses[run] / float64(len(draws))
	}
	edges, sums = []float64{g.from}, []float64{0}
	for k, c := range g.cells {
		edges, sums = append(edges, c.high), append(sums, sums[k]+areas[k])
	}
	return edges, sums
}
