package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/stats"
)

func normals(rng *rand.Rand, n int, mean, deviation float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = mean + deviation*rng.NormFloat64()
	}
	return values
}

func TestATrimmedMeanHasTheSpreadThatItsStandardErrorClaims(t *testing.T) {
	const samples = 4000
	rng, sum, freedom := rand.New(rand.NewPCG(1, 2)), 0.0, 0.0
	for range samples {
		trimmed := stats.Trim(normals(rng, 32, 0, 3), 1.0/8)
		z := trimmed.Mean / trimmed.StandardError
		sum, freedom = sum+z*z, trimmed.DegreesOfFreedom
	}
	// Student's t has variance ν/(ν − 2), and its square a spread of about 1.7.
	if got, want := sum/samples, freedom/(freedom-2); math.Abs(got-want) > 4*1.7/math.Sqrt(samples) {
		t.Errorf("the standardised mean has variance %v, want %v", got, want)
	}
}

func TestHermiteMomentsAreThoseOfThePolynomials(t *testing.T) {
	var got stats.HermiteMoments
	got.Add([]float64{2})
	got.Add([]float64{0})
	for k, want := range []float64{2, (3 - 1) / math.Sqrt2, 2 / math.Sqrt(6), (-5 + 3) / math.Sqrt(24)} {
		if math.Abs(got[k]-want) > 1e-15 {
			t.Errorf("order %d: got %v, want %v", k+1, got[k], want)
		}
	}
}

func TestSameLawTellsAShiftOrAScaleFromChance(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	base := normals(rng, 2000, 0, 1)
	same, shifted, wider := stats.SameLaw(base, normals(rng, 1500, 0, 1)), stats.SameLaw(base, normals(rng, 1500, 0.3, 1)), stats.SameLaw(base, normals(rng, 1500, 0, 1.6))
	if same < 1e-3 || shifted > 1e-6 || wider > 1e-6 {
		t.Errorf("p-values %v, %v and %v", same, shifted, wider)
	}
}

func ExampleTrim() {
	fmt.Printf("%.2f\n", stats.Trim([]float64{3, 1, 2, 4, 1000}, 0.2))
	// Output: {3.00 0.82 2.00}
}
