package lazy

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Each iteration is x ← kept · x + mixed · W x/√n. They grow, shrink by 1e-9, settle, wander, leap and vanish.
func TestAnIterationsProductsAreThoseOfOneMatrix(t *testing.T) {
	const n, steps = 5000, 40
	signal := slices.Repeat([]float64{1, -1}, n/2)
	for _, c := range []struct{ kept, mixed float64 }{{1, 0.2}, {0.6, 0.02}, {1, 1e-5}, {0, 1}, {1e7, 1e6}, {0, 0}} {
		matrix, _ := New(signal, 1, 7)
		queries, products := [][]float64{slices.Repeat([]float64{1e-140}, n)}, [][]float64{}
		for step := range steps {
			x, product, next := queries[step], make([]float64, n), make([]float64, n)
			_, err := matrix.Iterate(t.Context(), Iteration{
				Query: x, Product: product, Next: next, Square: floats.Dot(x, x), Overlap: floats.Dot(x, signal),
				Then: func(lo, hi int, _ []float64) {
					floats.AddScaled(floats.ScaleTo(next[lo:hi], c.kept, x[lo:hi]), c.mixed/math.Sqrt(n), product[lo:hi])
				},
			})
			if err != nil {
				t.Fatal(c, step, err)
			}
			queries, products = append(queries, next), append(products, product)
		}
		again := make([]float64, n)
		for step, product := range products {
			// Each of the two may drop a part of the query, and the noise has the norm 2√n.
			most := 2 * spanTolerance * 2 * math.Sqrt(n) * floats.Norm(queries[step], 2)
			if err := matrix.Apply(t.Context(), again, queries[step]); err != nil || !(floats.Distance(product, again, 2) <= most) {
				t.Fatalf("%v, step %d: the products differ by %g, more than %g (%v)", c, step, floats.Distance(product, again, 2), most, err)
			}
		}
	}
}
