package replica

import (
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// derivativesAtOrigin returns m′ = κ₂², m″ = κ₃² − 2κ₂³ and m‴ = κ₄² − 12κ₃²κ₂ + 6κ₂⁴ in terms of the cumulants.
func (c *Channel) derivativesAtOrigin() [3]float64 {
	var skew, skewTerms, kurtosis float64
	deviation := math.Sqrt(c.variance)
	for _, part := range c.components {
		x, own := part.offset/deviation, part.variance/c.variance
		third := part.mass * x * (x*x + 3*own)
		skew, skewTerms = skew+third, skewTerms+math.Abs(third)
		kurtosis += part.mass * (x*x*(x*x+6*own) + 3*own*own)
	}
	// The sign of m″ decides the order of a centred prior's transition. Where digits cancel, it is taken exactly.
	const mostCancellation = 16
	skewExcess := skew*skew - 2
	if skewTerms*skewTerms > mostCancellation*math.Abs(skewExcess) {
		skewExcess = exactSkewExcess(c.Prior)
	}
	square := c.variance * c.variance
	return [3]float64{square, skewExcess * c.variance * square, ((kurtosis-3)*(kurtosis-3) - 12*skewExcess - 18) * square * square}
}

// exactSkewExcess returns κ₃²/κ₂³ − 2.
func exactSkewExcess(p *prior.Prior) float64 {
	mean := p.Spec.Mean()
	second, third := p.Spec.Moment(2, mean), p.Spec.Moment(3, mean)
	cube := new(big.Rat).Mul(second, new(big.Rat).Mul(second, second))
	skewSquared := new(big.Rat).Quo(new(big.Rat).Mul(third, third), cube)
	excess, _ := skewSquared.Sub(skewSquared, big.NewRat(2, 1)).Float64()
	return excess
}
