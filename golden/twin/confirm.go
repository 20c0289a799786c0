package twin

import (
	"math"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// maxBits ends the attempts to round a value that lies extremely close to a tie.
const maxBits = 3000

// value is exact + rest, where either part may be nil, and both are for an absent value. Keeping the
// parts apart lets ¼ − 1e-2000 round to 0.2 without 2000 digits of work.
type value struct {
	exact *big.Rat
	rest  *big.Float
}

// times returns the value in other units.
func (v value) times(unit *big.Rat) value {
	if v.exact != nil {
		v.exact = product(v.exact, unit)
	}
	if v.rest != nil {
		p := bigfloat.Precision(v.rest.Prec())
		v.rest = p.Mul(v.rest, p.Rat(unit))
	}
	return v
}

// float returns a value that has exactly one part.
func (v value) float(prec bigfloat.Precision) *big.Float {
	if v.exact != nil {
		return prec.Rat(v.exact)
	}
	return v.rest
}

// inverse returns the reciprocal of a value that has at most one part. That of 0 is absent.
func (v value) inverse() value {
	switch {
	case v.exact != nil && v.exact.Sign() == 0:
		return value{}
	case v.exact != nil:
		v.exact = new(big.Rat).Inv(v.exact)
	case v.rest != nil:
		v.rest = new(big.Float).Quo(big.NewFloat(1), v.rest)
	}
	return v
}

// CheckDigits returns an error unless so many digits can be asked for.
func CheckDigits(digits int) error {
	if digits < 1 || digits > MaxDigits {
		return errs.Input("the number of digits is %d: give 1 to %d", digits, MaxDigits)
	}
	return nil
}

// firstBits is the precision of confirm's first run.
func firstBits(digits int) int { return int(float64(digits)*math.Log2(10)) + 12 }

// confirm repeats run, which aims at a relative error of 2^−bits, with ever more bits, until two runs in
// a row leave no doubt about any rounded digit.
func confirm(digits int, run func(bits int) ([]value, error)) ([]Decimal, error) {
	if err := CheckDigits(digits); err != nil {
		return nil, err
	}
	bits := firstBits(digits)
	coarse, err := run(bits)
	if err != nil {
		return nil, err
	}
	for more := 24; bits < maxBits; bits, more = bits+more, 2*more {
		fine, err := run(bits + more)
		if err != nil {
			return nil, err
		}
		if rounded, sure := roundAll(coarse, fine, bits, digits); sure {
			return rounded, nil
		}
		coarse = fine
	}
	return nil, errs.Convergence("%d bits did not settle digit %d: ask for another number of digits", bits, digits)
}

// confirmOne is confirm for a single value.
func confirmOne(digits int, run func(bits int) (value, error)) (Decimal, error) {
	rounded, err := confirm(digits, func(bits int) ([]value, error) {
		v, err := run(bits)
		return []value{v}, err
	})
	if err != nil {
		return "", err
	}
	return rounded[0], nil
}

func roundAll(coarse, fine []value, bits, digits int) ([]Decimal, bool) {
	if !slices.EqualFunc(coarse, fine, func(a, b value) bool { return (a.rest == nil) == (b.rest == nil) }) {
		return nil, false
	}
	rounded := make([]Decimal, len(fine))
	for i, v := range fine {
		if v.rest == nil {
			rounded[i] = v.round(digits)
			continue
		}
		// The doubt is the disagreement, and at least the error that the coarse run was allowed.
		p, size := bigfloat.Precision(v.rest.Prec()), v.rest
		if v.exact != nil && v.rest.Sign() < 0 && bigfloat.LogAbs(v.rest) > logRat(v.exact)-math.Ln2 {
			size = p.Add(p.Rat(v.exact), v.rest)
		}
		doubt := p.Sub(v.rest, coarse[i].rest)
		doubt.Add(doubt.Abs(doubt), p.Shift(p.New().Abs(size), -bits))
		low, high := value{v.exact, p.Sub(v.rest, doubt)}, value{v.exact, p.Add(v.rest, doubt)}
		if bigfloat.LogAbs(doubt) > bigfloat.LogAbs(size)-1 {
			return nil, false
		}
		rounded[i] = low.round(digits)
		if rounded[i] != high.round(digits) {
			return nil, false
		}
	}
	return rounded, true
}

func (v value) round(digits int) Decimal {
	switch {
	case v.exact == nil && v.rest == nil:
		return ""
	case v.rest == nil:
		return bigfloat.RoundRat(v.exact, digits, big.ToNearestEven)
	case v.exact == nil:
		return bigfloat.RoundFloat(v.rest, digits)
	}
	// A fraction is a tie or at least 2^least from one, so only the sign of a smaller rest matters.
	rest := v.rest
	if least := -2*v.exact.Denom().BitLen() - 4*digits - 16; rest.MantExp(nil) < least {
		rest = new(big.Float).SetMantExp(big.NewFloat(float64(rest.Sign())), least)
	}
	sum, _ := rest.Rat(nil)
	return bigfloat.RoundRat(sum.Add(sum, v.exact), digits, big.ToNearestEven)
}
