package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// StudentQuantile returns the t that Student's law exceeds with probability tail < ½. The degrees of freedom may be
// +∞; without any the result is +∞.
func StudentQuantile(tail, freedom float64) float64 {
	// gonum's inverse of the beta function fails in far tails from about 20,000 degrees of freedom on.
	const leastForSeries = 2000
	switch {
	case freedom >= leastForSeries:
		// Fisher's expansion in 1/ν (Abramowitz and Stegun, 26.7.5). The next term is under 2e-9 of t for z ≤ 8.
		z := -distuv.UnitNormal.Quantile(tail)
		s := z * z
		first, second, third := (s+1)/4, ((5*s+16)*s+3)/96, (((3*s+19)*s+17)*s-15)/384
		return z * (1 + (first+(second+third/freedom)/freedom)/freedom)
	case freedom > 0:
		return -distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(tail)
	}
	return math.Inf(1)
}
