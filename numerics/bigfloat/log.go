package bigfloat

import "math/big"

// knots is the denominator of the tabulated arguments, which run from ½ to 1.
const knots = 128

// Logarithm takes many logarithms at one precision. Each goroutine needs its own [Logarithm.Fork].
type Logarithm struct {
	table        []*big.Float // ln(j/knots), for j ≥ knots/2
	coefficients []*big.Float // 2/(2i+1)
	mantissa     *big.Float
	knot         big.Float
	scratch      [4]*big.Float
}

// NewLogarithm prepares logarithms with an error of about 2^−p · (1 + |ln x|).
func NewLogarithm(p Precision) *Logarithm {
	p += 8
	l := withScratch(p)
	l.table = make([]*big.Float, knots+1)
	for i := range int(p)/14 + 1 { // Each term gains 14 bits, as |u| < 2^−7.
		l.coefficients = append(l.coefficients, p.Quo(big.NewFloat(2), big.NewFloat(float64(2*i+1))))
	}
	l.table[knots] = p.New()
	for j := knots - 1; j >= knots/2; j-- {
		l.table[j] = p.Add(l.table[j+1], l.ofRatio(big.NewFloat(float64(j)), big.NewFloat(float64(j+1))))
	}
	return l
}

func withScratch(p Precision) *Logarithm {
	return &Logarithm{mantissa: p.New(), scratch: [4]*big.Float{p.New(), p.New(), p.New(), p.New()}}
}

// Fork returns a Logarithm that shares only l's constants.
func (l *Logarithm) Fork() *Logarithm {
	fork := withScratch(Precision(l.table[knots].Prec()))
	fork.table, fork.coefficients = l.table, l.coefficients
	return fork
}

// Log sets z to ln x, for x > 0, and returns z.
func (l *Logarithm) Log(z, x *big.Float) *big.Float {
	exponent := x.MantExp(l.mantissa)
	leading, _ := l.mantissa.Float64()
	j := int(leading*knots + 0.5)
	rest := l.ofRatio(l.mantissa, l.knot.SetFloat64(float64(j)/knots))
	ofMantissa := l.scratch[1].Add(rest, l.table[j])
	return z.Sub(ofMantissa, l.scratch[2].Mul(l.knot.SetInt64(int64(exponent)), l.table[knots/2]))
}

// ofRatio returns ln(x/y) = 2 artanh u, u = (x − y)/(x + y), in scratch[0].
func (l *Logarithm) ofRatio(x, y *big.Float) *big.Float {
	product, sum, u, square := l.scratch[0], l.scratch[1], l.scratch[2], l.scratch[3]
	u.Quo(product.Sub(x, y), sum.Add(x, y))
	square.Mul(u, u)
	sum.SetInt64(0)
	for i := len(l.coefficients) - 1; i >= 0; i-- {
		sum.Add(product.Mul(sum, square), l.coefficients[i])
	}
	return product.Mul(sum, u)
}
