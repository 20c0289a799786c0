package kernel

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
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

func TestExpm1AgreesWithItsTwin(t *testing.T) {
	points := []float64{0, math.Inf(-1), -750, 710, math.Inf(1), 1e300, -1e300, 1e-300}
	for x := 1e-18; x < 708; x *= 1.001 {
		points = append(points, x, -x)
	}
	values := slices.Clone(points)
	Expm1(values)
	for i, x := range points {
		if got, want := values[i], math.Expm1(x); got != want && !(math.Abs(got/want-1) <= 0x1p-50) {
			t.Fatalf("expm1(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestLogAgreesWithItsTwin(t *testing.T) {
	points := []float64{1, 0x1p-1022, math.MaxFloat64, math.Sqrt2}
	for x := 1e-16; x < 700; x *= 1.001 {
		points = append(points, math.Exp(x), math.Exp(-x))
	}
	values := slices.Clone(points)
	Log(values)
	for i, x := range points {
		if got, want := values[i], math.Log(x); !(math.Abs(got-want) <= 0x1p-50*math.Abs(want)) {
			t.Fatalf("ln(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestAStretchAgreesWithItsTwin(t *testing.T) {
	var rule Rule
	for i := range rule.Nodes {
		rule.Nodes[i], rule.Weights[i] = float64(i)/24, 1/float64(i+3)
	}
	rivals := []Rival{{[3]float64{-1, 2, -0.5}, 0.3, 0.1, 0.7, 1.5}, {[3]float64{0.5, -3, 0}, 2, 0, 0, 0.3}, {[3]float64{-900, 1, 1}, 1, 1, 1, 1}}
	for count := range len(rivals) + 1 {
		got := Stretch{Lead: Rival{[3]float64{-2, 0.4, -0.3}, 1, 0.2, 0.5, 2}, Half: 2.5}
		want := got
		// The exponents are under 8, and at most a digit cancels.
		near := cmpopts.EquateApprox(1e-13, 0)
		if diff := cmp.Diff(want.sumInGo(&rule, rivals[:count]), got.Sum(&rule, rivals[:count]), near) + cmp.Diff(want, got, near); diff != "" {
			t.Errorf("%d rivals: %s", count, diff)
		}
		if useAVX512 {
			var narrow MomentSums
			stretchAVX2(&narrow, &want, &rule, rivals[:count])
			if wide := got.Sum(&rule, rivals[:count]); narrow != wide || want != got {
				t.Errorf("%d rivals: AVX2 gives %v, and AVX-512 %v", count, narrow, wide)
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
