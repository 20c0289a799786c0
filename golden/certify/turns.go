package certify

import "math"

// turn is a turning point of Δ(γ), proved to be the only one between two places.
type turn struct {
	before, after place
	delta         enclosure
}

// turningPoints returns every zero of the lean on (0, ∞), by rising γ.
func (p *prover) turningPoints() []turn {
	const firstEnd = 5
	end := p.resolved(firstEnd, p.first)
	for p.err == nil && !p.fallsFrom(end) {
		end = p.resolved(2*end.gamma, end)
	}
	return p.isolate(nil, p.first, end)
}

// sign returns the proved sign of the lean, or 0. At γ = 0 it is the sign just after.
func (p *prover) sign(at place) int {
	if at.gamma == 0 {
		return p.firstSign
	}
	return at.lean.Sign()
}

// isolate appends the zeros of the lean between a and b. It splits the cell until the model decides each part.
func (p *prover) isolate(found []turn, a, b place) []turn {
	if p.err != nil {
		return found
	}
	noZero, monotone := p.survey(a, b)
	switch signs := p.sign(a) * p.sign(b); {
	case noZero, monotone && signs > 0:
		return found
	case monotone && signs < 0:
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
		if middle := p.resolved(gamma, a); p.sign(middle) != 0 {
			return p.isolate(p.isolate(found, a, middle), middle, b)
		}
	}
	unit, _ := p.unit.Float64()
	p.giveUp("near γ = %.6g the slope of Δ(γ) is within rounding error of 0, as at a tricritical point; move the prior away from it", b.gamma/unit)
	return found
}

// narrowTurn closes in on the one zero of the lean between a and b.
func (p *prover) narrowTurn(a, b place) turn {
	// Near γ = 0, where the sign of the lean costs most, Δ may already be as narrow as rounding allows.
	looseness := func(x enclosure) float64 { return (x.Hi - x.Lo) / x.Hi }
	if whole := p.deltaAtTurn(a, b); looseness(whole) < 2*looseness(b.slope) && whole.Lo > 0 && b.slope.Lo > b.slope.Hi/2 {
		return turn{a, b, whole}
	}
	direction := float64(p.sign(b))
	lean := probe[place]{p.work, func(gamma float64) place { return p.resolved(gamma, a) }, func(at place) (enclosure, float64) {
		return at.lean.Scale(direction), direction * at.leanSlope
	}}
	left, right := lean.pin(a, b, (a.gamma+b.gamma)/2)
	return turn{left, right, p.deltaAtTurn(left, right)}
}
