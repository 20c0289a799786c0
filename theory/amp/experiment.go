package amp

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/lazy"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Experiment is AMP on freshly sampled instances.
type Experiment struct {
	Model          spike.Model  // the zero Model is the paper's
	Prior          *prior.Prior // on a rectangular matrix the rows', of which there are N
	Delta          float64      // the noise that AMP assumes
	N, Steps, Runs int
	Seed           random.Seed

	// Stored samples the whole matrix. Otherwise it is lazy, as a tensor always is.
	Stored bool
	// Channel, if set, replaces Gaussian noise of variance Delta, and the matrix is stored.
	Channel model.Channel
	// FixedComposition samples the signal with [prior.Prior.SampleComposition].
	FixedComposition bool
	// FromSignal starts AMP at x⁰ = s, from where it follows state evolution from E = 0. It is then no estimator.
	FromSignal bool
	// Side, if positive, is the precision h of a side channel √h s + z that AMP sees at every step, on the rows.
	// Step 0 is then the posterior mean given that channel alone, unless FromSignal is set.
	Side float64
	// Vary, if set, gives each run its own Delta, Side and Steps. The experiment's Steps is then the most of any run.
	Vary func(run int) (delta, side float64, steps int)
	// Start, if set, replaces the spectral start of centred priors. It is handed AMP at the prior's mean, or where
	// FromSignal or Side put it. Start and Step are called concurrently for different runs.
	Start func(ctx context.Context, run *Run) error
	// StartProducts is how many Lanczos steps Start is expected to take, so that their memory is counted beforehand.
	StartProducts int
	// Step, if set, replaces [State.Step].
	Step func(ctx context.Context, run *Run) error
}

// Run returns the measurements of every run, at steps 0 … Steps. On a rectangular matrix step t holds uᵗ and the vᵗ
// that is made from it.
func (e Experiment) Run(ctx context.Context) ([][]Measurement, error) {
	bytes := 0.0
	for index := range distinctRuns(e.Runs, e.Vary) {
		v := e.varied(index)
		if err := cmp.Or(v.check(), checkSteps(v.Steps, e.Steps)); err != nil {
			return nil, err
		}
		bytes = max(bytes, v.bytes())
	}
	remedy := "lower n, the steps or the runs"
	if e.Stored && e.Channel == nil {
		remedy = "use the lazy matrix, or " + remedy
	}
	return plan[instance, Measurement]{
		runs: e.Runs, steps: e.Steps, bytes: bytes, measuredBytes: measurementBytes,
		work: fmt.Sprintf("AMP with n = %d, %d steps and %d runs", e.N, e.Steps, e.Runs), remedy: remedy,
		stepsOf: func(index int) int { return e.varied(index).Steps },
		start:   e.start, step: e.step, measure: e.measure,
	}.drive(ctx)
}

// varied is the experiment as one run sees it.
func (e Experiment) varied(index int) Experiment {
	if e.Vary != nil {
		e.Delta, e.Side, e.Steps = e.Vary(index)
	}
	return e
}

// others is the prior of the spike's other factors.
func (e Experiment) others() *prior.Prior { return cmp.Or(e.Model.Columns, e.Prior) }

func (e Experiment) check() error {
	err := cmp.Or(checkSizes(e.N, e.Steps, e.Runs), checkSide(e.Side), checkScales(e.Model.Order(), e.Prior, e.others(), e.Delta))
	if err != nil || !e.isStored() {
		return err
	}
	if e.Model.Kind == spike.Tensor {
		return errs.Input("the model is %v, and a tensor is never stored: use the lazy one, with Gaussian noise", e.Model)
	}
	// A float32 product errs by about 1e-6 of the prior's mean, which must stay well below its spread.
	const most, subject, remedy = 1e4, "a stored matrix", "use the lazy matrix"
	return cmp.Or(checkShift(e.Prior, most, subject, remedy), checkShift(e.others(), most, subject, remedy))
}

func (e Experiment) isStored() bool { return e.Stored || e.Channel != nil }

// isSpectral tells whether AMP needs the top eigenvector to leave the prior's mean. A tensor has none to offer.
func (e Experiment) isSpectral() bool {
	return e.Prior.Centred && e.others().Centred && e.Model.Kind != spike.Tensor && !e.FromSignal && e.Side == 0
}

// columns is the number of columns of a rectangular matrix, and otherwise 0.
func (e Experiment) columns() int {
	if e.Model.Kind != spike.Rectangular {
		return 0
	}
	return model.Columns(e.N, e.Model.Alpha)
}

// TopSteps estimates the Lanczos steps that [State.Top] takes on an instance.
func (e Experiment) TopSteps() int { return e.spectrum().steps() }

func (e Experiment) spectrum() spectrum {
	return newSpectrum(e.Prior, e.others(), e.Delta, e.N, e.columns())
}

// bytes is the memory of one run.
func (e Experiment) bytes() float64 {
	start, columns := e.StartProducts, e.columns()
	if e.isSpectral() && e.spectrum().hasOutlier() {
		start = max(start, e.TopSteps())
	}
	bytes := runBytes(e.Side)*float64(e.N) + runBytes(0)*float64(columns)
	if start > 0 {
		bytes += lanczos.Bytes(e.N, start)
	}
	products := start + min(e.Steps, e.N+columns)
	switch {
	case e.isStored() && columns > 0:
		return bytes + model.RectangularBytes(e.N, columns)
	case e.isStored():
		return bytes + model.SymmetricBytes(e.N)
	case columns > 0:
		return bytes + lazy.RectangularBytes(e.N, columns, products+1)
	}
	return bytes + lazy.Bytes(e.N, products)
}

func (e Experiment) start(ctx context.Context, run *instance, index int) error {
	e, run.Index = e.varied(index), index
	err := run.sample(ctx, e)
	if err == nil {
		err = run.startFromSide(ctx, e.Side, e.Seed.At(index).Named("side"))
	}
	if err != nil {
		return err
	}
	if e.FromSignal {
		run.startAtSignal()
	}
	if e.Start != nil {
		err = e.Start(ctx, &run.Run)
	} else if e.isSpectral() {
		err = run.StartSpectral(ctx, run.Seed)
	}
	if err != nil {
		return err
	}
	return run.answer(ctx)
}

func (e Experiment) step(ctx context.Context, run *instance) (err error) {
	switch {
	case e.Step != nil:
		err = e.Step(ctx, &run.Run)
	case e.stepsInOnePass():
		err = run.stepInOnePass(ctx, run.Time+1 == e.varied(run.Index).Steps)
	default:
		err = run.Step(ctx)
	}
	if err != nil {
		return err
	}
	run.Time++
	return run.answer(ctx)
}

func (e Experiment) measure(ctx context.Context, run *instance) (_ Measurement, err error) {
	if run.Columns != nil {
		return run.MeasureRectangular(ctx, run.Signal, run.ColumnSignal)
	}
	if run.Time == 0 || !e.stepsInOnePass() {
		run.compared, err = compare(ctx, run.Estimate, run.Signal)
	}
	return run.measureCompared(run.compared), err
}

// stepsInOnePass tells whether the runs are on the paper's lazy matrix, with no caller's function to change them.
func (e Experiment) stepsInOnePass() bool {
	return e.Model.Kind == spike.Wigner && !e.isStored() && e.Start == nil && e.Step == nil
}
