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

func TestPowerSumsAgreeWithTheirTwin(t *testing.T) {
	var (
		nodes     Nodes
		got, want [4]Nodes
	)
	for i := range nodes {
		nodes[i] = float64(i) / 7
	}
	rivals := []Rival{{[3]float64{-1, 2, -0.5}, 0.3, 0.1, 0.7}, {[3]float64{0.5, -3, 0}, 2, 0, 0}, {[3]float64{-900, 1, 1}, 1, 1, 1}}
	for count := range len(rivals) + 1 {
		AddPowerSums(&got, &nodes, rivals[:count])
		addPowerSums(&want, &nodes, rivals[:count])
	}
	for n := range got {
		for i := range nodes {
			if !(math.Abs(got[n][i]/want[n][i]-1) < 1e-14) { // every term is positive, and its exponent is under 8
				t.Fatalf("moment %d at %v: got %v, want %v", n, nodes[i], got[n][i], want[n][i])
			}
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
