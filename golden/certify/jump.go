package certify

import "github.com/spikecheck/spikecheck/numerics/roots"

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
	far := p.integrate(2*max(p.v.Hi/bounds.Lo, last.after.gamma), last.after, false)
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
	leastRise := exactly(good.start.before.gamma).Square().Sub(exactly(rival.end.after.gamma).Square()).Scale(0.25).Lo
	if !(leastRise > 0) {
		return bounds
	}
	// Each step of the search narrows the enclosure, so it does not matter how the search ends.
	found := bounds
	_, _ = roots.Newton(func(delta float64) (float64, float64) {
		excess, slope := p.excess(rival, good, delta)
		found = found.Intersect(exactly(delta).Sub(excess.Div(exactly(leastRise)).Hull(exactly(0))))
		if excess.Sign() == 0 {
			return 0, slope
		}
		return excess.Mid(), slope
	}, roots.Bracket{A: bounds.Lo, B: bounds.Hi, FA: -3, FB: 1}, 1e-14) // Most crossings lie high in the loop.
	return found
}

// excess encloses X_B(Δ), the least Φ on the good branch minus the least on its rival, and estimates its slope.
func (p *prover) excess(rival, good *branch, delta float64) (enclosure, float64) {
	low, lowRest := p.minimiser(rival, delta)
	high, highRest := p.minimiser(good, delta)
	slope := exactly(high.gamma).Square().Sub(exactly(low.gamma).Square()).Scale(0.25)
	area := p.integrate(high.gamma, high, true).area.Sub(p.integrate(low.gamma, low, true).area)
	return slope.Scale(delta).Sub(area).Add(highRest).Sub(lowRest), slope.Mid()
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
