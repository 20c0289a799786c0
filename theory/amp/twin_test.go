package amp

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// Each test here writes a recursion out on a dense matrix, and asks for the same numbers. Products are in float32.
const twinTolerance = 2e-5

// Priors with v ≠ 1 and no symmetry: with a mean, and without.
const (
	biased        = "mixture:-1=0.2,0.5=0.3,2=0.1,3=0.1,normal(1,0.5)=0.3"
	biasedColumns = "atoms:-0.5=0.3,0=0.2,1=0.4,1.5=0.1"
	skewed        = "atoms:-1=0.6,0=0.1,1=0.15,3=0.15"
	skewedColumns = "mixture:-0.5=0.75,normal(1.5,0.3)=0.25"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectClose(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !(floats.Distance(got, want, 2) <= twinTolerance*floats.Norm(want, 2)) {
		t.Fatalf("%s: got %.6g, want %.6g", what, got[:min(len(got), 6)], want[:min(len(want), 6)])
	}
}

// posterior returns η of each field and the sum of σ, straight from Bayes' rule.
func posterior(p *prior.Prior, fields []float64, a float64) (means []float64, variances float64) {
	for _, b := range fields {
		var total, first, second float64
		for _, c := range p.Components {
			k := 1 + a*c.Variance
			weight := c.Mass / math.Sqrt(k) * math.Exp((b*b*c.Variance+2*b*c.Mean-a*c.Mean*c.Mean)/(2*k))
			mean := (c.Mean + b*c.Variance) / k
			total, first, second = total+weight, first+weight*mean, second+weight*(mean*mean+c.Variance/k)
		}
		means, variances = append(means, first/total), variances+second/total-first*first/(total*total)
	}
	return means, variances
}

// reveal returns the matrix whose products apply gives.
func reveal(t *testing.T, rows, columns int, apply func(ctx context.Context, dst, x []float64) error) *mat.Dense {
	matrix, column := mat.NewDense(rows, columns, nil), make([]float64, rows)
	for j := range columns {
		unit := make([]float64, columns)
		unit[j] = 1
		check(t, apply(t.Context(), column, unit))
		matrix.SetCol(j, column)
	}
	return matrix
}

// field returns (W x/√n − onsager · echoed)/Δ.
func field(w mat.Matrix, x []float64, n, onsager float64, echoed []float64, delta float64) []float64 {
	b := make([]float64, len(echoed))
	for i := range b {
		for j := range x {
			b[i] += w.At(i, j) * x[j] / (delta * math.Sqrt(n))
		}
		b[i] -= onsager * echoed[i] / delta
	}
	return b
}

func scaled(factor float64, x []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(x)), factor, x)
}

// spikeError is the mean square of x yᵀ − u vᵀ.
func spikeError(x, y, u, v []float64) (sum float64) {
	for i := range x {
		for j := range y {
			miss := x[i]*y[j] - u[i]*v[j]
			sum += miss * miss / float64(len(x)*len(y))
		}
	}
	return sum
}

func expectMeasured(t *testing.T, got Measurement, x, signal []float64, matrixMSE float64) {
	t.Helper()
	n, distance := float64(len(x)), floats.Distance(x, signal, 2)
	expectClose(t, "the measurement", []float64{got.MSE, got.MatrixMSE, got.Overlap, got.Power, got.SignalPower},
		[]float64{distance * distance / n, matrixMSE, floats.Dot(x, signal) / n, floats.Dot(x, x) / n, floats.Dot(signal, signal) / n})
}

// started returns a run of the experiment at step 0, with the whole of its matrix.
func started(t *testing.T, e Experiment, start func(*Run) error) (run *instance, w *mat.Dense) {
	run = new(instance)
	e.Start = func(_ context.Context, run *Run) error {
		w = reveal(t, e.N, len(run.source().Estimate), run.Matrix.Apply)
		return start(run)
	}
	check(t, e.start(t.Context(), run, 0))
	return run, w
}

// topVector returns the top eigenvector of a symmetric matrix, with the sign of the signal, and its eigenvalue.
func topVector(w mat.Matrix, signal []float64) ([]float64, float64) {
	n := len(signal)
	var (
		eigen   mat.EigenSym
		vectors mat.Dense
	)
	eigen.Factorize(mat.NewSymDense(n, mat.DenseCopyOf(w).RawMatrix().Data), true)
	eigen.VectorsTo(&vectors)
	top := mat.Col(nil, n-1, &vectors)
	return scaled(math.Copysign(1, floats.Dot(top, signal)), top), eigen.Values(nil)[n-1]
}

