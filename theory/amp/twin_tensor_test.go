package amp

import (
	"context"
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/lazy"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// recording is a tensor that keeps its last product.
type recording struct {
	*lazy.Symmetric
	last []float64
}

func (r *recording) Apply(ctx context.Context, dst, x []float64) error {
	defer func() { r.last = slices.Clone(dst) }()
	return r.Symmetric.Apply(ctx, dst, x)
}

func TestTensorAMPIsItsRecursion(t *testing.T) {
	const n = 9
	for order, delta := range map[int]float64{3: 0.5, 4: 0.9} { // weak enough that the estimate is not rescaled
		p, e := float64(order), Experiment{Model: spike.MustParse("tensor:"+strconv.Itoa(order), ""), Prior: prior.MustParse(biasedColumns), Delta: delta, N: n}
		run := new(instance)
		check(t, e.start(t.Context(), run, 0))
		tensor := &recording{Symmetric: &run.lazy}
		run.Matrix = tensor
		x, previous, b := slices.Clone(run.Estimate), make([]float64, n), 0.0
		for range 4 {
			expectClose(t, "μ", []float64{run.Strength()}, []float64{math.Pow(floats.Dot(x, run.Signal)/n, p-1) / e.Delta})
			check(t, e.step(t.Context(), run))
			fields := scaled(1/(e.Delta*math.Sqrt(n)), tensor.last)
			floats.AddScaled(fields, -(p-1)*b*math.Pow(floats.Dot(x, previous)/n, p-2)/e.Delta, previous)
			next, variances := posterior(e.Prior, fields, math.Pow(floats.Dot(x, x)/n, p-1)/e.Delta)
			x, previous, b = next, x, variances/n
			expectClose(t, "the estimate", run.Estimate, x)
			xPower, signalPower := x, run.Signal
			for range order - 2 {
				xPower, signalPower = outer(xPower, x), outer(signalPower, run.Signal)
			}
			m, err := e.measure(t.Context(), run)
			check(t, err)
			expectMeasured(t, m, x, run.Signal, spikeError(xPower, x, signalPower, run.Signal))
		}
	}
}

func outer(a, b []float64) (product []float64) {
	for _, factor := range a {
		product = append(product, scaled(factor, b)...)
	}
	return product
}

// For the prior N(0,v) every σ is b, so the overshoot is κ = (p − 1) A b.
func TestALargeOvershootDampsTheChangesOfATensorsImbalance(t *testing.T) {
	const v, n = 2, 30
	e, run := Experiment{Model: spike.MustParse("tensor:4", ""), Prior: prior.MustParse("mixture:normal(0,2)=1"), Delta: 0.2, N: n, FromSignal: true}, new(instance)
	check(t, e.start(t.Context(), run, 0))
	damped := 0.0
	for range 3 {
		check(t, run.Gather(t.Context()))
		b := 1 / (1./v + run.Precision)
		plain, overshoot := scaled(b, run.Field), 3*run.Precision*b
		imbalance := math.Log(floats.Dot(plain, plain) / n / (v - b))
		damped += 1.5 / (1 + overshoot) * (imbalance - damped)
		factor := math.Sqrt(math.Exp(damped - imbalance))
		check(t, run.Denoise(t.Context()))
		expectClose(t, "the estimate", run.Estimate, scaled(factor, plain))
		expectClose(t, "b", []float64{run.Onsager}, []float64{factor * b})
	}
}
