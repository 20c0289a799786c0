package certify

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/roots"
)

// turn is a turning point of Δ(γ), proved to be the only one between two points.
type turn struct {
	before, after point
	delta         enclosure
}

// turningPoints returns every zero of G = γm′ − m on (0, ∞), by rising γ.
func (p *prover) turningPoints() []turn {
	if p.sign(p.origin) == 0 {
		p.giveUp("the prior is at a tricritical point, where (E S³)² = 2v³ and Δ(γ) starts flat; move it off that point")
		return nil
	}
	end := p.at(5, p.origin)
	for p.err == nil && !(p.greatestTurnFrom(end) < 0) {
		end = p.at(2*end.gamma, end)
	}
	return p.isolate(nil, p.origin, end)
}

// greatestTurnFrom bounds G from above, at a point and all beyond it: (C3).
func (p *prover) greatestTurnFrom(a point) float64 {
	level := exactly(max(3, 2*math.Log(200/(a.gamma*a.overlap.Mid())))) // L
	tail := level.Sqrt().Mul(level.Scale(-0.5).Exp()).Scale(3).Div(exactly(a.gamma))
	return level.Mul(p.v.Sub(a.overlap)).Add(tail).Sub(a.overlap).Hi
}

// at evaluates the channel, past the point below, and spares no work to prove the sign of G.
func (p *prover) at(gamma float64, below point) point {
	return p.resolveTurn(p.integrate(gamma, below, false))
}

// resolveTurn narrows G. Near γ = 0 its two terms can cancel beyond float64. If that hides its sign, G is
// also integrated from 0 by (C11), on ever more panels.
func (p *prover) resolveTurn(at point) point {
	gamma := at.gamma
	if at.turn.Sign() != 0 || !(0 < gamma && gamma < 1) {
		return at
	}
	third := p.thirdDerivative(p.origin, at)
	for panels := 16.0; panels <= 1024 && at.turn.Sign() == 0; panels *= 4 {
		if !(third*gamma*gamma*gamma/panels < at.turn.Hi-at.turn.Lo) {
			continue
		}
		sum, a := p.origin.turn, p.origin
		for n := 1.0; n <= panels; n++ {
			b := p.integrate(gamma*(n/panels), a, false)
			rise := exactly(b.gamma).Square().Sub(exactly(a.gamma).Square()).Scale(0.5)
			sum, a = sum.Add(curvatureBetween(a, b, third).Mul(rise)), b
		}
		at.turn = at.turn.Intersect(sum)
	}
	return at
}

// curvatureBetween encloses m″ from a to b, given a bound on |m‴| there.
func curvatureBetween(a, b point, third float64) enclosure {
	return a.curvature.Hull(b.curvature).Widen(halfWidth(a, b).Scale(third).Hi)
}

// turnBetween encloses G from a to b, given a bound on |m‴| there. G″ = m″ + γm‴.
func turnBetween(a, b point, third float64) enclosure {
	bend := exactly(curvatureBetween(a, b, third).Magnitude()).Add(exactly(third).Scale(b.gamma))
	return interpolate(a, b, a.turn, b.turn, bend.Hi)
}

// interpolate encloses a function from a to b, given its values there and a bound on its second derivative.
func interpolate(a, b point, atA, atB enclosure, bend float64) enclosure {
	return atA.Hull(atB).Widen(halfWidth(a, b).Square().Scale(bend).Scale(0.5).Hi)
}

// sign returns the proved sign of G, or 0. A centred prior has G(0) = 0, and just after it the sign of m″(0).
func (p *prover) sign(at point) int {
	if at.gamma == 0 && p.centred {
		return at.curvature.Sign()
	}
	return at.turn.Sign()
}

// isolate appends the zeros of G between a and b. It splits the cell until a test of (C10) decides each part.
func (p *prover) isolate(found []turn, a, b point) []turn {
	third := p.thirdDerivative(a, b)
	curvature := curvatureBetween(a, b, third)
	signs := p.sign(a) * p.sign(b)
	switch {
	case p.err != nil:
		return found
	case turnBetween(a, b, third).Sign() != 0, leastSlope(a, b).Scale(a.gamma).Lo > b.overlap.Hi:
		return found
	case curvature.Sign() != 0 && signs > 0:
		return found
	case curvature.Sign() != 0 && signs < 0:
		return append(found, p.narrowTurn(a, b))
	}
	for _, share := range []float64{0.5, 0.375, 0.625} {
		gamma := b.gamma * share * share
		if a.gamma > 0 {
			gamma = a.gamma * math.Pow(b.gamma/a.gamma, share)
		}
		if !(a.gamma < gamma && gamma < b.gamma) {
			continue
		}
		if middle := p.at(gamma, a); p.sign(middle) != 0 {
			return p.isolate(p.isolate(found, a, middle), middle, b)
		}
	}
	unit, _ := p.unit.Float64()
	p.giveUp("near γ = %.6g the slope of Δ(γ) is within rounding error of 0, as at a tricritical point; move the prior away from it", b.gamma/unit)
	return found
}

