package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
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

func TestBothWidthsOfTheMixtureGiveTheSameBits(t *testing.T) {
	if !useAVX512 {
		t.Skip("this processor has one width at most")
	}
	terms, points := []Term{{0.1, 0.7, 1, 0}, {-1, -0.4, 0, 0.3}, {0.5, 2, 3, 0}}, make([]float64, 5*mixtureStep)
	for i := range points {
		points[i] = math.Sinh(float64(i)/3 - 8)
	}
	for count := 1; count <= len(terms); count++ {
		results := func(wide bool) []float64 {
			means, variances := make([]float64, len(points)), make([]float64, len(points))
			sum := Mixture{terms[:count], 0.3}.applyVectors(means, variances, points, wide)
			return append(append(means, variances...), sum)
		}
		if narrow, wide := results(false), results(true); !slices.Equal(narrow, wide) {
			t.Errorf("%d terms: %v and %v", count, narrow, wide)
		}
	}
}

func TestTheQuickExponentialErrsNoMoreThanItsArgument(t *testing.T) {
	for x := -1e-18; x > -708; x *= 1.001 {
		if got, want := weightBelowTop(x), math.Exp(x); !(math.Abs(got/want-1) <= 0x1p-52*(3-x)) {
			t.Fatalf("exp(%v) = %v, want %v", x, got, want)
		}
	}
	if weightBelowTop(0) != 1 || weightBelowTop(math.Inf(-1)) != 0 || !math.IsNaN(weightBelowTop(math.NaN())) {
		t.Error("a limit is wrong")
	}
}
