package amp

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/numerics/lanczos"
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
	// FromSignal starts AMP at x⁰ = s, from where it follows state evolution from E = 0. It is then no estimator.
	FromSignal bool
	// Side, if positive, is the precision h of a side channel √h s + z that AMP sees at every step. Step 0 is then
	// the posterior mean given that channel alone, unless FromSignal is set.
	Side float64
	// Start, if set, replaces the spectral start of a centred prior. It is handed AMP at the prior's mean, or where
	// FromSignal or Side put it. Start and Step are called concurrently for different runs.
	Start func(ctx context.Context, run *Run) error
	// StartProducts is how many Lanczos steps Start is expected to take, so that their memory is counted beforehand.
	StartProducts int
	// Step, if set, replaces [State.Step].
	Step func(ctx context.Context, run *Run) error
}

// instance is a run together with its observation.
type instance struct {
	Run
	lazy   model.Lazy
	stored *model.Symmetric
}

// Run returns the measurements of every run, at steps 0 … Steps.
func (e Experiment) Run(ctx context.Context) ([][]Measurement, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	remedy := "lower n, the steps or the runs"
	if e.Stored && e.Channel == nil {
		remedy = "use the lazy matrix, or " + remedy
	}
	return plan[instance, Measurement]{
		runs: e.Runs, steps: e.Steps, bytes: e.bytes(), measuredBytes: measurementBytes,
		work: fmt.Sprintf("AMP with n = %d, %d steps and %d runs", e.N, e.Steps, e.Runs), remedy: remedy,
		start: e.start, step: e.step,
		measure: func(ctx context.Context, run *instance) (Measurement, error) { return run.Measure(ctx, run.Signal) },
	}.drive(ctx)
}

func (e Experiment) check() error {
	err := cmp.Or(checkSizes(e.N, e.Steps, e.Runs), checkSide(e.Side), checkScales(e.Prior, e.Delta))
	if err == nil && e.isStored() {
		// A float32 product errs by about 1e-6 of the prior's mean, which must stay well below its spread.
		err = checkShift(e.Prior, 1e4, "a stored matrix", "use the lazy matrix")
	}
	return err
}

func (e Experiment) isStored() bool { return e.Stored || e.Channel != nil }

// isSpectral tells whether AMP needs the top eigenvector to leave the prior's mean.
func (e Experiment) isSpectral() bool { return e.Prior.Centred && !e.FromSignal && e.Side == 0 }

// bytes is the memory of one run.
func (e Experiment) bytes() float64 {
	start := e.StartProducts
	if e.isSpectral() && e.Delta < e.Prior.V*e.Prior.V {
		start = max(start, SpectralSteps(e.Prior, e.Delta, e.N))
	}
	bytes, products := runBytes(e.Side)*float64(e.N), start+min(e.Steps, e.N)
	if start > 0 {
		bytes += lanczos.Bytes(e.N, start)
	}
	if e.isStored() {
		return bytes + model.SymmetricBytes(e.N)
	}
	return bytes + model.LazyBytes(e.N, products)
}

func (e Experiment) start(ctx context.Context, run *instance, index int) error {
	run.Index = index
	if err := e.sample(ctx, run); err != nil {
		return err
	}
	if err := run.startFromSide(ctx, e.Side, e.Seed.At(index).Named("side")); err != nil {
		return err
	}
	if e.FromSignal {
		run.startAtSignal()
	}
	switch {
	case e.Start != nil:
		return e.Start(ctx, &run.Run)
	case e.isSpectral():
		return run.StartSpectral(ctx, run.Seed)
	}
	return nil
}

func (e Experiment) step(ctx context.Context, run *instance) error {
	defer func() { run.Time++ }()
	if e.Step != nil {
		return e.Step(ctx, &run.Run)
	}
	return run.Step(ctx)
}

// sample draws the run's signal and matrix, and puts AMP at the prior's mean.
func (e Experiment) sample(ctx context.Context, run *instance) (err error) {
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