func TestSymmetricAMPIsItsRecursion(t *testing.T) {
	const n, delta, weight = 50, 2.5, 0.9
	for _, e := range []Experiment{{}, {Stored: true}, {Side: 0.4}, {FromSignal: true}} {
		e.Prior, e.Delta, e.N = prior.MustParse(biased), delta, n
		run, w := started(t, e, func(run *Run) error { run.OnsagerWeight = weight; return nil })
		x, previous, side, b := slices.Repeat([]float64{e.Prior.Mean}, n), make([]float64, n), make([]float64, n), 0.0
		if e.Side > 0 {
			side = run.SideField
			x, _ = posterior(e.Prior, side, e.Side)
		} else if e.FromSignal {
			x = run.Signal
		}
		e.Step = func(ctx context.Context, run *Run) error {
			check(t, run.Gather(ctx))
			expectClose(t, "μ and A", []float64{run.Strength(), run.Precision},
				[]float64{floats.Dot(x, run.Signal)/(n*delta) + e.Side, floats.Dot(x, x)/(n*delta) + e.Side})
			return run.Denoise(ctx)
		}
		for step := range 4 {
			check(t, e.step(t.Context(), run))
			fields := field(w, x, n, weight*b, previous, delta)
			floats.Add(fields, side)
			next, variances := posterior(e.Prior, fields, floats.Dot(x, x)/(n*delta)+e.Side)
			x, previous, b = next, x, variances/n
			expectClose(t, "the estimate", run.Estimate, x)
			m, err := e.measure(t.Context(), run)
			check(t, err)
			expectMeasured(t, m, x, run.Signal, spikeError(x, x, run.Signal, run.Signal))
			expectClose(t, "the variance and the time", []float64{m.Variance, float64(run.Time)}, []float64{b, float64(step + 1)})
		}
	}
}

func TestTheSpectralStartIsItsFormula(t *testing.T) {
	const n, delta = 80, 0.8
	e := Experiment{Prior: prior.MustParse(skewed), Delta: delta, N: n, Stored: true, FixedComposition: true}
	for _, length := range []float64{3, -0.5} {
		run, w := started(t, e, func(*Run) error { return nil })
		u, value := topVector(w, run.Signal)
		top, err := run.Top(t.Context(), 1)
		check(t, err)
		if math.Abs(top.Value-value/math.Sqrt(n)) > top.Residual || math.Pow(floats.Dot(top.Vector, u), 2) < 1-1e-4 || top.Residual > top.Value/100 {
			t.Errorf("the top is %v ± %v, want %v", top.Value, top.Residual, value/math.Sqrt(n))
		}
		run.Damping = 0.5
		check(t, run.StartFrom(t.Context(), scaled(length, u)))
		v := e.Prior.V
		snr := (v*v - delta) / (v * delta)
		fields := scaled(v*math.Sqrt(snr/delta*n), u)
		x, variances := posterior(e.Prior, fields, snr)
		expectClose(t, "x⁰", run.Estimate, x)
		expectClose(t, "x⁻¹", run.Previous, scaled(delta/v, fields))
		expectClose(t, "b⁰ and the damping", []float64{run.Onsager, run.Damping}, []float64{variances / n, 0.5})
	}
}

func TestCoupledAMPIsItsRecursion(t *testing.T) {
	const n, delta = 12, 2.5
	r, err := ring.New(2, 9)
	check(t, err)
	for _, side := range []float64{0, 0.3} {
		e, run := CoupledExperiment{Prior: prior.MustParse(biased), Ring: r, Delta: delta, N: n, Side: side}, new(coupledRun)
		check(t, e.start(t.Context(), run, 0))
		blocks := func(x []float64) [][]float64 { return slices.Collect(slices.Chunk(x, n)) }
		size := n * r.Blocks()
		w := reveal(t, size, size, func(ctx context.Context, dst, x []float64) error {
			return run.matrix.Apply(ctx, blocks(dst), blocks(x))
		})
		x, previous, b := slices.Repeat([]float64{e.Prior.Mean}, size), make([]float64, size), make([]float64, r.Blocks())
		for mu, block := range run.blocks {
			if r.InSeed(mu) {
				copy(blocks(x)[mu], block.Signal)
			} else if side > 0 {
				start, variances := posterior(e.Prior, block.SideField, side)
				copy(blocks(x)[mu], start)
				b[mu] = variances / n
			}
		}
		for range 4 {
			measured, err := e.measure(t.Context(), run)
			check(t, err)
			check(t, e.step(t.Context(), run))
			next, nextB := slices.Clone(x), make([]float64, len(b))
			for mu, block := range run.blocks {
				own := blocks(x)[mu]
				expectMeasured(t, measured[mu], own, block.Signal, spikeError(own, own, block.Signal, block.Signal))
				if r.InSeed(mu) {
					continue
				}
				onsager, precision := 0.0, side
				for nu, other := range blocks(x) {
					onsager += r.Weight(mu, nu) * b[nu]
					precision += r.Weight(mu, nu) * floats.Dot(other, other) / (n * delta)
				}
				fields := field(w.Slice(mu*n, (mu+1)*n, 0, size), x, n, onsager, blocks(previous)[mu], delta)
				if side > 0 {
					floats.Add(fields, block.SideField)
				}
				means, variances := posterior(e.Prior, fields, precision)
				copy(blocks(next)[mu], means)
				nextB[mu] = variances / n
				expectClose(t, "a block", block.Estimate, means)
			}
			x, previous, b = next, x, nextB
		}
	}
}
