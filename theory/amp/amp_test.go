package amp_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/lazy"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestStepsAreThoseOfTheRecursionWrittenOut(t *testing.T) {
	const n, delta, rho = 60, 0.05, 0.3
	p, signal := prior.MustParse("bernoulli:0.3"), make([]float64, n)
	p.Sample(signal, 1)
	w := must(model.Observe(t.Context(), signal, model.Gaussian{Variance: delta}, 2))
	for _, damping := range []float64{0, 0.25} {
		state := must(amp.New(w, p, delta))
		state.Damping = damping
		x, previous, onsager := append([]float64(nil), state.Estimate...), make([]float64, n), 0.0
		for step := range 4 {
			next, variances := make([]float64, n), make([]float64, n)
			for i := range n {
				field := -onsager * previous[i] / delta
				for j := range n {
					field += w.At(i, j) * x[j] / (delta * math.Sqrt(n))
				}
				mean := 1 / (1 + (1-rho)/rho*math.Exp(floats.Dot(x, x)/(2*n*delta)-field))
				next[i], variances[i] = (1-damping)*mean+damping*x[i], mean*(1-mean)
			}
			x, previous, onsager = next, x, floats.Sum(variances)/n
			must(state, state.Step(t.Context()))
			if !floats.EqualApprox(state.Estimate, x, 1e-5) || !floats.EqualApprox(state.Variances(), variances, 1e-5) {
				t.Fatalf("damping %v, step %d: got %v, want %v", damping, step+1, state.Estimate, x)
			}
		}
	}
}

func TestMeasureGivesBothErrorsByTheirDefinitions(t *testing.T) {
	signal := []float64{1, -1, 1}
	state := must(amp.New(must(model.NewSymmetric(3)), prior.MustParse("rademacher"), 1))
	copy(state.Estimate, []float64{-0.5, 1, 0})
	matrixMSE := 0.0
	for i := range 9 {
		miss := state.Estimate[i/3]*state.Estimate[i%3] - signal[i/3]*signal[i%3]
		matrixMSE += miss * miss / 9
	}
	got := must(state.Measure(t.Context(), signal))
	if !floats.EqualApprox([]float64{got.MSE, got.MatrixMSE, got.Overlap, got.Power}, []float64{1.25 / 3, matrixMSE, -0.5, 1.25 / 3}, 1e-15) {
		t.Errorf("got %+v, want a matrix error of %v", got, matrixMSE)
	}
}

func TestStoredAndLazyMatricesGiveOneLaw(t *testing.T) {
	// At this n the diagonal, on which the two differ, moves an error by 1/n: a twentieth of its spread.
	e := amp.Experiment{Prior: prior.MustParse("bernoulli:0.3"), Delta: 0.06, N: 400, Steps: 6, Runs: 1500, FixedComposition: true}
	if testing.Short() {
		e.Runs = 600
	}
	lazy := must(e.Run(t.Context()))
	e.Stored, e.Seed = true, 1
	stored := must(e.Run(t.Context()))
	e.Channel, e.Runs = model.Gaussian{Variance: 1.15 * e.Delta}, 600
	expectOneLaw(t, lazy, stored, must(e.Run(t.Context())))
}

func TestErrorsFollowAnyScaleOfThePrior(t *testing.T) {
	for _, low := range []float64{0, -0.25} { // from the prior's mean, and from the top eigenvector
		for _, stored := range []bool{false, true} {
			var errors []float64
			for _, c := range []float64{1, 1e-74, 1e74} {
				p := must(prior.New([]prior.Component{{Mass: 0.8, Mean: low * c}, {Mass: 0.2, Mean: c}}))
				m := must(amp.Experiment{Prior: p, Delta: 0.4 * p.V * p.V, N: 500, Steps: 4, Runs: 1, Stored: stored}.Run(t.Context()))[0][4]
				errors = append(errors, m.MSE/p.V+m.MatrixMSE/p.V/p.V)
			}
			if !(floats.Max(errors)-floats.Min(errors) < 1e-4) || floats.HasNaN(errors) {
				t.Errorf("lower atom %v, stored %v: relative errors %v", low, stored, errors)
			}
		}
	}
}

func TestASeedGivesTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	p := prior.MustParse("community:0.2")
	var results [][]any
	for _, cores := range []int{1, 3} {
		runtime.GOMAXPROCS(cores)
		results = append(results, []any{
			must(amp.Experiment{Prior: p, Delta: 0.1, N: 40_001, Steps: 3, Runs: 2}.Run(t.Context())),
			must(amp.Experiment{Prior: p, Delta: 0.1, N: 1501, Steps: 3, Runs: 2, Stored: true}.Run(t.Context())),
			must(amp.Experiment{Model: spike.MustParse("rectangular:1/2", ""), Prior: p, Delta: 0.1, N: 40_001, Steps: 3, Runs: 1}.Run(t.Context())),
			must(amp.Experiment{Model: spike.MustParse("rectangular:8", ""), Prior: p, Delta: 0.1, N: 301, Steps: 3, Runs: 1, Stored: true}.Run(t.Context())),
			must(amp.Experiment{Model: spike.MustParse("tensor:3", ""), Prior: p, Delta: 0.1, N: 40_001, Steps: 3, Runs: 1, FromSignal: true}.Run(t.Context())),
			must(amp.CoupledExperiment{Prior: p, Ring: must(ring.New(1, 5)), Delta: 0.5, N: 20_001, Steps: 2, Runs: 2}.Run(t.Context())),
		})
	}
	if !reflect.DeepEqual(results[0], results[1]) {
		t.Error("the measurements differ")
	}
}

func TestAConvergedRunStaysPut(t *testing.T) {
	trace := must(amp.Experiment{Prior: prior.MustParse("bernoulli:0.3"), Delta: 0.05, N: 5000, Steps: 300, Runs: 1}.Run(t.Context()))[0]
	if drift := math.Abs(trace[300].MSE/trace[60].MSE - 1); !(drift < 1e-3) {
		t.Errorf("the error moved by %v after it had converged", drift)
	}
}

func TestACoupledRingDecodesWherePlainAMPStaysAtZero(t *testing.T) {
	e := amp.CoupledExperiment{Prior: prior.MustParse("community:0.05"), Ring: must(ring.New(1, 10)), Delta: 1.2, N: 8000, Steps: 20, Runs: 1, FixedComposition: true}
	trace := must(e.Run(t.Context()))[0]
	for mu, block := range trace[e.Steps] {
		// The good fixed point has E = 0.15, and the one without information E = 1.
		if e.Ring.InSeed(mu) != (trace[0][mu].MSE == 0) || block.MSE > 0.3 {
			t.Errorf("block %d went from %v to %v", mu, trace[0][mu].MSE, block.MSE)
		}
	}
}

func TestACancelledExperimentStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := amp.Experiment{Prior: prior.MustParse("bernoulli:0.3"), Delta: 1, N: 100, Steps: 1000, Runs: 4, Step: func(ctx context.Context, run *amp.Run) error {
		cancel()
		if run.Time > 0 {
			t.Error("a step followed the cancellation")
		}
		return run.Step(ctx)
	}}.Run(ctx)
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestADivergedStateIsAConvergenceError(t *testing.T) {
	state := must(amp.New(must(model.NewSymmetric(8)), prior.MustParse("bernoulli:0.3"), 1))
	state.Onsager = math.NaN()
	var unconverged *errs.ConvergenceError
	if err := state.Step(t.Context()); !errors.As(err, &unconverged) {
		t.Error(err)
	}
}

// AMP on a lazy matrix, one step at a time. State evolution tends to 0.08 here.
func ExampleState() {
	const n, delta = 200_000, 0.03
	ctx, p, signal := context.Background(), prior.MustParse("bernoulli:0.2"), make([]float64, n)
	p.SampleComposition(signal, 1)
	matrix, _ := lazy.New(signal, delta, 2)
	state, _ := amp.New(matrix, p, delta)
	for range 10 {
		_ = state.Step(ctx)
	}
	m, _ := state.Measure(ctx, signal)
	fmt.Printf("error %.2f, by AMP's own account %.2f\n", m.MSE, m.Variance)
	// Output: error 0.08, by AMP's own account 0.08
}

func TestADampingOutsideItsRangeIsRefused(t *testing.T) {
	for _, damping := range []float64{-0.1, 1, 1.5} {
		_, err := amp.Experiment{Prior: prior.MustParse("bernoulli:0.3"), Delta: 0.1, N: 10, Steps: 1, Runs: 1, Start: func(_ context.Context, run *amp.Run) error {
			run.Damping = damping
			return nil
		}}.Run(t.Context())
		if err == nil {
			t.Errorf("a damping of %v was taken", damping)
		}
	}
}
