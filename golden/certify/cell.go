package certify

import "math"

// cell encloses the channel at every γ of an interval: (C10).
type cell struct {
	gamma, overlap, slope, curvature, turn enclosure
	third                                  float64 // bounds |m‴|
}

func (p *channel) between(a, b point) cell {
	third := p.thirdDerivative(a, b)
	return cell{
		gamma: enclosure{Lo: a.gamma, Hi: b.gamma}, overlap: enclosure{Lo: a.overlap.Lo, Hi: b.overlap.Hi},
		slope: interpolate(a, b, a.slope, b.slope, third), curvature: curvatureBetween(a, b, third), turn: turnBetween(a, b, third), third: third,
	}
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

// leastSlope bounds m′ from below between a and b, by |m″| ≤ m′. It suits an m that grows exponentially.
func leastSlope(a, b point) enclosure {
	return a.slope.Sqrt().Mul(b.slope.Sqrt()).Mul(halfWidth(a, b).Scale(-1).Exp())
}

// greatestElasticity bounds γm′/m from above, at a point and all beyond it: (C3).
func (p *channel) greatestElasticity(a point) enclosure {
	level := exactly(max(3, 2*math.Log(1000/(a.gamma*a.overlap.Mid())))) // L
	tail := level.Sqrt().Mul(level.Scale(-0.5).Exp()).Scale(3).Div(exactly(a.gamma))
	return level.Mul(p.v.Sub(a.overlap)).Add(tail).Div(a.overlap)
}

// resolveTurn narrows G. Near γ = 0 its two terms can cancel beyond float64. If that hides its sign, G is
// also integrated from 0 by (C11), on ever more panels.
func (p *channel) resolveTurn(at point) point {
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
