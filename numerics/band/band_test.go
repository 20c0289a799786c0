package band_test

import (
	"context"
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/spikecheck/spikecheck/numerics/band"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// dominant returns one diagonally dominant matrix in this package's form and in gonum's.
func dominant(size, width int) (*band.Matrix, *mat.SymBandDense) {
	ours, theirs, rng := band.New(size, width), mat.NewSymBandDense(size, min(width, size-1), nil), random.Seed(1).Rand()
	for i := range size {
		column := ours.Column(i)
		column[0] = 4 * float64(width)
		for k := range column {
			column[k] += rng.Float64()
			theirs.SetSymBand(i, i+k, column[k])
		}
	}
	return ours, theirs
}

func TestSolvingUndoesMultiplying(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {3, 7}, {50, 1}, {50, 11}, {50, 16}, {20, 33}, {90, 37}} {
		ours, theirs := dominant(shape[0], shape[1])
		want, got := mat.NewVecDense(shape[0], nil), mat.NewVecDense(shape[0], nil)
		for i := range shape[0] {
			want.SetVec(i, float64(i%5-2))
		}
		got.MulVec(theirs, want)
		if !ours.Factor(t.Context()) {
			t.Fatalf("%v: not positive definite", shape)
		}
		// The condition number is under 3, and a row has at most 2·width + 1 terms.
		ours.Solve(got.RawVector().Data)
		if !mat.EqualApprox(got, want, 3*float64(2*shape[1]+1)*0x1p-52) {
			t.Errorf("%v: got %v", shape, got.RawVector().Data)
		}
	}
}

func ExampleMatrix_Factor() {
	indefinite := band.New(2, 1)
	copy(indefinite.Column(0), []float64{1, 2})
	copy(indefinite.Column(1), []float64{1})
	fmt.Println(indefinite.Factor(context.Background()))
	// Output: false
}

func BenchmarkFactor(b *testing.B) {
	b.Run("band", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			ours, _ := dominant(448, 64)
			b.StartTimer()
			ours.Factor(b.Context())
		}
	})
	b.Run("gonum", func(b *testing.B) {
		_, theirs := dominant(448, 64)
		for b.Loop() {
			new(mat.BandCholesky).Factorize(theirs)
		}
	})
}
