package amp

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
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
}

// coupledRun is one run of a CoupledExperiment.
type coupledRun struct {
	matrix model.Coupled
	signal [][]float64
	blocks []State
}

// Run returns the measurements by run, step 0 … Steps, and block. The seed fixes the signal's sign, so MSE is
// never taken up to it.
func (e CoupledExperiment) Run(ctx context.Context) ([][][]Measurement, error) {
	if err := cmp.Or(checkSizes(e.N, e.Steps, e.Runs), checkScales(e.Prior, e.Delta)); err != nil {
		return nil, err
	}
	blocks := float64(e.Ring.Blocks())
	bytes := model.CoupledBytes(e.Ring, e.N, e.Steps) + blocks*float64(e.N)*(stateBytes+8)
	work := fmt.Sprintf("coupled AMP with %d blocks of n = %d, %d steps and %d runs", e.Ring.Blocks(), e.N, e.Steps, e.Runs)
	results := measurementBytes * blocks * float64(e.Runs) * (float64(e.Steps) + 1)
	if err := memory.Require(bytes+results, work, "lower n, the ring's size, the steps or the runs"); err != nil {
		return nil, err
	}
	ctx, tick := progress.Start(ctx, e.Runs*(e.Steps+1))
	return parallel.MapReusing(ctx, e.Runs, sideBySide(bytes), func(run *coupledRun, index int) (trace [][]Measurement, err error) {
		trace = make([][]Measurement, e.Steps+1)
		for t := 0; t <= e.Steps && err == nil; t++ {
			if t == 0 {
				err = e.sample(run, e.Seed.At(index))
			} else {
				err = e.step(ctx, run, trace[t-1])
			}
			if err == nil {
				trace[t], err = parallel.Map(ctx, len(run.blocks), func(mu int) (Measurement, error) {
					return run.blocks[mu].measure(ctx, run.signal[mu], !e.Ring.Seeded && e.Prior.Symmetric)
				})
			}
			tick()
		}
		return trace, err
	})
}

func (e CoupledExperiment) sample(run *coupledRun, seed random.Seed) error {
	if run.blocks == nil {
		run.signal, run.blocks = make([][]float64, e.Ring.Blocks()), make([]State, e.Ring.Blocks())
	}
	for mu := range run.blocks {
		run.signal[mu] = sampleSignal(run.signal[mu], e.N, e.Prior, e.FixedComposition, seed.Named("signal").At(mu))
		block := &run.blocks[mu]
		block.reset(e.N, e.Prior, e.Delta)
		if e.Ring.InSeed(mu) {
			copy(block.Estimate, run.signal[mu])
			block.Precision = math.Inf(1)
		}
	}
	return run.matrix.Reset(e.Ring, run.signal, e.Delta, seed.Named("noise"))
}

func (e CoupledExperiment) step(ctx context.Context, run *coupledRun, last []Measurement) error {
	count := len(run.blocks)
	fields, estimates := make([][]float64, count), make([][]float64, count)
	onsagers, powers := make([]float64, count), make([]float64, count)
	for mu, block := range run.blocks {
		fields[mu], estimates[mu], onsagers[mu], powers[mu] = block.Field, block.Estimate, block.Onsager, last[mu].Power
	}
	if err := run.matrix.Apply(ctx, fields, estimates); err != nil {
		return err
	}
	return parallel.For(ctx, count, func(mu int) error {
		if e.Ring.InSeed(mu) {
			return nil
		}
		block := &run.blocks[mu]
		if _, err := block.react(ctx, e.Ring.Average(onsagers, mu)); err != nil {
			return err
		}
		block.Precision = e.Ring.Average(powers, mu) / e.Delta
		return block.Denoise(ctx)
	})
}
