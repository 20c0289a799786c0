// Package stats holds the statistics that gonum lacks.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Trimmed is a location that a few wild values cannot move.
type Trimmed struct {
	Mean             float64 // of the values that were kept
	StandardError    float64
	DegreesOfFreedom float64
}

// Trim drops the given share, below ½, from each end of a sample. The standard error is that of Tukey and
// McLaughlin (1963): it counts each dropped value as the nearest one that was kept.
func Trim(sample []float64, share float64) Trimmed {
	sorted := slices.Sorted(slices.Values(sample))
	cut := int(share * float64(len(sorted)))
	kept := sorted[cut : len(sorted)-cut]
	for i := range cut {
		sorted[i], sorted[len(sorted)-1-i] = kept[0], kept[len(kept)-1]
	}
	n, h := float64(len(sorted)), float64(len(kept))
	return Trimmed{stat.Mean(kept, nil), stat.StdDev(sorted, nil) * math.Sqrt((n-1)/(h*(h-1))), h - 1}
}

// HermiteMoments sums He_k(z)/√k! for k = 1 … 4: the tests of a mean, a variance, a skewness and a kurtosis against
// those of N(0,1). Under that law the four terms are uncorrelated, with mean 0 and variance 1.
type HermiteMoments [4]float64

// Add adds the terms of each value.
func (h *HermiteMoments) Add(values []float64) {
	var first, second, third, fourth float64
	for _, z := range values {
		square := z * z
		first, second, third, fourth = first+z, second+square, third+square*z, fourth+square*square
	}
	n := float64(len(values))
	h[0] += first
	h[1] += (second - n) / math.Sqrt2
	h[2] += (third - 3*first) / math.Sqrt(6)
	h[3] += (fourth - 6*second + 3*n) / math.Sqrt(24)
}

// SameLaw returns the p-value of the two-sample Kolmogorov–Smirnov test, by the bound 2 exp(−2D²nm/(n+m)),
// which is sharp for large samples and small p.
func SameLaw(a, b []float64) float64 {
	distance := stat.KolmogorovSmirnov(slices.Sorted(slices.Values(a)), nil, slices.Sorted(slices.Values(b)), nil)
	n, m := float64(len(a)), float64(len(b))
	return min(1, 2*math.Exp(-2*distance*distance*n*m/(n+m)))
}
