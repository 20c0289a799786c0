package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// smallIntegers fills a panel whose sums and products are exact, in whatever order they are taken.
func smallIntegers(rng *rand.Rand, rows int) Panel {
	p := make(Panel, rows)
	for at := range rows * Lanes {
		p[at/Lanes][at%Lanes] = float64(rng.IntN(19) - 9)
	}
	return p
}

func TestEveryFormOfAddProductAddsTheMatrixProduct(t *testing.T) {
	forms := map[string]func(c, a, b Panel){"chosen": AddProduct, "go": addProductGo}
	if useAVX2 {
		forms["avx2"] = func(c, a, b Panel) { addProductAVX2(&c[0][0], &a[0][0], &b[0][0], len(a)) }
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for name, addProduct := range forms {
		for _, depth := range []int{1, 2, 27, 131} {
			a, b, got := smallIntegers(rng, depth), smallIntegers(rng, depth), smallIntegers(rng, Lanes+1)
			want := slices.Clone(got)
			for at := range Lanes * Lanes {
				for k := range depth {
					want[at/Lanes][at%Lanes] += a[k][at/Lanes] * b[k][at%Lanes]
				}
			}
			if addProduct(got, a, b); !slices.Equal(got, want) {
				t.Errorf("%s, depth %d: got %v, want %v", name, depth, got, want)
			}
		}
	}
}

func TestEntrywiseKernelsAgreeWithTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	const least = 6
	for _, shape := range [][2]int{{1, 1}, {1, 5}, {4, 1}, {3, 9}} {
		lows, highs := shape[0], shape[1]
		low, high, joint := smallIntegers(rng, lows), smallIntegers(rng, highs), smallIntegers(rng, lows*highs)
		got := smallIntegers(rng, lows*highs+lows+highs)
		want := slices.Clone(got)
		expectEqual := func(name string) {
			if !slices.Equal(got, want) {
				t.Fatalf("%s at %v: got %v, want %v", name, shape, got, want)
			}
		}
		MultiplyAbove(got, joint, least)
		multiplyAboveGo(want, joint, least)
		expectEqual("MultiplyAbove")
		Kronecker(got, low, high, least)
		kroneckerGo(want, low, high, least)
		expectEqual("Kronecker")
		Marginals(got[:lows], got[lows:][:highs], joint)
		clear(want[:lows])
		marginalsGo(want[:lows], want[lows:][:highs], joint)
		expectEqual("Marginals")
	}
}

func TestKroneckerDropsOnlySmallProducts(t *testing.T) {
	got := make(Panel, 4)
	Kronecker(got, Panel{{1}, {2}}, Panel{{3}, {5}}, 5)
	if want := (Panel{{0}, {6}, {5}, {10}}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkAddProduct(b *testing.B) {
	const depth = 128
	m, c := smallIntegers(rand.New(rand.NewPCG(5, 6)), depth), make(Panel, Lanes)
	for b.Loop() {
		AddProduct(c, m, m)
	}
	b.ReportMetric(2*depth*Lanes*Lanes*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOPS")
}
