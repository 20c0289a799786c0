package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// smallIntegers fills a matrix whose products are exact, in whatever order they are summed.
func smallIntegers(rng *rand.Rand, rows, columns int) Strided {
	m := Strided{make([]float64, rows*columns), rows, columns, columns, 1}
	for i := range m.Data {
		m.Data[i] = float64(rng.IntN(19) - 9)
	}
	return m
}

func TestGemmIsTheMatrixProductAtEveryShapeAndTransposition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][3]int{{1, 1, 1}, {4, 3, 8}, {27, 9, 27}, {5, 300, 17}, {261, 130, 9}, {20, 131, 41}} {
		rows, depth, columns := shape[0], shape[1], shape[2]
		for _, a := range []Strided{smallIntegers(rng, rows, depth), smallIntegers(rng, depth, rows).T()} {
			for _, b := range []Strided{smallIntegers(rng, depth, columns), smallIntegers(rng, columns, depth).T()} {
				got, want := smallIntegers(rng, rows, columns).Data, make([]float64, rows*columns)
				Gemm(got, a, b)
				for at := range want {
					for k := range depth {
						want[at] += a.Data[at/columns*a.RowStep+k*a.ColumnStep] * b.Data[k*b.RowStep+at%columns*b.ColumnStep]
					}
				}
				if !slices.Equal(got, want) {
					t.Errorf("shape %v, row steps %d and %d: wrong product", shape, a.RowStep, b.RowStep)
				}
			}
		}
	}
}

func TestGemmTileAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	const depth, stride = 37, 11
	a, b := smallIntegers(rng, depth, tileRows).Data, smallIntegers(rng, depth, tileColumns).Data
	got := smallIntegers(rng, tileRows, stride).Data
	want := slices.Clone(got)
	gemmTile(got, stride, a, b, depth)
	gemmTileGo(want, stride, a, b, depth)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMultiplyAboveDropsOnlySmallProductsAtEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for length := range 20 {
		a, b, want := smallIntegers(rng, 1, length).Data, smallIntegers(rng, 1, length).Data, make([]float64, length)
		for i := range want {
			if a[i]*b[i] >= 6 {
				want[i] = a[i] * b[i]
			}
		}
		if MultiplyAbove(a, a, b, 6); !slices.Equal(a, want) {
			t.Errorf("got %v, want %v", a, want)
		}
	}
}

func BenchmarkGemm(b *testing.B) {
	const n = 256
	m, c := smallIntegers(rand.New(rand.NewPCG(5, 6)), n, n), make([]float64, n*n)
	for b.Loop() {
		Gemm(c, m, m)
	}
	b.ReportMetric(2*n*n*n*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOPS")
}
