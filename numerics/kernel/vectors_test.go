package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVectorKernelsAreTheirDefinitionsAtEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 70 {
		narrow, other := wholeNumbers(rng, n), wholeNumbers(rng, n)
		x, y, want := make([]float64, n), make([]float64, n), make([]float64, n)
		var sums [5]float64
		for i := range n {
			x[i], y[i] = float64(narrow[i]), float64(other[i])
			want[i] = 3*x[i] - 2*y[i]
			for k, term := range [...]float64{(x[i] - y[i]) * (x[i] - y[i]), (x[i] + y[i]) * (x[i] + y[i]), x[i] * y[i], x[i] * x[i], y[i] * y[i]} {
				sums[k] += term
			}
		}
		if square, product := Products(x, y); Compare(x, y) != sums || square != sums[3] || product != sums[2] {
			t.Errorf("n = %d: got %v, %v and %v, want %v", n, Compare(x, y), square, product, sums)
		}
		Combine(x, 3, x, -2, y)
		Combine(y, 3, narrow, -2, y)
		if !slices.Equal(x, want) || !slices.Equal(y, want) {
			t.Errorf("n = %d: got %v and %v, want %v", n, x, y, want)
		}
	}
}
