package estimate

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Errorf("%s is %v, and should be %v", what, got, want)
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheBulkHasItsMomentsAndItsHarmonicsAreOrthonormal(t *testing.T) {
	for _, skew := range []float64{0, 0.3, 0.9} {
		b := bulk{skew: skew}
		for power, want := range (moments{1, 0, 1, skew, 2 + skew*skew}) {
			near(t, "a moment", b.mean(func(x float64) float64 { return powersOf(x)[power] }), want, 1e-12)
		}
		for k := range degree + 1 {
			for l := range k + 1 {
				product := b.mean(func(x float64) float64 { return b.harmonics(powersOf(x))[k] * b.harmonics(powersOf(x))[l] })
				near(t, "a product of harmonics", product, math.Floor(float64(l+1)/float64(k+1)), 1e-12)
			}
		}
	}
}

func TestTheOutlierAndItsOverlapsAreThoseOfTheReplicaTheory(t *testing.T) {
	const delta = 0.2
	p := prior.MustParse("atoms:-1=0.3,2=0.7")
	for _, c := range []struct {
		model, columns string
		sizes          []int
		skew, strength float64
	}{
		{"wigner", "", []int{100}, 0, p.V / math.Sqrt(delta)},
		{"rectangular:4", "bernoulli:0.3", []int{100, 400}, 0.5, 2 * p.V * 0.3 / delta},
		{"rectangular:1/4", "bernoulli:0.3", []int{400, 100}, 0.5, p.V * 0.3 / delta / 2},
	} {
		curve, err := replica.AnalyseModel(t.Context(), spike.MustParse(c.model, c.columns), p)
		succeed(t, err)
		want := curve.Spectrum(delta)
		e := new(examination)
		e.rest = standard{observation: &observation{sizes: c.sizes}, bulk: bulk{c.skew, 100}, variance: delta}
		e.top.size = want.Eigenvalue * math.Sqrt(float64(c.sizes[0]))
		near(t, "the strength", e.strength(), c.strength, 1e-12)
		near(t, "the outlier", e.rest.outlier(c.strength), e.rest.eigenvalue(e.top.size), 1e-12)
		for side := range c.sizes {
			near(t, "the overlap", e.overlap(side), []float64{want.CosineSquared, want.ColumnCosineSquared}[side], 1e-12)
		}
	}
}

func TestTheEdgeIsJohnstonesForAGramMatrix(t *testing.T) {
	const long, short = 900.0, 100.0
	b, roots := bulk{math.Sqrt(short / long), short}, math.Sqrt(long)+math.Sqrt(short)
	centre, spread := roots*roots, roots*math.Cbrt(1/math.Sqrt(long)+1/math.Sqrt(short))
	edge := ((centre+4*spread)/long - 1) / b.skew
	near(t, "the reach", b.skew+b.reach(), edge, 1e-12)
	near(t, "the edge", b.edge(), ((centre+3*spread)/long-1)/b.skew, 1e-12)
	near(t, "the number of samples", b.samples(), long, 1e-12)
	if !b.holds(edge-1e-9) || b.holds(edge+1e-9) || b.holds(2*b.skew-edge-1e-9) {
		t.Error("the bulk does not end at its edges")
	}
}

func TestTheCubeOfANormalQuantileIsChiSquared(t *testing.T) {
	for _, probability := range []float64{1e-6, 0.5, 1 - 1e-6} {
		near(t, "a quantile", chiSquared(1001, probability), distuv.ChiSquared{K: 1001}.Quantile(probability)/1001, 1e-4)
	}
	near(t, "the median of two", chiSquared(2, 0.5), math.Ln2, 1e-9)
}

// twins returns a spiked matrix with an offset and a unit, both stored and dense. It is symmetric if it is square.
func twins(t *testing.T, rows, columns int) (*observation, *mat.Dense) {
	rng, dense := random.Seed(1).Rand(), mat.NewDense(rows, columns, nil)
	symmetric, err := model.NewSymmetric(rows)
	succeed(t, err)
	table, err := model.NewRectangular(rows, columns)
	succeed(t, err)
	symmetric.Unit, symmetric.Offset, table.Unit, table.Offset = 3, 0.25, 3, 0.25
	for i := range rows {
		for j := range columns {
			table.Row(i)[j] = float32(rng.NormFloat64()) + float32((i%3-1)*(j%3-1))
			if rows == columns && j >= i {
				symmetric.Upper(i)[j-i] = table.Row(i)[j]
			}
		}
	}
	if rows == columns {
		dense.Apply(func(i, j int, _ float64) float64 { return symmetric.At(i, j) }, dense)
		return observeMatrix(symmetric), dense
	}
	dense.Apply(func(i, j int, _ float64) float64 { return table.At(i, j) }, dense)
	return observeTable(table), dense
}

