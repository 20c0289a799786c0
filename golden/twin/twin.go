// Package twin computes the predictions of every model to any number of digits up to MaxDigits, on math/big: the
// scalar channel, the thresholds, stationary points, state evolution and the threshold of a short ring.
//
// It is the oracle of the float64 code and has only the parsers of priors and models in common with it: it integrates
// by the trapezoid rule, and finds Δ_RS by equating potentials. Every result is correctly rounded, to
// nearest with ties to even, as confirmed by a second run with more bits and another grid.
//
// Results are for the prior that [spec.Spec.Exact] names. [Analyse] takes any model, and the functions that take
// none are for the paper's.
package twin

import (
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// MaxDigits is the most significant digits that can be asked for.
const MaxDigits = 100

// Decimal is a correctly rounded result. It is empty for a value that is infinite or absent.
type Decimal = bigfloat.Decimal

// prior is rescaled so that the span of its means, plus the largest standard deviation of a component, is 1.
// In these units γ is multiplied by unit, and errors and overlaps are divided by it.
type prior struct {
	mass, place, spread       []*big.Rat // of each component; spread is its variance τ
	unit                      *big.Rat
	v, meanSquared, variance  *big.Rat
	thirdMoment               *big.Rat // central
	centred, discrete, mirror bool     // mirror: S and −S have one law

	logMass     []float64
	logGap      []float64 // from each component to the next
	logVariance float64
}

func newPrior(s *spec.Spec) *prior {
	widest := new(big.Rat)
	for _, c := range s.Components {
		if c.Variance.Cmp(widest) > 0 {
			widest = c.Variance
		}
	}
	const roughly = bigfloat.Precision(16)
	span, _ := roughly.Sqrt(roughly.Rat(widest)).Rat(nil)
	span.Add(span, difference(s.Components[len(s.Components)-1].Mean, s.Components[0].Mean))
	mean, spanSquared := s.Mean(), product(span, span)
	p := &prior{
		unit:        product(s.ScaleSquared, spanSquared),
		meanSquared: quotient(product(mean, mean), spanSquared),
		variance:    quotient(s.Moment(2, mean), spanSquared),
		thirdMoment: quotient(s.Moment(3, mean), product(spanSquared, span)),
		centred:     s.Centred, discrete: s.Discrete(), mirror: s.Symmetric(),
	}
	p.v, p.logVariance = new(big.Rat).Add(p.meanSquared, p.variance), logRat(p.variance)
	for k, c := range s.Components {
		p.mass, p.place = append(p.mass, c.Mass), append(p.place, quotient(c.Mean, span))
		p.spread, p.logMass = append(p.spread, quotient(c.Variance, spanSquared)), append(p.logMass, logRat(c.Mass))
		if k > 0 {
			p.logGap = append(p.logGap, logRat(difference(p.place[k], p.place[k-1])))
		}
	}
	return p
}

// logLeastGain bounds ln(m − (E S)²) from below by the best linear estimate's: γ Var²/(1 + γ Var).
func (p *prior) logLeastGain(logGamma float64) float64 {
	return p.logVariance + min(0, logGamma+p.logVariance) - math.Ln2
}

// precision returns the bits of work that leave so many in m = v − mmse, which cancels up to v/Var² at γ ≥ 1.
func (p *prior) precision(bits int) bigfloat.Precision {
	return bigfloat.Precision(float64(bits+64) + (logRat(p.v)-2*p.logVariance)/math.Ln2)
}

func difference(x, y *big.Rat) *big.Rat { return new(big.Rat).Sub(x, y) }
func product(x, y *big.Rat) *big.Rat    { return new(big.Rat).Mul(x, y) }
func quotient(x, y *big.Rat) *big.Rat   { return new(big.Rat).Quo(x, y) }
func logRat(x *big.Rat) float64         { return bigfloat.LogAbs(bigfloat.Precision(64).Rat(x)) }

func power(x *big.Rat, n int) *big.Rat {
	exponent := big.NewInt(int64(n))
	return new(big.Rat).SetFrac(new(big.Int).Exp(x.Num(), exponent, nil), new(big.Int).Exp(x.Denom(), exponent, nil))
}

func whole(n int) *big.Float { return big.NewFloat(float64(n)) }

func nearest(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}
