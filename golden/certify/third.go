package certify

import (
	"math"
	"slices"
)

// split cuts the atoms into runs. No cut is narrower than gap, and no run is wider than span.
type split struct{ gap, span float64 }

// splitsOf returns the splits worth trying in (C9), from no cut to a cut at every gap.
func splitsOf(atoms []atom) []split {
	gaps := []float64{math.Inf(1)}
	for _, a := range atoms[1:] {
		gaps = append(gaps, a.gap.Lo)
	}
	slices.Sort(gaps)
	var splits []split
	for _, gap := range slices.Backward(slices.Compact(gaps)) {
		run, span := exactly(0), 0.0
		for _, a := range atoms[1:] {
			run = run.Add(a.gap)
			if a.gap.Lo >= gap {
				run = exactly(0)
			}
			span = max(span, run.Hi)
		}
		if len(splits) == 0 || span < splits[len(splits)-1].span {
			splits = append(splits, split{max(gap, 0), span})
		}
	}
	return splits
}

// halfWidth encloses half the distance between two points.
func halfWidth(a, b point) enclosure { return exactly(b.gamma).Sub(exactly(a.gamma)).Scale(0.5) }

// thirdDerivative bounds |m‴| between a and b. The bound may be +Inf.
func (p *channel) thirdDerivative(a, b point) float64 {
	if p.atoms == nil { // A Gaussian's E Q² only falls.
		return a.spread.Hi
	}
	return min(p.thirdByGrowth(a, b), p.thirdBySplits(a, b))
}

// thirdByGrowth is (C8): E Q² cannot grow fast. It suits any atoms, on a cell that is short beside 1 or γ.
func (p *channel) thirdByGrowth(a, b point) float64 {
	start, spread := exactly(a.gamma), exactly(a.spread.Hi)
	bound := halfWidth(a, b).Scale(12).Exp().Mul(spread).Hi
	theta := halfWidth(a, b).Scale(8).Div(start).Hi
	if !(theta < 1) {
		return bound
	}
	logStart := spread.Log()
	logCeiling := p.rootMasses.Scale(3.5e6).Log().Sub(start.Log().Scale(4)) // ln W
	return min(bound, logStart.Add(logCeiling.Sub(logStart).Scale(theta)).Exp().Mul(exactly(b.gamma).Div(start).Sqrt()).Hi)
}

// thirdBySplits is (C9). It suits atoms that lie in narrow runs, which the noise hardly confuses.
func (p *channel) thirdBySplits(a, b point) float64 {
	rootSlope := a.slope.Hull(b.slope).Sqrt()
	feedback := halfWidth(a, b).Mul(exactly(0.5).Sqrt())
	best := math.Inf(1)
	for i, s := range p.splits {
		squared, confusion := exactly(s.span).Square(), exactly(0)
		if i > 0 {
			confusion = exactly(s.gap).Square().Scale(a.gamma).Scale(-1. / 16).Exp()
		}
		if room := exactly(1).Sub(squared.Mul(feedback)); room.Lo > 0 {
			best = min(best, squared.Mul(rootSlope).Add(confusion).Div(room).Hi)
		}
	}
	return exactly(best).Square().Hi
}
