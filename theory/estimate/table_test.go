package estimate_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/estimate"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

type tableCase struct {
	rowPrior, columnPrior string
	strength              float64 // 1 at the spectral threshold
	rows, columns         int
}

func (c tableCase) told() estimate.Options {
	u, v := prior.MustParse(c.rowPrior), prior.MustParse(c.columnPrior)
	return estimate.Options{Prior: u, ColumnPrior: v, Delta: math.Sqrt(float64(c.columns)/float64(c.rows)) * u.V * v.V / c.strength}
}

func (c tableCase) instance(seed random.Seed) (w *mat.Dense, u, v []float64) {
	told, u, v := c.told(), make([]float64, c.rows), make([]float64, c.columns)
	told.Prior.Sample(u, seed.Named("rows"))
	told.ColumnPrior.Sample(v, seed.Named("columns"))
	w = normal(c.rows, c.columns, seed.Named("noise"))
	w.Apply(func(i, j int, z float64) float64 {
		return u[i]*v[j]/math.Sqrt(float64(c.rows)) + math.Sqrt(told.Delta)*z
	}, w)
	return w, u, v
}

func storedTable(w *mat.Dense) *model.Rectangular {
	m := must(model.NewRectangular(w.Dims()))
	m.Unit = mat.Max(w)
	for i := range w.RawMatrix().Rows {
		for j, entry := range w.RawRowView(i) {
			m.Row(i)[j] = float32(entry / m.Unit)
		}
	}
	return m
}

// standardise gives each column the mean 0 and the variance 1.
func standardise(w *mat.Dense) {
	for j := range w.RawMatrix().Cols {
		column := mat.Col(nil, j, w)
		mean, spread := stat.MeanStdDev(column, nil)
		floats.AddConst(-mean, column)
		w.SetCol(j, floats.ScaleTo(column, 1/spread, column))
	}
}

func ExampleFromTable() {
	samples, _, _ := tableCase{"rademacher", "gaussian", 4, 300, 600}.instance(1)
	result, _ := estimate.FromTable(context.Background(), storedTable(samples), estimate.Options{})
	fmt.Printf("%s: %d clusters among %d samples of %d features\n", result.Outcome, len(result.Prior.Components), len(result.Mean), len(result.Columns.Mean))
	// Output: estimated: 2 clusters among 300 samples of 600 features
}

func TestLearningATablesPriorsCostsUnderFivePercentAndPredictsBothErrors(t *testing.T) {
	const most = 1.05
	cases := []tableCase{
		{"sparse-rademacher:0.1", "gaussian", 1.6, 2000, 1000},
		{"gaussian", "gauss-bernoulli:0.2", 2, 700, 2000},
		{"bernoulli:0.3", "atoms:-3=0.1,-1=0.4,1=0.3,4=0.2", 1.8, 1000, 1500},
	}
	if testing.Short() {
		t.Skip("the instances are large")
	}
	for _, c := range cases {
		var costs, predictions [2][]float64
		for k := range max(3, *instances/20) {
			w, u, v := c.instance(random.Seed(k))
			m := storedTable(w)
			learnt, told := must(estimate.FromTable(t.Context(), m, estimate.Options{})), must(estimate.FromTable(t.Context(), m, c.told()))
			if learnt.Mean == nil || told.Mean == nil || !learnt.Unscaled || told.Unscaled {
				t.Fatalf("%v, seed %d: %s %s; told, %s %s", c, k, learnt.Outcome, learnt.Reason, told.Outcome, told.Reason)
			}
			if delta := c.told().Delta; math.Abs(learnt.Delta/delta-1) > 4*math.Sqrt(2/float64(c.rows*c.columns)) || math.Abs(learnt.Columns.Prior.V-1) > 1e-5 {
				t.Errorf("%v: Δ is %v for %v, and E V² is %v", c, learnt.Delta, delta, learnt.Columns.Prior.V)
			}
			scale := c.told().ColumnPrior.V // which the learnt columns lack, and the learnt rows have instead
			rows, columns := estimate.UnscaledError(learnt.Mean, u), estimate.UnscaledError(learnt.Columns.Mean, v)
			costs[0], costs[1] = append(costs[0], rows/estimate.Error(told.Mean, u)), append(costs[1], columns/estimate.Error(told.Columns.Mean, v))
			if learnt.Outcome == estimate.Estimated { // the rate of false misfits has its own test
				predictions[0] = append(predictions[0], learnt.PredictedMSE/scale/rows)
				predictions[1] = append(predictions[1], learnt.Columns.PredictedMSE*scale/columns)
			}
		}
		for side := range costs {
			cost, prediction := median(costs[side]), median(predictions[side])
			t.Logf("%v, side %d: cost %.3f, prediction %.3f", c, side, cost, prediction)
			if cost > most || math.Abs(prediction-1) > 0.15 {
				t.Errorf("%v, side %d: the error is %.3f of the told one, and the prediction %.3f of the error", c, side, cost, prediction)
			}
		}
	}
}

func TestASparseFactorIsEstimatedBetterThanByTheTopSingularVector(t *testing.T) {
	if testing.Short() {
		t.Skip("dense tables are factorised")
	}
	for seed := range random.Seed(3) {
		w, u, _ := tableCase{"sparse-rademacher:0.1", "gaussian", 2.5, 600, 150}.instance(seed)
		var svd mat.SVD
		var left mat.Dense
		svd.Factorize(w, mat.SVDThinU)
		svd.UTo(&left)
		r := must(estimate.FromTable(t.Context(), storedTable(w), estimate.Options{}))
		if r.Outcome != estimate.Estimated {
			t.Fatal(seed, r.Outcome, r.Reason)
		}
		if ours, theirs := estimate.UnscaledError(r.Mean, u), estimate.UnscaledError(mat.Col(nil, 0, &left), u); ours >= theirs {
			t.Errorf("seed %d: the error is %.3g, and the singular vector's %.3g", seed, ours, theirs)
		}
	}
}

