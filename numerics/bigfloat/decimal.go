package bigfloat

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Decimal is a number written to a chosen count of significant digits, such as 0.0250 or
// 2.82e-219. The empty Decimal stands for a value that is infinite or absent.
type Decimal string

// Float64 returns the nearest float64: 0 below its range, and +Inf for the empty Decimal.
func (d Decimal) Float64() float64 {
	if d == "" {
		return math.Inf(1)
	}
	x, _ := strconv.ParseFloat(string(d), 64)
	return x
}

// MarshalJSON writes a string, which keeps every digit, or null for the empty Decimal.
func (d Decimal) MarshalJSON() ([]byte, error) {
	if d == "" {
		return []byte("null"), nil
	}
	return strconv.AppendQuote(nil, string(d)), nil
}

// RoundRat rounds x ≥ 0 exactly. The mode is big.ToNearestEven, big.ToNegativeInf or big.ToPositiveInf.
func RoundRat(x *big.Rat, digits int, mode big.RoundingMode) Decimal {
	return roundScaled(x, 0, digits, mode)
}

// RoundFloat rounds x to nearest, after a scaling whose error is far below x's last bit. Unlike
// big.Float.Text it is quick for an x such as 1e-100000000.
func RoundFloat(x *big.Float, digits int) Decimal {
	if x.Sign() == 0 {
		return "0"
	}
	if x.Sign() < 0 {
		return "-" + RoundFloat(new(big.Float).Neg(x), digits)
	}
	work := Precision(x.Prec() + 64)
	scaled, power := work.New().Set(x), work.Float(10)
	shift := max(0, -int(LogAbs(x)/math.Ln10))
	for n := shift; n > 0; n /= 2 {
		if n%2 == 1 {
			scaled.Mul(scaled, power)
		}
		power.Mul(power, power)
	}
	exact, _ := scaled.Rat(nil)
	return roundScaled(exact, -shift, digits, big.ToNearestEven)
}

// roundScaled rounds x · 10^shift.
func roundScaled(x *big.Rat, shift, digits int, mode big.RoundingMode) Decimal {
	if x.Sign() == 0 {
		return "0"
	}
	exponent := int(math.Floor(LogAbs(Precision(64).Rat(x))/math.Ln10)) + 1
	for x.Cmp(powerOfTen(exponent)) < 0 {
		exponent--
	}
	scaled := new(big.Rat).Mul(x, powerOfTen(digits-1-exponent))
	whole, rest := new(big.Int).QuoRem(scaled.Num(), scaled.Denom(), new(big.Int))
	overHalf := new(big.Int).Lsh(rest, 1).Cmp(scaled.Denom())
	if mode == big.ToPositiveInf && rest.Sign() > 0 || mode == big.ToNearestEven && (overHalf > 0 || overHalf == 0 && whole.Bit(0) == 1) {
		whole.Add(whole, big.NewInt(1))
	}
	text := whole.String()
	// A carry, as from 9.99 to 10.0, lengthens the text by one.
	return write(text[:digits], exponent+shift+len(text)-digits)
}

func powerOfTen(n int) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(n, -n))), nil))
	if n < 0 {
		power.Inv(power)
	}
	return power
}

// write places the point in digits, whose first counts 10^exponent.
func write(digits string, exponent int) Decimal {
	pointAfter := func(n int) string { return strings.TrimSuffix(digits[:n]+"."+digits[n:], ".") }
	switch {
	case exponent < -4 || exponent >= len(digits):
		return Decimal(pointAfter(1) + "e" + strconv.Itoa(exponent))
	case exponent < 0:
		return Decimal("0." + strings.Repeat("0", -exponent-1) + digits)
	}
	return Decimal(pointAfter(exponent + 1))
}
