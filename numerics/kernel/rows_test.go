package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// wholeNumbers are small enough for every sum of products to be exact in float32, in any order.
func wholeNumbers(rng *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(rng.IntN(17) - 8)
	}
	return values
}

func TestRowKernelsAreTheirDefinitionsAtEveryShape(t *testing.T) {
	const offset = 3
	rng := rand.New(rand.NewPCG(1, 2))
	for n := 0; n < 600; n += 1 + n/70*36 {
		rows, weights := make([][]float32, n%11), make([]float64, n%11)
		x := wholeNumbers(rng, n)
		sum, wantSum := make([]float32, n), make([]float32, n)
		dots, wantDots := make([]float64, len(rows)), make([]float64, len(rows))
		for k := range rows {
			rows[k], weights[k], dots[k] = wholeNumbers(rng, offset+n), float64(k-4), 1
			wantDots[k] = 1
			for i, entry := range rows[k][offset:] {
				wantDots[k] += float64(entry * x[i])
				wantSum[i] += float32(weights[k]) * entry
			}
		}
		Sweep{X: x, Dots: dots}.Over(rows, offset)
		Sweep{Sum: sum, Weights: weights}.Over(rows, offset)
		fused := Sweep{Sum: make([]float32, n), Weights: weights, X: x, Dots: slices.Repeat([]float64{1}, len(rows))}
		fused.over(rows, offset, false)
		if diff := cmp.Diff(wantDots, dots) + cmp.Diff(wantSum, sum) + cmp.Diff(wantDots, fused.Dots) + cmp.Diff(wantSum, fused.Sum); diff != "" {
			t.Fatalf("n = %d: %s", n, diff)
		}
	}
}

func TestSweepsHaveTheSameBitsAtBothWidths(t *testing.T) {
	if !useAVX512 {
		t.Skip("needs AVX-512")
	}
	source := randomNormalState()
	rows := make([][]float32, 8)
	for k := range rows {
		rows[k] = make([]float32, 1000)
		source.Fill(rows[k])
	}
	result := func(wide bool) Sweep {
		s := Sweep{Sum: make([]float32, 1000), Weights: []float64{0.1, 2, -3, 0.4, 5, 0.6, 7}, X: rows[7], Dots: make([]float64, 7)}
		s.over(rows[:7], 0, wide)
		return s
	}
	if diff := cmp.Diff(result(false), result(true)); diff != "" {
		t.Error(diff)
	}
}

func TestAddSymmetricIsTheProductWithRowsAndTheirMirrorImages(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for n := 1; n < 70; n++ {
		packed, x, count := wholeNumbers(rng, n*(n+1)/2), wholeNumbers(rng, n), n-n%3
		got, want := make([]float32, n), make([]float32, n)
		for i, place := 0, 0; i < count; i++ {
			for j := i; j < n; j, place = j+1, place+1 {
				want[i] += packed[place] * x[j]
				if j > i {
					want[j] += packed[place] * x[i]
				}
			}
		}
		AddSymmetric(got, packed, x, count)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("n = %d: %s", n, diff)
		}
	}
}

func TestConversionsScaleAndFlushTinyValues(t *testing.T) {
	src := []float64{1, -3, 1e-20, 0.1, -1e-20, 7, 0x1p-41, 0x1p-42, 5}
	want := []float32{2, -6, 0, 0.2, 0, 14, 0x1p-40, 0, 10}
	got, twin := make([]float32, len(src)), make([]float32, len(src))
	Rescale(got, src, 2)
	rescaleGo(twin, src, 2)
	if diff := cmp.Diff(want, got) + cmp.Diff(want, twin); diff != "" {
		t.Error(diff)
	}
}
