package amp

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/theory/model"
)

func TestTheTopSingularTripleOfARankOneMatrixIsItsFactorsAtAnyScale(t *testing.T) {
	for _, unit := range []float64{1, 1e-200, 1e200} {
		m, err := model.NewRectangular(2, 3)
		if err != nil {
			t.Fatal(err)
		}
		m.Unit = unit
		copy(m.Row(0), []float32{3, 6, 6}) // (3, 4)ᵀ (1, 2, 2)
		copy(m.Row(1), []float32{4, 8, 8})
		top, err := topSingular(t.Context(), product{2, m.Apply}, product{3, m.ApplyTransposed}, lanczos.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got := []float64{top.Value / unit, top.Vector[0] * top.ColumnVector[0], top.Vector[1] * top.ColumnVector[2]}
		if want := []float64{15 / math.Sqrt2, 3.0 / 15, 8.0 / 15}; !floats.EqualApprox(got, want, 1e-6) {
			t.Errorf("unit %v: got %v, want %v", unit, got, want)
		}
	}
}
