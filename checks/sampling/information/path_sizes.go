package information

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Spending is the work that a case may spend on its integrals, in the unit of [sampling.Budget], and the runs to split it into.
type Spending struct {
	Work float64
	Runs int
	// Enough, if set, is a sum of the integrals' standard errors at which no more need be spent.
	Enough float64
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

func leastSmallN(c *replica.Curve) float64 { return sampling.LeastEffectiveN * sampling.ModelRarity(c) }

// SizesOf returns the two sizes that [Integrate] took for a trial, for another experiment on the same case.
func SizesOf(t *checks.Trial) sampling.Sizes {
	return withSmaller(t.Curve, sampling.Size{N: t.N, Runs: t.Runs})
}

func withSmaller(c *replica.Curve, size sampling.Size) sampling.Sizes {
	return sampling.Budget{LeastN: leastSmallN(c)}.WithSmaller(size)
}

// enoughWork finds the work that is enough from a pilot, whose measurements are then dropped. A case too large for a
// pilot gets all the work.
func enoughWork(ctx context.Context, t *checks.Trial, spending Spending, routes []Route) (float64, error) {
	const pilotShare, leastShare, pilotRuns = 0.03, 0.1, 64
	pilot, setting := *t, *t.Case
	pilot.Case = &setting
	sizes, err := chooseSizes(ctx, &pilot, Spending{Work: pilotShare * spending.Work, Runs: pilotRuns}, routes)
	if err != nil || sizes.Large.Runs < pilotRuns/2 {
		return spending.Work, ctx.Err()
	}
	integrals, err := integrateAt(ctx, routes, sizes, t.Stream("pilot"))
	noise := floats.Sum(sampling.Column(integrals, func(i Integral) float64 { return i.AtSize.StandardError }))
	shortfall := noise / spending.Enough
	return spending.Work * min(1, max(leastShare, pilotShare*shortfall*shortfall)), err
}

// chooseSizes prices the routes at a size that is about right, since their steps hardly depend on it.
func chooseSizes(ctx context.Context, t *checks.Trial, spending Spending, routes []Route) (sampling.Sizes, error) {
	const usualWork = 200 // for each variable
	leastN := leastSmallN(t.Curve)
	guess := sampling.Size{N: int(min(math.MaxInt32, max(sampling.LeastRatio*leastN, spending.Work/usualWork/float64(spending.Runs)))), Runs: spending.Runs}
	grids, shares, err := planRoutes(ctx, routes, guess)
	if err != nil {
		return sampling.Sizes{}, err
	}
	var work, bytes float64 // for each variable of the noisiest route
	for k, route := range routes {
		work += shares[k] * route.meanWork(grids[k]) * (1 + 1.0/sampling.AmpleRatio)
		bytes = max(bytes, route.system.bytes(grids[k].longest()))
	}
	return sampling.Budget{
		Work: spending.Work, Runs: spending.Runs, LeastN: leastN, Easier: "take a prior that is less sparse",
		Cost: func(n float64) float64 { return work * n }, Bytes: func(n float64) float64 { return bytes * n },
	}.Choose(t)
}

// planRoutes returns each route's grid, and its share of the runs: its spread over the square root of its work.
func planRoutes(ctx context.Context, routes []Route, size sampling.Size) (grids []grid, shares []float64, err error) {
	for _, route := range routes {
		p, err := route.lay(ctx, size)
		if err != nil {
			return nil, nil, err
		}
		g := newGrid(p, route.system, size, sampling.ModelRarity(route.curve))
		grids, shares = append(grids, g), append(shares, g.spread()/math.Sqrt(route.meanWork(g)))
	}
	const leastShare = 0.5 // fewer runs would raise Student's quantile by more than they save
	largest := max(slices.Max(shares), math.SmallestNonzeroFloat64)
	return grids, sampling.Column(shares, func(share float64) float64 { return max(leastShare, share/largest) }), ctx.Err()
}

func (r Route) meanWork(g grid) float64 {
	return g.sum(func(c cell) float64 { return c.share * r.system.work(c.steps) })
}