func TestOneGivenPriorSetsTheScaleAndSignOfBothFactors(t *testing.T) {
	c := tableCase{"atoms:-30=0.7,80=0.3", "atoms:0=0.6,-0.002=0.4", 6, 300, 200}
	for seed := range random.Seed(3) {
		w, u, v := c.instance(seed)
		for _, options := range []estimate.Options{{Prior: c.told().Prior}, {ColumnPrior: c.told().ColumnPrior}, c.told()} {
			r := must(estimate.FromTable(t.Context(), storedTable(w), options))
			// The singular vectors miss a sixth of the signal's square at most.
			if r.Outcome != estimate.Estimated || floats.Distance(r.Mean, u, 2) > 0.4*floats.Norm(u, 2) || floats.Distance(r.Columns.Mean, v, 2) > 0.4*floats.Norm(v, 2) {
				t.Errorf("seed %d, %v: %s %s, with %v and %v", seed, options, r.Outcome, r.Reason, r.Prior, r.Columns.Prior)
			}
		}
	}
}

func TestABiasedFactorIsFoundWithoutAnOutlier(t *testing.T) {
	if testing.Short() {
		t.Skip("the instances are large")
	}
	for _, c := range []tableCase{{"bernoulli:0.4", "rademacher", 0.95, 3000, 500}, {"rademacher", "bernoulli:0.4", 0.95, 500, 3000}} {
		w, u, v := c.instance(1)
		r := must(estimate.FromTable(t.Context(), storedTable(w), estimate.Options{}))
		told := c.told()
		if r.Outcome != estimate.Estimated || estimate.UnscaledError(r.Mean, u) > told.Prior.Variance || estimate.UnscaledError(r.Columns.Mean, v) > told.ColumnPrior.Variance {
			t.Errorf("%v: %s: %s", c, r.Outcome, r.Reason)
		}
	}
}

func TestTablesThatDoNotFitGetNoPrediction(t *testing.T) {
	c := tableCase{"rademacher", "gaussian", 5, 200, 120}
	noise, sign := math.Sqrt(c.told().Delta), func(i int) float64 { return float64(i%2*2 - 1) }
	for cause, misfit := range map[string]struct {
		change  func(i, j int, entry float64) float64
		options estimate.Options
	}{
		"several spikes":         {change: func(i, j int, w float64) float64 { return w + 0.15*noise*sign(i)*sign(j) }},
		"centre each column":     {change: func(_, j int, w float64) float64 { return w + noise*float64(j%5) }},
		"centre each row":        {change: func(i, _ int, w float64) float64 { return w + noise*sign(i) }},
		"between columns":        {change: func(_, j int, w float64) float64 { return w * (1 + sign(j)/4) }},
		"between rows":           {change: func(i, _ int, w float64) float64 { return w * (1 + sign(i)/4) }},
		"is -999, as are 59":     {change: func(i, j int, w float64) float64 { return where(i < 10 && j < 6, -999, w) }},
		"rows' last field":       {options: estimate.Options{Prior: prior.MustParse("sparse-rademacher:0.3")}},
		"times as strong":        {options: estimate.Options{Prior: prior.MustParse("rademacher"), ColumnPrior: prior.MustParse("gauss-bernoulli:0.1")}},
		"and the noise has vari": {options: estimate.Options{Delta: 1.3 * noise * noise}},
	} {
		w, _, _ := c.instance(1)
		if misfit.change != nil {
			w.Apply(misfit.change, w)
		}
		r := must(estimate.FromTable(t.Context(), storedTable(w), misfit.options))
		if r.Outcome != estimate.Misfit || !strings.Contains(r.Reason, cause) || !math.IsNaN(r.PredictedMSE) || !math.IsNaN(r.Columns.PredictedMSE) {
			t.Errorf("%s: %s, predicting %v: %s", cause, r.Outcome, r.PredictedMSE, r.Reason)
		}
	}
}

func TestNoiseWithOneOddColumnOrWithMeansHoldsNoSignal(t *testing.T) {
	for cause, change := range map[string]func(i, j int, entry float64) float64{
		"column 4 alone":     func(_, j int, z float64) float64 { return where(j == 3, 3*z, z) },
		"row 1 alone":        func(i, _ int, z float64) float64 { return where(i == 0, 6*z, z) },
		"row 8 alone":        func(i, _ int, z float64) float64 { return where(i == 7, 6*z, z) },
		"centre each column": func(_, j int, z float64) float64 { return z + float64(j) },
		"far less noise":     func(_, j int, z float64) float64 { return where(j == 3, 0, z) },
	} {
		w := normal(300, 60, 1)
		w.Apply(change, w)
		want := estimate.Misfit
		if strings.HasSuffix(cause, "alone") { // a signal of one entry looks the same
			want = estimate.Inconclusive
		}
		if r := must(estimate.FromTable(t.Context(), storedTable(w), estimate.Options{})); r.Outcome != want || !strings.Contains(r.Reason, cause) {
			t.Errorf("%s: %s: %s", cause, r.Outcome, r.Reason)
		}
	}
}

func TestAStandardisedTableStillFits(t *testing.T) {
	for _, c := range []tableCase{{"rademacher", "gaussian", 3, 40, 600}, {"rademacher", "gaussian", 3, 600, 40}} {
		w, _, _ := c.instance(1)
		standardise(w)
		if r := must(estimate.FromTable(t.Context(), storedTable(w), estimate.Options{})); r.Outcome != estimate.Estimated {
			t.Errorf("%v: %s: %s", c, r.Outcome, r.Reason)
		}
	}
}
