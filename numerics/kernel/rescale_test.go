package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRescaleAgreesWithItsTwinAndSeesEveryEntry(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	same := func(a, b float32) bool { return a == b || a != a && b != b }
	for _, odd := range []float32{-100, 1e-20, 3e38, float32(math.NaN())} {
		for place := range 27 {
			single, double := wholeNumbers(rng, 27), make([]float64, 27)
			single[place] = odd
			AddWidened(double, single, 1)
			from32, from64, twin := make([]float32, 27), make([]float32, 27), make([]float32, 27)
			want := rescaleGo(twin, single, 2)
			if !same(Rescale(from32, single, 2), want) || !same(Rescale(from64, double, 2), want) || want < -2*odd || odd != odd && want == want ||
				!slices.EqualFunc(from32, twin, same) || !slices.EqualFunc(from64, twin, same) || odd == 1e-20 && twin[place] != 0 {
				t.Fatalf("%v at %d: %v and %v, want %v, whose largest is %v", odd, place, from32, from64, twin, want)
			}
		}
	}
}
