package amp

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// rectangularTwin is AMP on a dense rectangular matrix, with uᵗ and vᵗ⁻¹.
type rectangularTwin struct {
	Experiment
	w          *mat.Dense
	u, v       []float64
	bRows      float64
	onsagerCut float64
}

// follow checks that the run, which is at step 0, goes as the twin does.
func (r rectangularTwin) follow(t *testing.T, run *instance) {
	t.Helper()
	n, weight := float64(r.N), 1-r.onsagerCut
	for range 4 {
		v, bColumns := posterior(r.Model.Columns, field(r.w.T(), r.u, n, weight*r.bRows, r.v, r.Delta), floats.Dot(r.u, r.u)/(n*r.Delta))
		expectClose(t, "u", run.Estimate, r.u)
		expectClose(t, "v", run.Columns.Estimate, v)
		expectClose(t, "μ", []float64{run.Strength()}, []float64{floats.Dot(v, run.ColumnSignal) / (n * r.Delta)})
		m, err := r.measure(t.Context(), run)
		check(t, err)
		expectMeasured(t, m, r.u, run.Signal, spikeError(r.u, v, run.Signal, run.ColumnSignal))
		u, bRows := posterior(r.Prior, field(r.w, v, n, weight*bColumns/n, r.u, r.Delta), floats.Dot(v, v)/(n*r.Delta))
		r.u, r.v, r.bRows = u, v, bRows/n
		check(t, r.step(t.Context(), run))
	}
}

func TestRectangularAMPIsItsRecursion(t *testing.T) {
	for _, e := range []Experiment{
		{Model: spike.MustParse("rectangular:1.5", biasedColumns)},
		{Model: spike.MustParse("rectangular:0.4", biasedColumns), Stored: true},
	} {
		e.Prior, e.Delta, e.N = prior.MustParse(biased), 0.5, 40
		const assumed, cut = 1.25, 0.1
		run, w := started(t, e, func(run *Run) error { run.Delta, run.OnsagerWeight = assumed, 1-cut; return nil })
		e.Delta = assumed
		u, v := slices.Repeat([]float64{e.Prior.Mean}, e.N), make([]float64, int(e.Model.Alpha*40))
		rectangularTwin{Experiment: e, w: w, u: u, v: v, onsagerCut: cut}.follow(t, run)
	}
}

func TestTheRectangularSpectralStartIsItsFormula(t *testing.T) {
	const n, alpha, delta = 60, 1.5, 0.5
	for _, length := range []float64{3, -0.5} {
		e := Experiment{Model: spike.MustParse("rectangular:1.5", skewedColumns), Prior: prior.MustParse(skewed), Delta: delta, N: n, Stored: true, FixedComposition: true}
		var a, b []float64
		run, w := started(t, e, func(run *Run) error {
			var gram mat.Dense
			w := reveal(t, n, alpha*n, run.Matrix.Apply)
			gram.Mul(w, w.T())
			var square float64
			a, square = topVector(&gram, run.Signal)
			b = field(w.T(), a, square, 0, make([]float64, alpha*n), 1)
			top, err := run.Top(t.Context(), 1)
			check(t, err)
			if math.Abs(top.Value-math.Sqrt(square/n)) > top.Residual || top.Residual > top.Value/100 ||
				math.Abs(floats.Dot(top.Vector, a)*floats.Dot(top.ColumnVector, b)-1) > 1e-4 {
				t.Errorf("the top is %v ± %v, want %v", top.Value, top.Residual, math.Sqrt(square/n))
			}
			return run.StartFrom(t.Context(), scaled(length, a))
		})
		v, vColumns := e.Prior.V, e.Model.Columns.V
		theta := alpha * v * vColumns / delta
		cRows, cColumns := (theta*theta-alpha)/(theta*theta+theta), (theta*theta-alpha)/(theta*theta+alpha*theta)
		snr := alpha * vColumns * cColumns / delta
		u, variances := posterior(e.Prior, scaled((snr+1/v)*math.Sqrt(n*v*cRows), a), snr)
		rectangularTwin{Experiment: e, w: w, u: u, v: scaled(math.Sqrt(alpha*n*vColumns*cColumns), b), bRows: variances / n}.follow(t, run)
	}
}
