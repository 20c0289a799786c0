// Package interval is float64 arithmetic whose results are proved to contain the exact ones.
//
// It relies only on IEEE 754 rounding of +, −, ×, ÷ and √ to nearest. Each end is moved outward after each
// operation, and exp and log come from series with bounded errors, not from package math. An end that cannot
// be bounded, as after a division by an interval that holds 0, is NaN, and proves nothing.
package interval

import (
	"math"
	"math/big"
)

// Interval is the set of reals from Lo to Hi.
type Interval struct{ Lo, Hi float64 }

// A rounded result c is within one spacing of floats of the exact one, and (|c| + 2⁻⁹⁷⁰)·2⁻⁵² is at least that
// spacing. Its product is exact and never subnormal, which would be slow. The callers of down and up pass
// products through float64(), which forbids the compiler to fuse them with the sums here.
func spacing(c float64) float64 { return (math.Abs(c) + 0x1p-970) * 0x1p-52 }

func down(c float64) float64 { return c - spacing(c) }
func up(c float64) float64   { return c + spacing(c) }

// Point returns the interval that holds only x. The conversion fixes x's rounding if it is a product.
func Point(x float64) Interval { return Interval{float64(x), float64(x)} }

// FromRat encloses x.
func FromRat(x *big.Rat) Interval {
	nearest, exact := x.Float64()
	if exact && (nearest != 0 || x.Sign() == 0) { // Float64 calls some underflows exact.
		return Point(nearest)
	}
	return Interval{down(nearest), up(nearest)}
}

// Pi encloses π.
func Pi() Interval { return Interval{down(math.Pi), up(math.Pi)} }

// Add encloses x + y.
func (x Interval) Add(y Interval) Interval { return Interval{down(x.Lo + y.Lo), up(x.Hi + y.Hi)} }

// Sub encloses x − y.
func (x Interval) Sub(y Interval) Interval { return Interval{down(x.Lo - y.Hi), up(x.Hi - y.Lo)} }

// Mul encloses x · y.
func (x Interval) Mul(y Interval) Interval {
	if x.Lo >= 0 && y.Lo >= 0 {
		return Interval{down(float64(x.Lo * y.Lo)), up(float64(x.Hi * y.Hi))}
	}
	a, b, c, d := float64(x.Lo*y.Lo), float64(x.Lo*y.Hi), float64(x.Hi*y.Lo), float64(x.Hi*y.Hi)
	return Interval{down(min(a, b, c, d)), up(max(a, b, c, d))}
}

// Scale encloses c · x.
func (x Interval) Scale(c float64) Interval {
	if c < 0 {
		x.Lo, x.Hi = x.Hi, x.Lo
	}
	return Interval{down(float64(c * x.Lo)), up(float64(c * x.Hi))}
}

// Div encloses x / y.
func (x Interval) Div(y Interval) Interval {
	if y.Sign() == 0 {
		return Point(math.NaN())
	}
	a, b, c, d := x.Lo/y.Lo, x.Lo/y.Hi, x.Hi/y.Lo, x.Hi/y.Hi
	return Interval{down(min(a, b, c, d)), up(max(a, b, c, d))}
}

// Square encloses x².
func (x Interval) Square() Interval {
	least, most := max(x.Lo, -x.Hi, 0), x.Magnitude()
	return Interval{max(down(float64(least*least)), 0), up(float64(most * most))}
}

// Pow encloses xⁿ, for a small n ≥ 0. It is tight unless x holds 0.
func (x Interval) Pow(n int) Interval {
	if n == 0 {
		return Point(1)
	}
	power := x
	for range n - 1 {
		power = power.Mul(x)
	}
	return power
}

// Sqrt encloses the roots of the part of x that is not negative.
func (x Interval) Sqrt() Interval {
	return Interval{max(down(math.Sqrt(max(x.Lo, 0))), 0), up(math.Sqrt(x.Hi))}
}

// Widen encloses everything within radius of x.
func (x Interval) Widen(radius float64) Interval { return x.Add(Point(-radius).Hull(Point(radius))) }

// Hull returns the least interval that holds x and y.
func (x Interval) Hull(y Interval) Interval { return Interval{min(x.Lo, y.Lo), max(x.Hi, y.Hi)} }

// Intersect combines two enclosures of one number.
func (x Interval) Intersect(y Interval) Interval { return Interval{max(x.Lo, y.Lo), min(x.Hi, y.Hi)} }

// Min encloses the lesser of x and y.
func (x Interval) Min(y Interval) Interval { return Interval{min(x.Lo, y.Lo), min(x.Hi, y.Hi)} }

// Sign returns +1 or −1 if all of x has that sign, and 0 otherwise.
func (x Interval) Sign() int {
	switch {
	case x.Lo > 0:
		return 1
	case x.Hi < 0:
		return -1
	}
	return 0
}

// Magnitude returns the largest absolute value in x.
func (x Interval) Magnitude() float64 { return max(-x.Lo, x.Hi) }

// Mid estimates the centre of x.
func (x Interval) Mid() float64 { return x.Lo/2 + x.Hi/2 }
