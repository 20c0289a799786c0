package certify

import (
	"math/big"

	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// tensor has g = m^q/Δ, with q = p − 1, and B = m^p/(2p). Its lean is G_q = qγm′ − m. The paper's model is q = 1.
type tensor struct {
	*channel
	degree int // q
}

func (p *prover) observeTensor(s *spec.Spec, order int) {
	p.model, p.deltaUnit, p.strongest = tensor{p.channel, order - 1}, power(p.unit, order), p.v.Pow(order-1)
	p.first.energy = p.origin.overlap.Pow(order).Div(exactly(float64(2 * order)))
	switch {
	case s.Centred && order > 2:
		p.start, p.firstSign = &Enclosure{new(big.Rat), new(big.Rat)}, 1
	case s.Centred:
		spectral := power(product(s.Moment(2, new(big.Rat)), s.ScaleSquared), 2)
		p.start, p.firstSign = &Enclosure{spectral, spectral}, p.origin.curvature.Sign()
		if p.firstSign == 0 {
			p.giveUp("the prior is at a tricritical point, where (E S³)² = 2v³ and Δ(γ) starts flat; move it off that point")
		}
	}
}

func (t tensor) locate(rows point, _ bool) place {
	q, order := float64(t.degree), t.degree+1
	at := place{
		point: rows, lean: rows.turn, lambda: exactly(rows.gamma).Div(rows.overlap.Pow(t.degree)),
		gained: rows.gain(), energy: rows.overlap.Pow(order).Div(exactly(float64(2 * order))),
		leanSlope: (q-1)*rows.slope.Mid() + q*rows.gamma*rows.curvature.Mid(),
	}
	if t.degree > 1 {
		at.lean = at.lean.Add(rows.slope.Scale(rows.gamma).Scale(q - 1))
	}
	at.rise = -at.lambda.Mid() * (at.lean.Mid() / rows.overlap.Mid()) / rows.gamma
	return at
}

func (t tensor) fallsFrom(a place) bool {
	return t.greatestElasticity(a.point).Scale(float64(t.degree)).Hi < 1
}

// leanBetween encloses G_q on a cell. G_q″ = (2q − 1)m″ + qγm‴.
func (t tensor) leanBetween(a, b place, c cell) enclosure {
	q := float64(t.degree)
	bend := exactly(c.curvature.Magnitude()).Scale(2*q - 1).Add(exactly(c.third).Scale(b.gamma).Scale(q))
	return interpolate(a.point, b.point, a.lean, b.lean, bend.Hi)
}

// survey is (C10). G_q′ = (q − 1)m′ + qγm″.
func (t tensor) survey(a, b place) (noZero, monotone bool) {
	q, c := float64(t.degree), t.between(a.point, b.point)
	rate := c.curvature
	if t.degree > 1 {
		rate = c.slope.Scale(q - 1).Add(c.gamma.Mul(c.curvature).Scale(q))
	}
	return t.leanBetween(a, b, c).Sign() != 0 || leastSlope(a.point, b.point).Scale(a.gamma).Scale(q).Lo > b.overlap.Hi, rate.Sign() != 0
}

// deltaAtTurn encloses Δ both as q m^(q−1) m′ and as Δ(a) + ∫ m^(q−1) G_q dγ/γ²: (C12).
func (t tensor) deltaAtTurn(a, b place) enclosure {
	c := t.between(a.point, b.point)
	factor := c.overlap.Pow(t.degree - 1)
	delta := c.slope.Mul(factor).Scale(float64(t.degree))
	if a.gamma > 0 {
		// ∫ dγ/γ² from a to the zero is at most 2t/(ab).
		reach := halfWidth(a.point, b.point).Scale(2).Div(exactly(a.gamma)).Div(exactly(b.gamma)).Hull(exactly(0))
		delta = delta.Intersect(exactly(1).Div(a.lambda).Add(t.leanBetween(a, b, c).Mul(reach).Mul(factor)))
	}
	return delta
}

func (t tensor) gains(_, _ place, _, _ float64) gainBound {
	return func(s side, lambda float64, overlaps []float64, _ []int) {
		factor := s.of(exactly(lambda), t.degree)
		for i, overlap := range overlaps {
			snr := s.times(overlap, factor)
			for range t.degree - 1 {
				snr = s.times(snr, overlap)
			}
			overlaps[i] = snr
		}
	}
}
