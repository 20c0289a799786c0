package amp

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Experiment is AMP on freshly sampled instances.
type Experiment struct {
	Prior          *prior.Prior
	Delta          float64 // the noise that AMP assumes
	N, Steps, Runs int
	Seed           random.Seed

	// Stored samples the whole matrix. Otherwise it is lazy.
	Stored bool
	// Channel, if set, replaces Gaussian noise of variance Delta, and the matrix is stored.
	Channel model.Channel
	// FixedComposition samples the signal with [prior.Prior.SampleComposition].
	FixedComposition bool
	// Start, if set, replaces the usual start, which is spectral for a centred prior. It is handed AMP at the
	// prior's mean. Start and Step are called concurrently for different runs.
	Start func(ctx context.Context, run *Run) error
	// StartProducts is how many Lanczos steps Start is expected to take, so that their memory is counted beforehand.
	StartProducts int
	// Step, if set, replaces [State.Step].
	Step func(ctx context.Context, run *Run) error
}

// Run is one run of an experiment. Its memory is reused once it ends.
type Run struct {
	State
	Signal []float64
	Index  int         // which run, from 0
	Time   int         // the step that Estimate holds
	Seed   random.Seed // for the caller's own draws

	lazy   model.Lazy
	stored *model.Symmetric
}

// Run returns the measurements of every run, at steps 0 … Steps.
func (e Experiment) Run(ctx context.Context) ([][]Measurement, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	bytes, results := e.bytes(), measurementBytes*float64(e.Runs)*(float64(e.Steps)+1)
	remedy := "lower n, the steps or the runs"
	if e.Stored && e.Channel == nil {
		remedy = "use the lazy matrix, or " + remedy
	}
	if err := memory.Require(bytes+results, fmt.Sprintf("AMP with n = %d, %d steps and %d runs", e.N, e.Steps, e.Runs), remedy); err != nil {
		return nil, err
	}
	ctx, tick := progress.Start(ctx, e.Runs*(e.Steps+1))
	return parallel.MapReusing(ctx, e.Runs, sideBySide(bytes), func(run *Run, index int) ([]Measurement, error) {
		run.Index = index
		return e.trace(ctx, run, tick)
	})
}

func (e Experiment) check() error {
	err := cmp.Or(checkSizes(e.N, e.Steps, e.Runs), checkScales(e.Prior, e.Delta))
	if err == nil && e.isStored() {
		// A float32 product errs by about 1e-6 of the prior's mean, which must stay well below its spread.
		err = checkShift(e.Prior, 1e4, "a stored matrix", "use the lazy matrix")
	}
	return err
}

func (e Experiment) isStored() bool { return e.Stored || e.Channel != nil }

// bytes is the memory of one run.
func (e Experiment) bytes() float64 {
	start := e.StartProducts
	if e.Prior.Centred && e.Delta < e.Prior.V*e.Prior.V {
		start = max(start, SpectralSteps(e.Prior, e.Delta, e.N))
	}
	bytes, products := (stateBytes+8)*float64(e.N), start+min(e.Steps, e.N)
	if start > 0 {
		bytes += lanczos.Bytes(e.N, start)
	}
	if e.isStored() {
		return bytes + model.SymmetricBytes(e.N)
	}
	return bytes + model.LazyBytes(e.N, products)
}

func (e Experiment) trace(ctx context.Context, run *Run, tick func()) ([]Measurement, error) {
	if err := e.sample(ctx, run); err != nil {
		return nil, err
	}
	trace := make([]Measurement, e.Steps+1)
	for t := range trace {
		var err error
		switch {
		case t == 0 && e.Start != nil:
			err = e.Start(ctx, run)
		case t == 0 && e.Prior.Centred:
			err = run.StartSpectral(ctx, run.Seed)
		case t > 0 && e.Step != nil:
			err = e.Step(ctx, run)
		case t > 0:
			err = run.Step(ctx)
		}
		if run.Time = t; err == nil {
			trace[t], err = run.Measure(ctx, run.Signal)
		}
		if err != nil {
			return nil, err
		}
		tick()
	}
	return trace, nil
}

// sample draws the run's signal and matrix, and puts AMP at the prior's mean.
func (e Experiment) sample(ctx context.Context, run *Run) (err error) {
	seed := e.Seed.At(run.Index)
	run.Time, run.Seed = 0, seed.Named("start")
	run.Signal = sampleSignal(run.Signal, e.N, e.Prior, e.FixedComposition, seed.Named("signal"))
	if !e.isStored() {
		return cmp.Or(run.lazy.Reset(run.Signal, e.Delta, seed.Named("noise")), run.Reset(&run.lazy, e.Prior, e.Delta))
	}
	if run.stored == nil {
		if run.stored, err = model.NewSymmetric(e.N); err != nil {
			return err
		}
	}
	channel := cmp.Or[model.Channel](e.Channel, model.Gaussian{Variance: e.Delta})
	return cmp.Or(run.stored.Observe(ctx, run.Signal, channel, seed.Named("noise")), run.Reset(run.stored, e.Prior, e.Delta))
}
