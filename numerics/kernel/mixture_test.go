package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestMixtureAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for count := 1; count < 8; count++ {
		m := Mixture{Shift: 0.3}
		for k := range count {
			m.Terms = append(m.Terms, Term{rng.NormFloat64(), rng.NormFloat64(), float64(k), float64(k%2) * rng.Float64()})
		}
		points := make([]float64, 203)
		for i := range points {
			points[i] = rng.NormFloat64() * math.Pow(10, float64(i%4))
		}
		means, variances := make([]float64, len(points)), make([]float64, len(points))
		sum, wantSum := m.Apply(means, variances, points), 0.0
		for i, point := range points {
			mean, variance := m.At(point)
			wantSum += variance
			// A log-weight carries a rounding error in proportion to its size.
			tolerance := 1e-13 * (1 + point*point)
			if !(math.Abs(means[i]-mean) <= tolerance*(1+math.Abs(mean)) && math.Abs(variances[i]-variance) <= tolerance*variance+1e-300) {
				t.Fatalf("%d terms at %v: got %v ± %v, want %v ± %v", count, point, means[i], variances[i], mean, variance)
			}
		}
		if math.Abs(sum-wantSum) > 1e-12*wantSum || m.Apply(means, nil, points) != sum {
			t.Errorf("%d terms: the variances sum to %v, want %v", count, sum, wantSum)
		}
	}
}
