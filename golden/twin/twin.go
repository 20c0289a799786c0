// Package twin computes the scalar channel, the potential and the thresholds of a discrete prior to any
// number of digits up to MaxDigits, on math/big.
//
// It is the oracle of the float64 code and has only the parser of priors in common with it: it integrates
// by the trapezoid rule, and finds Δ_RS by equating potentials. Every result is correctly rounded, to
// nearest with ties to even, as confirmed by a second run with more bits and another grid.
package twin

import (
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// MaxDigits is the most significant digits that can be asked for.
const MaxDigits = 100

// Decimal is a correctly rounded result. It is empty for a threshold that is infinite or absent.
type Decimal = bigfloat.Decimal

// prior is a discrete prior rescaled so that its atoms span 1. In these units γ is multiplied by unit,
// errors and overlaps are divided by it, and Δ is divided by its square.
type prior struct {
	mass, place              []*big.Rat
	unit                     *big.Rat
	v, meanSquared, variance *big.Rat
	thirdMoment              *big.Rat // central
	centred                  bool

	logMass     []float64
	logGap      []float64 // from each atom to the next
	logVariance float64
}

func newPrior(s *spec.Spec, digits int) (*prior, error) {
	if digits < 1 || digits > MaxDigits {
		return nil, errs.Input("the number of digits is %d: give 1 to %d", digits, MaxDigits)
	}
	if !s.Discrete() {
		return nil, errs.Input("the prior %.80q has a Gaussian part, and the error bounds behind exact digits hold only for atoms: give a discrete prior, or use the float64 result", s.Text)
	}
	span := new(big.Rat).Sub(s.Components[len(s.Components)-1].Mean, s.Components[0].Mean)
	mean, spanSquared := s.Mean(), product(span, span)
	p := &prior{
		unit:        product(s.ScaleSquared, spanSquared),
		meanSquared: quotient(product(mean, mean), spanSquared),
		variance:    quotient(s.Moment(2, mean), spanSquared),
		thirdMoment: quotient(s.Moment(3, mean), product(spanSquared, span)),
		centred:     s.Centred,
	}
	p.v, p.logVariance = new(big.Rat).Add(p.meanSquared, p.variance), logRat(p.variance)
	for k, c := range s.Components {
		p.mass, p.place = append(p.mass, c.Mass), append(p.place, quotient(c.Mean, span))
		p.logMass = append(p.logMass, logRat(c.Mass))
		if k > 0 {
			p.logGap = append(p.logGap, logRat(new(big.Rat).Sub(p.place[k], p.place[k-1])))
		}
	}
	return p, nil
}

// logLeastGain bounds ln(m − (E S)²) from below by the best linear estimate's: γ Var²/(1 + γ Var).
func (p *prior) logLeastGain(logGamma float64) float64 {
	return p.logVariance + min(0, logGamma+p.logVariance) - math.Ln2
}

func product(x, y *big.Rat) *big.Rat  { return new(big.Rat).Mul(x, y) }
func quotient(x, y *big.Rat) *big.Rat { return new(big.Rat).Quo(x, y) }
func logRat(x *big.Rat) float64       { return bigfloat.LogAbs(bigfloat.Precision(64).Rat(x)) }
