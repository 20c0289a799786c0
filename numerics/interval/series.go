package interval

import "math"

// Exp encloses eˣ.
func (x Interval) Exp() Interval { return Interval{exp(x.Lo).Lo, exp(x.Hi).Hi} }

// exp writes x = k ln 2 + r with |r| < 0.35, and sums the Taylor series of e^r to degree 13. In units of
// u = 2⁻⁵³ the relative error is at most
//
//	0.71 from r: k·ln2Head is exact, each subtraction errs by at most 0.35u, and the tail by under 1e-6·u;
//	0.07 from the terms left out: 0.35¹⁴/14! · e^0.35;
//	5.45 from Horner's rule, which rounds term i at most 2i + 2 times: (2 + 2|r|)·e^(2|r|).
//
// That is under 8u. A fused multiply-add only removes roundings from this count.
func exp(x float64) Interval {
	const (
		ln2Head = 0x1.62e42feep-1 // 32 bits
		ln2Tail = math.Ln2 - ln2Head
	)
	switch {
	case x < -700:
		return Interval{0, 1e-304}
	case x > 700:
		return Interval{1e304, math.Inf(1)}
	case math.IsNaN(x):
		return Point(x)
	}
	k := math.RoundToEven(x * math.Log2E)
	r := x - k*ln2Head - k*ln2Tail
	sum := 1./5040 + r*(1./40320+r*(1./362880+r*(1./3628800+r*(1./39916800+r*(1./479001600+r*(1./6227020800))))))
	sum = 1 + r*(1+r*(1./2+r*(1./6+r*(1./24+r*(1./120+r*(1./720+r*sum))))))
	sum *= math.Float64frombits(uint64(k+1023) << 52)
	return Interval{down(float64(sum * (1 - 0x1p-50))), up(float64(sum * (1 + 0x1p-50)))}
}

// Expm1 encloses eˣ − 1, and keeps the digits of a small x.
func (x Interval) Expm1() Interval {
	if !(x.Magnitude() < 0.25) {
		return x.Exp().Sub(Point(1))
	}
	// x(1 + x/2·(1 + x/3·(… (1 + x/12·R)))), where R = 1 + x/13 + x²/(13·14) + … is within 1/32 of 1.
	sum := Interval{31. / 32, 33. / 32}
	for n := 12.0; n >= 2; n-- {
		sum = sum.Mul(x).Div(Point(n)).Add(Point(1))
	}
	return sum.Mul(x)
}

// Log encloses ln x, for x > 0.
func (x Interval) Log() Interval { return Interval{log(x.Lo).Lo, log(x.Hi).Hi} }

// Log1p encloses ln(1 + x), for x > −1, and keeps the digits of a small x.
func (x Interval) Log1p() Interval {
	if x.Magnitude() < 0.29 {
		return twiceArtanh(x.Div(x.Add(Point(2))))
	}
	return x.Add(Point(1)).Log()
}

func log(x float64) Interval {
	if !(x > 0 && x <= math.MaxFloat64) {
		return Point(math.NaN())
	}
	mantissa, exponent := math.Frexp(x)
	if mantissa < math.Sqrt2/2 {
		mantissa, exponent = 2*mantissa, exponent-1
	}
	m, ln2 := Point(mantissa), Interval{down(math.Ln2), up(math.Ln2)}
	return twiceArtanh(m.Sub(Point(1)).Div(m.Add(Point(1)))).Add(ln2.Scale(float64(exponent)))
}

// twiceArtanh encloses ln((1 + u)/(1 − u)) = 2u Σ u²ⁱ/(2i + 1), for |u| < 0.18.
func twiceArtanh(u Interval) Interval {
	const terms = 11
	// The terms left out, divided by u²², sum to something from 0 to 1/(23(1 − u²)) < 1/16.
	sum, square := Interval{0, 1. / 16}, u.Square()
	for i := terms - 1; i >= 0; i-- {
		coefficient := 1 / float64(2*i+1)
		sum = sum.Mul(square).Add(Interval{down(coefficient), up(coefficient)})
	}
	return sum.Mul(u).Scale(2)
}
