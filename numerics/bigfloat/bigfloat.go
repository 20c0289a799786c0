// Package bigfloat adds to math/big what it lacks: exp, log, π, a root finder and decimal rounding.
package bigfloat

import (
	"math"
	"math/big"
)

// Precision is a count of mantissa bits. Its methods return new numbers of that precision.
type Precision uint

// New returns 0.
func (p Precision) New() *big.Float { return new(big.Float).SetPrec(uint(p)) }

// Float returns x.
func (p Precision) Float(x float64) *big.Float { return p.New().SetFloat64(x) }

// Rat returns x, rounded.
func (p Precision) Rat(x *big.Rat) *big.Float { return p.New().SetRat(x) }

// Add returns x + y.
func (p Precision) Add(x, y *big.Float) *big.Float {
	return p.New().Add(p.beside(x, y), p.beside(y, x))
}

// Sub returns x − y.
func (p Precision) Sub(x, y *big.Float) *big.Float {
	return p.New().Sub(p.beside(x, y), p.beside(y, x))
}

// beside returns x, or 0 if x is far below the last bit of other. big.Float would align the two in full.
func (p Precision) beside(x, other *big.Float) *big.Float {
	if other.Sign() != 0 && negligible(x, other, 2*int(p)) {
		return new(big.Float)
	}
	return x
}

// Mul returns x · y.
func (p Precision) Mul(x, y *big.Float) *big.Float { return p.New().Mul(x, y) }

// Quo returns x / y.
func (p Precision) Quo(x, y *big.Float) *big.Float { return p.New().Quo(x, y) }

// Pow returns xⁿ, for a small n ≥ 0.
func (p Precision) Pow(x *big.Float, n int) *big.Float {
	power := p.Float(1)
	for range n {
		power = p.Mul(power, x)
	}
	return power
}

// Shift returns x · 2^by.
func (p Precision) Shift(x *big.Float, by int) *big.Float {
	z := p.New().Set(x)
	return z.SetMantExp(z, by)
}

// Sqrt returns √x.
func (p Precision) Sqrt(x *big.Float) *big.Float { return p.New().Sqrt(x) }

// Exp returns eˣ, which must lie within big.Float's range: |x| < 1.4e9.
func (p Precision) Exp(x *big.Float) *big.Float {
	// eˣ = (e^r)^(2^squarings) with |r| < 2^−small. Each squaring doubles the relative error.
	small := int(math.Sqrt(float64(p)))
	squarings := max(0, x.MantExp(nil)+small)
	work := p + Precision(squarings) + 16
	r := work.Shift(x, -squarings)
	sum, term, scratch, divisor := work.Float(1), work.Float(1), work.New(), new(big.Float)
	for n := int64(1); term.Sign() != 0 && term.MantExp(nil) > -int(work); n++ {
		term.Quo(scratch.Mul(term, r), divisor.SetInt64(n))
		sum, scratch = scratch.Add(sum, term), sum
	}
	for range squarings {
		sum, scratch = scratch.Mul(sum, sum), sum
	}
	return p.New().Set(sum)
}

// Pi returns π, by the arithmetic-geometric mean of Gauss and Legendre.
func (p Precision) Pi() *big.Float {
	work := p + 32
	a, b, t := work.Float(1), work.Sqrt(work.Float(0.5)), work.Float(0.25)
	for n := 0; 1<<n < work/2; n++ { // Step n leaves more than 2^(n+3) correct bits.
		mean := work.Shift(work.Add(a, b), -1)
		change := work.Sub(a, mean)
		t.Sub(t, work.Shift(work.Mul(change, change), n))
		a, b = mean, work.Sqrt(work.Mul(a, b))
	}
	return p.Quo(work.Mul(a, a), t)
}

// LogAbs returns ln|x| as a float64, for an x of any size.
func LogAbs(x *big.Float) float64 {
	var mantissa big.Float
	exponent := x.MantExp(&mantissa)
	leading, _ := mantissa.Float64()
	return math.Log(math.Abs(leading)) + float64(exponent)*math.Ln2
}
