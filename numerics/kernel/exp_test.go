package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestExpAgreesWithItsTwin(t *testing.T) {
	points := []float64{0, math.Inf(-1), -1e300, -750, 710, 1e300, math.Inf(1), math.NaN()}
	for x := 1e-18; x < 708; x *= 1.001 {
		points = append(points, x, -x)
	}
	values := slices.Clone(points)
	Exp(values)
	for i, x := range points {
		// Each of the two may be two units from the truth.
		if got, want := values[i], math.Exp(x); got != want && math.IsNaN(got) != math.IsNaN(x) || math.Abs(got-want) > 0x1p-50*min(got, want) {
			t.Fatalf("exp(%v) = %v, want %v", x, got, want)
		}
	}
}

func BenchmarkExp(b *testing.B) {
	values := make([]float64, 40)
	for b.Loop() {
		clear(values)
		Exp(values)
	}
}
