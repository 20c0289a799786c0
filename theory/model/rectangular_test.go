package model_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/lazy"
	"github.com/spikecheck/spikecheck/theory/model"
)

func TestARectangularObservationIsOneGaussianMatrixBothWays(t *testing.T) {
	const delta = 0.01
	for _, shape := range [][2]int{{150, 70}, {5, 4200}} {
		rows, columns := shape[0], shape[1]
		u, v := normals(rows, 1000), normals(columns, 1001)
		revealed, stored := new(lazy.Rectangular), must(model.NewRectangular(rows, columns))
		must(0, revealed.Reset(u, v, delta, 1))
		must(0, stored.Observe(t.Context(), u, v, model.Gaussian{Variance: delta}, 1))
		for _, m := range []model.RectangularOperator{revealed, stored} {
			// Products with dense, nearly parallel vectors on both sides come first, and then every row.
			type product struct{ left, right, onRight, onLeft []float64 }
			var products []product
			for k := range min(rows, columns) / 2 {
				p := product{normals(rows, random.Seed(k)), normals(columns, random.Seed(500+k)), make([]float64, rows), make([]float64, columns)}
				floats.AddConst(20, p.left)
				must(0, m.Apply(t.Context(), p.onRight, p.right))
				must(0, m.ApplyTransposed(t.Context(), p.onLeft, p.left))
				products = append(products, p)
			}
			w := mat.NewDense(rows, columns, nil)
			var noise []float64
			for i := range rows {
				unit := make([]float64, rows)
				unit[i] = 1
				must(0, m.ApplyTransposed(t.Context(), w.RawRowView(i), unit))
				for j := range columns {
					noise = append(noise, (w.At(i, j)-u[i]*v[j]/math.Sqrt(float64(rows)))/math.Sqrt(delta))
				}
			}
			for _, p := range products {
				if miss := max(missOf(w, p.right, p.onRight), missOf(w.T(), p.left, p.onLeft)); miss > 2e-5 {
					t.Fatalf("%T %v: the products disagree by %v", m, shape, miss)
				}
			}
			mean, variance := stat.MeanVariance(noise, nil)
			if spread := 1 / math.Sqrt(float64(len(noise))); math.Abs(mean) > 4*spread || math.Abs(variance-1) > 4*math.Sqrt2*spread {
				t.Errorf("%T %v: the noise has mean %v and variance %v", m, shape, mean, variance)
			}
		}
	}
}

// missOf is the distance from got to W x, over the norm of got.
func missOf(w mat.Matrix, x, got []float64) float64 {
	var want mat.VecDense
	want.MulVec(w, mat.NewVecDense(len(x), x))
	return floats.Distance(want.RawVector().Data, got, 2) / floats.Norm(got, 2)
}

func TestAnOffsetIsAddedToEveryEntry(t *testing.T) {
	square, wide := must(model.NewSymmetric(2)), must(model.NewRectangular(2, 3))
	square.Unit, square.Offset, wide.Unit, wide.Offset = 2, 1e9, 2, 1e9
	copy(square.Upper(0), []float32{1, 2})
	copy(wide.Row(1), []float32{1, 2, 3})
	row, onRight, onLeft := make([]float64, 2), make([]float64, 2), make([]float64, 3)
	square.Row(row, 1)
	must(0, wide.Apply(t.Context(), onRight, []float64{0, 0, 2}))
	must(0, wide.ApplyTransposed(t.Context(), onLeft, []float64{0, -1}))
	for _, c := range [][2][]float64{
		{{square.At(1, 0), wide.At(1, 2)}, {1e9 + 4, 1e9 + 6}},
		{row, {1e9 + 4, 1e9}},
		{apply(square, []float64{2, 0}), {2e9 + 4, 2e9 + 8}},
		{onRight, {2e9, 2e9 + 12}},
		{onLeft, {-1e9 - 2, -1e9 - 4, -1e9 - 6}},
	} {
		if !floats.Equal(c[0], c[1]) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

func TestTheColumnsAreTheNearestWholeNumberAndAtLeastOne(t *testing.T) {
	if got := [...]int{model.Columns(10, 0.26), model.Columns(10, 0.24), model.Columns(10, 0.01)}; got != [...]int{3, 2, 1} {
		t.Error(got)
	}
}