func TestTheSpectrumAndTheResidualsAreThoseOfADenseMatrix(t *testing.T) {
	for _, shape := range [][2]int{{30, 30}, {45, 20}, {20, 45}} {
		o, dense := twins(t, shape[0], shape[1])
		s, err := o.analyse(t.Context(), 10, 1)
		succeed(t, err)
		near(t, "the top term's size", s.top.size, func() float64 {
			var svd mat.SVD
			svd.Factorize(dense, mat.SVDNone)
			return svd.Values(nil)[0]
		}(), 1e-4)

		u, v := s.top.vectors[0], s.top.vectors[o.opposite(0)]
		want, places := residuals{bySide: o.noTerm().vectors}, 0.0
		dense.Apply(func(i, j int, w float64) float64 {
			if r := w - s.top.size*u[i]*v[j]; j > i || !o.symmetric() {
				square, number := r*r/9, (w-0.25)/3
				want.add(residuals{second: square, fourth: square * square, stored: number * number, carrying: square * u[i] * u[i] * v[j] * v[j], largest: square})
				want.bySide[0][i] += square
				want.bySide[o.opposite(0)][j] += square
				places++
			}
			return w - s.top.size*u[i]*v[j]
		}, dense)
		got := s.residuals
		if !floats.EqualApprox([]float64{got.second, got.fourth, got.stored, got.carrying, got.largest, o.places(0)},
			[]float64{want.second, want.fourth, want.stored, want.carrying, want.largest, places}, 1e-10) ||
			!floats.EqualApprox(got.bySide[0], want.bySide[0], 1e-10) || !floats.EqualApprox(got.bySide[o.opposite(0)], want.bySide[o.opposite(0)], 1e-10) {
			t.Errorf("%v: the residuals are %v, and should be %v", shape, got, want)
		}

		// The rest's eigenvalues are those of the residual matrix, but for its one 0.
		var values []float64
		if o.symmetric() {
			var eigen mat.EigenSym
			eigen.Factorize(mat.NewSymDense(shape[0], dense.RawMatrix().Data), false)
			values = eigen.Values(nil)
		} else {
			var svd mat.SVD
			svd.Factorize(dense, mat.SVDNone)
			values = svd.Values(nil)
		}
		traces, err := s.rest.traces(t.Context(), s.rest.Dim(), 1)
		succeed(t, err)
		for power, trace := range traces {
			sum := -powersOf(s.rest.eigenvalue(0))[power]
			for _, value := range values {
				sum += powersOf(s.rest.eigenvalue(value))[power]
			}
			near(t, "a trace", trace, sum, 1e-2) // the top's vector has a residual of 1e-3 of the norm, which is about 10
		}
	}
}

func TestTheLikelihoodIsTheMixturesDensity(t *testing.T) {
	law, draws := []prior.Component{{Mass: 0.3, Mean: -1}, {Mass: 0.7, Mean: 2, Variance: 3}}, []float64{-2, 0.5, 4}
	want := 0.0
	for _, y := range draws {
		want += math.Log(math.Sqrt(2*math.Pi) * (0.3*distuv.Normal{Mu: -1, Sigma: 1}.Prob(y) + 0.7*distuv.Normal{Mu: 2, Sigma: 2}.Prob(y)))
	}
	near(t, "the log-likelihood", newHistogram(draws).logLikelihood(law), want, 1e-12)
	near(t, "the number of parameters", mixture{parts: law}.parameters(), 4, 0)
}

func TestAnEvenLawIsChosenForEvenDrawsAndStaysExactlyEven(t *testing.T) {
	for text, parameters := range map[string]float64{
		"atoms:-6=0.1,0=0.8,6=0.1": 2, "mixture:normal(0,2)=0.7,normal(0,80)=0.3": 3, "atoms:-3=0.5,3=0.5": 1, "atoms:-3=0.3,3=0.7": 3, "mixture:normal(2,9)=1": 2,
	} {
		p, draws, rng := prior.MustParse(text), make([]float64, 4000), random.Seed(1).Rand()
		p.SampleComposition(draws, 2)
		for i := range draws {
			draws[i] += rng.NormFloat64()
		}
		fit, err := newHistogram(draws).choose(t.Context())
		succeed(t, err)
		learnt, err := prior.New(fit.parts)
		succeed(t, err)
		if learnt.Symmetric != p.Symmetric || fit.parameters() != parameters || math.Abs(learnt.V/p.V-1) > 0.15 {
			t.Errorf("%s is learnt as %s, with %v parameters", text, learnt, fit.parameters())
		}
	}
}

func TestErrorsIgnoreWhatTheDataLeaveOpen(t *testing.T) {
	signal := []float64{3, -4}
	near(t, "the error up to sign", Error([]float64{-3, 2}, signal), 2, 1e-15)
	near(t, "the error up to scale", UnscaledError([]float64{0, 7}, signal), 4.5, 1e-15)
	near(t, "the error of 0", UnscaledError([]float64{0, 0}, signal), 12.5, 1e-15)
}
