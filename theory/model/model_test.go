package model_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/lazy"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func normals(n int, seed random.Seed) []float64 {
	values := make([]float64, n)
	prior.MustParse("gaussian").Sample(values, seed)
	return values
}

func apply(m model.Operator, x []float64) []float64 {
	dst := make([]float64, len(x))
	return must(dst, m.Apply(context.Background(), dst, x))
}

func TestAStoredProductIsThatOfItsRowsAtAnyScale(t *testing.T) {
	for _, n := range []int{1, 2, 7, 37, 1500} {
		for _, scale := range []float64{1, 1e-75, 1e75} {
			signal, x, row := normals(n, 1), normals(n, 2), make([]float64, n)
			floats.Scale(scale, signal)
			floats.Scale(scale, x)
			m := must(model.Observe(t.Context(), signal, model.Gaussian{Variance: math.Pow(scale, 4) / 100}, 3))
			got := apply(m, x)
			for i := range n {
				m.Row(row, i)
				// Float32 sums of n terms, each rounded by 6e-8.
				if want := floats.Dot(row, x); !(math.Abs(got[i]-want) <= 1e-6*floats.Norm(row, 2)*floats.Norm(x, 2)) || row[n/2] != m.At(i, n/2) {
					t.Fatalf("n = %d, scale %v: entry %d is %v, want %v", n, scale, i, got[i], want)
				}
			}
		}
	}
}

func TestBadVectorsAndSizesAreTypedErrors(t *testing.T) {
	var (
		input *errs.InputError
		limit *errs.LimitError
	)
	for _, m := range []model.Operator{must(lazy.New([]float64{1, 2}, 1, 1)), must(model.NewSymmetric(2))} {
		for _, x := range [][]float64{{1}, {1, math.NaN()}, {1, math.Inf(1)}} {
			if err := m.Apply(t.Context(), make([]float64, 2), x); !errors.As(err, &input) {
				t.Errorf("%T times %v: %v", m, x, err)
			}
		}
	}
	if _, err := model.NewSymmetric(math.MaxInt); !errors.As(err, &limit) {
		t.Errorf("the largest n: %v", err)
	}
}

func ExampleSymmetric() {
	m, _ := model.NewSymmetric(2)
	copy(m.Upper(0), []float32{1, 2})
	copy(m.Upper(1), []float32{3})
	product := make([]float64, 2)
	_ = m.Apply(context.Background(), product, []float64{0, 4})
	fmt.Println(product)
	// Output: [8 12]
}

func BenchmarkSymmetricApply(b *testing.B) {
	for _, n := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			x, dst := normals(n, 1), make([]float64, n)
			m := must(model.Observe(b.Context(), x, model.Gaussian{Variance: 1}, 2))
			b.SetBytes(2 * int64(n) * int64(n+1))
			for b.Loop() {
				must(dst, m.Apply(b.Context(), dst, x))
			}
		})
	}
}
