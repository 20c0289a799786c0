package amp

import (
	"cmp"
	"context"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/lazy"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// instance is a run together with its observation, which is of one of four kinds.
type instance struct {
	Run
	// compared holds the estimate of a symmetric model against the signal.
	compared comparison

	lazy              lazy.Symmetric
	lazyRectangular   lazy.Rectangular
	stored            *model.Symmetric
	storedRectangular *model.Rectangular
}

// sample draws the run's signal and observation, and puts AMP at the prior's mean.
func (r *instance) sample(ctx context.Context, e Experiment) error {
	seed := e.Seed.At(r.Index)
	r.Time, r.Seed = 0, seed.Named("start")
	r.Signal = sampleSignal(r.Signal, e.N, e.Prior, e.FixedComposition, seed.Named("signal"))
	if e.Model.Kind == spike.Rectangular {
		r.ColumnSignal = sampleSignal(r.ColumnSignal, e.columns(), e.Model.Columns, e.FixedComposition, seed.Named("columns"))
		matrix, err := r.observeRectangular(ctx, e, seed.Named("noise"))
		if err != nil {
			return err
		}
		return r.resetRectangular(matrix, e.Prior, e.Model.Columns, e.Delta)
	}
	matrix, err := r.observeSymmetric(ctx, e, seed.Named("noise"))
	if err != nil {
		return err
	}
	return r.Reset(matrix, e.Prior, e.Delta)
}

func (r *instance) observeSymmetric(ctx context.Context, e Experiment, seed random.Seed) (_ model.Operator, err error) {
	if !e.isStored() {
		return &r.lazy, r.lazy.ResetTensor(r.Signal, e.Model.Order(), e.Delta, seed)
	}
	if r.stored == nil {
		if r.stored, err = model.NewSymmetric(e.N); err != nil {
			return nil, err
		}
	}
	return r.stored, r.stored.Observe(ctx, r.Signal, e.channel(), seed)
}

func (r *instance) observeRectangular(ctx context.Context, e Experiment, seed random.Seed) (_ model.RectangularOperator, err error) {
	if !e.isStored() {
		return &r.lazyRectangular, r.lazyRectangular.Reset(r.Signal, r.ColumnSignal, e.Delta, seed)
	}
	if r.storedRectangular == nil {
		if r.storedRectangular, err = model.NewRectangular(e.N, e.columns()); err != nil {
			return nil, err
		}
	}
	return r.storedRectangular, r.storedRectangular.Observe(ctx, r.Signal, r.ColumnSignal, e.channel(), seed)
}

func (e Experiment) channel() model.Channel {
	return cmp.Or[model.Channel](e.Channel, model.Gaussian{Variance: e.Delta})
}

// stepInOnePass is [State.Step] on a lazy matrix, for a run in which nothing else changes between steps. One pass over
// the vectors ends the product, denoises, compares and, unless the step is the last, starts the next product.
func (r *instance) stepInOnePass(ctx context.Context, isLast bool) error {
	n := r.size()
	step := lazy.Iteration{
		Query: r.Estimate, Product: r.Field, Square: n * r.compared.power, Overlap: n * r.compared.overlap,
		Width: denoisingSums + comparisonSums,
	}
	react := r.reaction(r.Onsager, r.Previous, r.compared.power)
	denoise := r.denoising()
	measure := comparing(r.Estimate, r.Signal)
	step.Then = func(lo, hi int, sums []float64) {
		react(lo, hi, nil)
		denoise(lo, hi, sums[:denoisingSums])
		measure(lo, hi, sums[denoisingSums:])
	}
	if !isLast {
		step.Next = r.Estimate
	}
	sums, err := r.lazy.Iterate(ctx, step)
	if err != nil {
		return err
	}
	r.compared = newComparison(sums[denoisingSums:], len(r.Signal))
	return r.conclude(sums[:denoisingSums])
}