// leastSlope bounds m′ from below between a and b, by |m″| ≤ m′. It suits an m that grows exponentially.
func leastSlope(a, b point) enclosure {
	return a.slope.Sqrt().Mul(b.slope.Sqrt()).Mul(halfWidth(a, b).Scale(-1).Exp())
}

// narrowTurn closes in on the one zero of G between a and b.
func (p *prover) narrowTurn(a, b point) turn {
	// Near γ = 0, where the sign of G costs most, m′ may already be as narrow as rounding allows.
	if whole := p.encloseTurn(a, b); whole.delta.Hi-whole.delta.Lo < 2*(b.slope.Hi-b.slope.Lo) {
		return whole
	}
	direction := float64(p.sign(b))
	return p.encloseTurn(p.pin(a, b, (a.gamma+b.gamma)/2, func(at point) (enclosure, float64) {
		return p.resolveTurn(at).turn.Scale(direction), direction * at.gamma * at.curvature.Mid()
	}))
}

// encloseTurn encloses Δ at the zero of G between a and b, both as m′ and as m/γ: (C12).
func (p *prover) encloseTurn(a, b point) turn {
	third, start := p.thirdDerivative(a, b), exactly(a.gamma)
	delta := interpolate(a, b, a.slope, b.slope, third)
	if a.gamma > 0 {
		// ∫ dγ/γ² from a to the zero is at most 2t/(ab).
		reach := halfWidth(a, b).Scale(2).Div(start).Div(exactly(b.gamma)).Hull(exactly(0))
		delta = delta.Intersect(a.overlap.Div(start).Add(turnBetween(a, b, third).Mul(reach)))
	}
	return turn{a, b, delta}
}

// pin returns two close points from low to high. The first is low, or f is proved negative there; the
// second is high, or f is proved positive there. f gives its value and an estimate of its slope.
// The search begins at start, if that lies between them.
func (p *prover) pin(low, high point, start float64, f func(point) (enclosure, float64)) (left, right point) {
	guess := p.estimateZero(low, high, start, f)
	walk := func(sign int, end point) point {
		step := 1e-12 * guess
		if guess == 0 {
			step = 1e-12 * high.gamma
		}
		for ; step > 0 && p.err == nil; step *= 4 {
			gamma := guess + float64(sign)*step
			if !(low.gamma < gamma && gamma < high.gamma) {
				break
			}
			at := p.integrate(gamma, low, false)
			if value, _ := f(at); value.Sign() == sign {
				return at
			}
		}
		return end
	}
	return walk(-1, low), walk(1, high)
}

// estimateZero is Newton's method on midpoints. A poor estimate costs width, not truth.
func (p *prover) estimateZero(low, high point, start float64, f func(point) (enclosure, float64)) float64 {
	atLow, slopeAtLow := f(low)
	if low.gamma == 0 && p.centred { // f starts from 0.
		atLow = exactly(slopeAtLow)
	}
	if atLow.Mid() >= 0 {
		return low.gamma
	}
	if atHigh, _ := f(high); atHigh.Mid() <= 0 {
		return high.gamma
	}
	// Newton begins where the chord of the bracket crosses 0.
	bracket := roots.Bracket{A: low.gamma, B: high.gamma, FA: -1, FB: 1}
	if low.gamma < start && start < high.gamma {
		bracket.FA, bracket.FB = low.gamma-start, high.gamma-start
	}
	root, err := roots.Newton(func(gamma float64) (float64, float64) {
		value, slope := f(p.integrate(gamma, low, false))
		if value.Sign() == 0 {
			return 0, slope
		}
		return value.Mid(), slope
	}, bracket, 1e-9)
	if err != nil {
		return high.gamma
	}
	return root
}
