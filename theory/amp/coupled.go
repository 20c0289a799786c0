package amp

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/lazy"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// CoupledExperiment is AMP on freshly sampled instances of the coupled model. The seed's blocks hold their
// signal throughout. The others start from the prior's mean, and step with
//
//	B_μ = Σ_ν √Λ_μν W_μν x_νᵗ/(Δ√n) − Σ_ν Λ_μν b_νᵗ x_μᵗ⁻¹/Δ,   A_μ = Σ_ν Λ_μν ‖x_νᵗ‖²/(nΔ).
type CoupledExperiment struct {
	Prior       *prior.Prior
	Ring        ring.Ring
	Delta       float64
	N           int // variables in each block
	Steps, Runs int
	Seed        random.Seed
	// FixedComposition samples each block's signal with [prior.Prior.SampleComposition].
	FixedComposition bool
	// Side is the precision of a side channel on every block, as in [Experiment].
	Side float64
	// Vary, if set, gives each run its own Delta, Side and Steps, as in [Experiment].
	Vary func(run int) (delta, side float64, steps int)
	// Start, if set, is handed each block outside the seed at step 0, concurrently for different runs.
	Start func(ctx context.Context, block *Run) error
}

// coupledRun is one run of a CoupledExperiment.
type coupledRun struct {
	matrix   lazy.Coupled
	blocks   []Run
	upToSign bool
	last     []Measurement // of each block's current estimate
}

// Run returns the measurements by run, step 0 … Steps, and block. The seed fixes the signal's sign, so MSE is
// never taken up to it.
func (e CoupledExperiment) Run(ctx context.Context) ([][][]Measurement, error) {
	side := 0.0
	for index := range distinctRuns(e.Runs, e.Vary) {
		v := e.varied(index)
		err := cmp.Or(checkSizes(e.N, v.Steps, e.Runs), checkSteps(v.Steps, e.Steps), checkSide(v.Side), checkScales(2, e.Prior, e.Prior, v.Delta))
		if err != nil {
			return nil, err
		}
		side = max(side, v.Side)
	}
	blocks := float64(e.Ring.Blocks())
	return plan[coupledRun, []Measurement]{
		runs: e.Runs, steps: e.Steps, measuredBytes: measurementBytes * blocks,
		bytes:   lazy.CoupledBytes(e.Ring, e.N, e.Steps) + blocks*float64(e.N)*runBytes(side),
		work:    fmt.Sprintf("coupled AMP with %d blocks of n = %d, %d steps and %d runs", e.Ring.Blocks(), e.N, e.Steps, e.Runs),
		remedy:  "lower n, the ring's size, the steps or the runs",
		stepsOf: func(index int) int { return e.varied(index).Steps },
		start:   e.start, step: e.step, measure: e.measure,
	}.drive(ctx)
}

// varied is the experiment as one run sees it.
func (e CoupledExperiment) varied(index int) CoupledExperiment {
	if e.Vary != nil {
		e.Delta, e.Side, e.Steps = e.Vary(index)
	}
	return e
}

func (e CoupledExperiment) start(ctx context.Context, run *coupledRun, index int) error {
	e = e.varied(index)
	run.upToSign = e.Prior.Symmetric && !e.Ring.Seeded && e.Side == 0
	if run.blocks == nil {
		run.blocks = make([]Run, e.Ring.Blocks())
	}
	seed, signals := e.Seed.At(index), make([][]float64, len(run.blocks))
	for mu := range run.blocks {
		block := &run.blocks[mu]
		block.Index, block.Time, block.Seed = index, 0, seed.Named("start").At(mu)
		block.Signal = sampleSignal(block.Signal, e.N, e.Prior, e.FixedComposition, seed.Named("signal").At(mu))
		signals[mu] = block.Signal
		block.reset(e.N, e.Prior, e.Delta)
		if e.Ring.InSeed(mu) {
			block.startAtSignal()
			continue
		}
		err := block.startFromSide(ctx, e.Side, seed.Named("side").At(mu))
		if err == nil && e.Start != nil {
			err = e.Start(ctx, block)
		}
		if err != nil {
			return err
		}
	}
	return run.matrix.Reset(e.Ring, signals, e.Delta, seed.Named("noise"))
}

func (e CoupledExperiment) step(ctx context.Context, run *coupledRun) error {
	count := len(run.blocks)
	fields, estimates := make([][]float64, count), make([][]float64, count)
	onsagers, powers := make([]float64, count), make([]float64, count)
	for mu, block := range run.blocks {
		fields[mu], estimates[mu], onsagers[mu], powers[mu] = block.Field, block.Estimate, block.Onsager, run.last[mu].Power
	}
	if err := run.matrix.Apply(ctx, fields, estimates); err != nil {
		return err
	}
	return parallel.For(ctx, count, func(mu int) error {
		if e.Ring.InSeed(mu) {
			return nil
		}
		block := &run.blocks[mu]
		if err := block.react(ctx, e.Ring.Average(onsagers, mu), block.Previous, e.Ring.Average(powers, mu)); err != nil {
			return err
		}
		return block.Denoise(ctx)
	})
}

func (e CoupledExperiment) measure(ctx context.Context, run *coupledRun) (_ []Measurement, err error) {
	run.last, err = parallel.Map(ctx, len(run.blocks), func(mu int) (Measurement, error) {
		block := &run.blocks[mu]
		c, err := compare(ctx, block.Estimate, block.Signal)
		m := block.measurement(c, run.upToSign)
		m.MatrixMSE = c.powerError(2)
		return m, err
	})
	return run.last, err
}
