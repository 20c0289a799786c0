package certify

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/roots"
)

const (
	// areaWidth is the relative width beyond which an area is also integrated over γ.
	areaWidth = 2e-11
	// maxPanels limits that second integration, which is meant for short ranges of γ.
	maxPanels = 2000
)

// branch is a stretch on which Δ(γ) falls, from one turning point to the next.
type branch struct {
	start, end turn
	guess      float64 // the latest minimiser on it
}

// firstJump encloses Δ_RS by (C13). Every crossing of two branches lies in bounds.
func (p *prover) firstJump(turns []turn, bounds enclosure) enclosure {
	origin := turn{before: p.origin, after: p.origin}
	// Past v/Δ the potential only rises, so the last branch may end there.
	last := turns[len(turns)-1]
	far := p.at(2 * max(p.v.Hi/bounds.Lo, last.after.gamma))
	good := &branch{start: last, end: turn{before: far, after: far}}
	// A centred prior whose curve starts by rising has the single point γ = 0 as its first branch.
	ends := append([]turn{origin, origin}, turns...)
	first := exactly(bounds.Hi)
	for i := len(ends) - 2; i >= 1; i -= 2 {
		first = first.Min(p.crossing(&branch{start: ends[i-1], end: ends[i]}, good, bounds))
	}
	return first
}

// crossing encloses the Δ at which two branches have the same least potential: (C14).
func (p *prover) crossing(rival, good *branch, bounds enclosure) enclosure {
	leastSlope := exactly(good.start.before.gamma).Square().Sub(exactly(rival.end.after.gamma).Square()).Scale(0.25).Lo
	if !(leastSlope > 0) {
		return bounds
	}
	// Each step of the search narrows the enclosure, so it does not matter how the search ends.
	found := bounds
	_, _ = roots.Newton(func(delta float64) (float64, float64) {
		excess, slope := p.excess(rival, good, delta)
		found = found.Intersect(exactly(delta).Sub(excess.Div(exactly(leastSlope)).Hull(exactly(0))))
		if excess.Sign() == 0 {
			return 0, slope
		}
		return excess.Mid(), slope
	}, roots.Bracket{A: bounds.Lo, B: bounds.Hi, FA: -1, FB: 1}, 1e-14)
	return found
}

// excess encloses D(Δ), the least Φ on the good branch minus the least on its rival, and estimates its slope.
func (p *prover) excess(rival, good *branch, delta float64) (enclosure, float64) {
	low, lowRest := p.minimiser(rival, delta)
	high, highRest := p.minimiser(good, delta)
	slope := exactly(high.gamma).Square().Sub(exactly(low.gamma).Square()).Scale(0.25)
	return slope.Scale(delta).Sub(p.area(low, high).Scale(0.5)).Add(highRest).Sub(lowRest), slope.Mid()
}

// minimiser returns a point just below the minimiser of Φ on a branch, and encloses the least Φ minus Φ there.
func (p *prover) minimiser(b *branch, delta float64) (point, enclosure) {
	gradient := func(at point) (enclosure, float64) { // 2 ∂Φ/∂γ
		return exactly(at.gamma).Scale(delta).Sub(at.overlap), delta - at.slope.Mid()
	}
	left, right := p.pin(b.start.after, b.end.before, b.guess, gradient)
	if value, _ := gradient(left); value.Sign() >= 0 {
		left = b.start.before
	}
	if value, _ := gradient(right); value.Sign() <= 0 {
		right = b.end.after
	}
	atLeft, _ := gradient(left)
	atRight, _ := gradient(right)
	bend := min(curvatureBetween(left, right, p.thirdDerivative(left, right)).Magnitude(), 1./16)
	between := interpolate(left, right, atLeft, atRight, bend)
	b.guess = left.gamma
	return left, between.Mul(halfWidth(left, right).Hull(exactly(0)))
}

// area encloses the integral of m from a to b by (C15).
func (p *prover) area(a, b point) enclosure {
	width := exactly(b.gamma).Sub(exactly(a.gamma))
	lost := p.integrate(a.gamma, true).equivocation.Sub(p.integrate(b.gamma, true).equivocation)
	area := p.v.Mul(width).Sub(lost.Scale(2))
	wanted := areaWidth * width.Mid() * (a.overlap.Mid() + b.overlap.Mid()) / 2
	if area.Hi-area.Lo <= wanted {
		return area
	}
	// Near a tricritical point the area is far smaller than the terms above, but the range is short.
	third := p.thirdDerivative(a, b)
	panels := math.Ceil(math.Cbrt(third * math.Pow(width.Mid(), 4) / (48 * wanted)))
	if !(panels >= 1 && panels <= maxPanels) {
		return area
	}
	sum, from := exactly(0), a.gamma
	for left := panels; left > 0; left-- {
		to := b.gamma
		if left > 1 {
			to = from + (b.gamma-from)/left
		}
		centre := p.at((from + to) / 2)
		sum, from = sum.Add(centre.taylorArea(to, third)).Sub(centre.taylorArea(from, third)), to
	}
	return area.Intersect(sum)
}

// taylorArea encloses the integral of m from the point to gamma, given a bound on |m‴| between them.
func (at point) taylorArea(gamma, third float64) enclosure {
	h := exactly(gamma).Sub(exactly(at.gamma))
	remainder := h.Square().Square().Scale(third).Div(exactly(24))
	return at.curvature.Mul(h).Div(exactly(6)).Add(at.slope.Scale(0.5)).Mul(h).Add(at.overlap).Mul(h).Widen(remainder.Hi)
}
