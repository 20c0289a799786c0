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
	rng := rand.New(rand.NewPCG(1, 2))
	for f, form := range panelForms {
		for _, depth := range []int{1, 2, 27, 131} {
			a, b, got := smallIntegers(rng, depth), smallIntegers(rng, depth), smallIntegers(rng, Lanes+1)
			want := slices.Clone(got)
			for at := range Lanes * Lanes {
				for k := range depth {
					want[at/Lanes][at%Lanes] += a[k][at/Lanes] * b[k][at%Lanes]
				}
			}
			form.addProduct(&got[0], &a[0], &b[0], depth)
			if !slices.Equal(got, want) {
				t.Errorf("form %d, depth %d: got %v, want %v", f, depth, got, want)
			}
		}
	}
}

func TestEveryFormOfTheEntrywiseKernelsAgreesWithItsTwin(t *testing.T) {
	results := func(form panelKernels, lows, highs int) Panel {
		const least = 6
		rng := rand.New(rand.NewPCG(3, 4))
		low, high, joint, product := smallIntegers(rng, lows), smallIntegers(rng, highs), smallIntegers(rng, lows*highs), smallIntegers(rng, lows*highs+1)
		form.kronecker(&product[0], &low[0], &high[0], least, lows, highs)
		form.marginals(&low[0], &high[0], &joint[0], lows, highs)
		form.multiplyAbove(&joint[0], &product[0], least, lows*highs)
		return slices.Concat(product, low, high, joint)
	}
	for f, form := range panelForms {
		for _, shape := range [][2]int{{1, 1}, {1, 5}, {4, 1}, {3, 9}} {
			if got, want := results(form, shape[0], shape[1]), results(panelsInGo, shape[0], shape[1]); !slices.Equal(got, want) {
				t.Errorf("form %d at %v: got %v, want %v", f, shape, got, want)
			}
		}
	}
}

func TestMarginalsSumEachIndexOut(t *testing.T) {
	low, high := Panel{{9}, {9}}, Panel{{9}, {9}}
	Marginals(low, high, Panel{{1}, {2}, {4}, {8}})
	if !slices.Equal(slices.Concat(low, high), Panel{{5}, {10}, {3}, {12}}) {
		t.Errorf("got %v and %v", low, high)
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
