package amp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Run is one run of an experiment, or one block of a coupled run. Its memory is reused once it ends.
type Run struct {
	State
	Signal []float64
	// ColumnSignal is v on a rectangular matrix, where Signal is u.
	ColumnSignal []float64
	Index        int         // which run, from 0
	Time         int         // the step that Estimate holds
	Seed         random.Seed // for the caller's own draws

	side []float64 // the memory of SideField
}

// runBytes is the memory that a Run takes for each variable.
func runBytes(side float64) float64 {
	const signalBytes, sideBytes = 8, 8 + 4
	if side > 0 {
		return stateBytes + signalBytes + sideBytes
	}
	return stateBytes + signalBytes
}

// Strength is the factor μ in the field B = μ s + √A z, between Gather and Denoise. Then A is Precision, and z is
// close to independent standard Gaussian noise.
func (r *Run) Strength() float64 {
	estimate, signal := r.Estimate, r.Signal
	if r.Columns != nil {
		estimate, signal = r.Columns.Estimate, r.ColumnSignal
	}
	return math.Pow(floats.Dot(estimate, signal)/r.size(), float64(orderOf(r.Matrix)-1))/r.Delta + r.SidePrecision
}

// startAtSignal makes step 0 the signal itself. That estimate owes nothing to the noise, so no Onsager term is due.
func (r *Run) startAtSignal() {
	copy(r.Estimate, r.Signal)
	r.Onsager, r.Precision = 0, math.Inf(1)
}

// startFromSide draws the side channel h s + √h z, and makes step 0 the posterior mean given it alone.
func (r *Run) startFromSide(ctx context.Context, precision float64, seed random.Seed) error {
	if precision == 0 {
		return nil
	}
	if len(r.side) != len(r.Signal) {
		r.side = make([]float64, len(r.Signal))
	}
	noise := make([]float32, len(r.Signal))
	seed.FillNormal(noise)
	floats.ScaleTo(r.side, precision, r.Signal)
	kernel.AddWidened(r.side, noise, math.Sqrt(precision))
	r.SideField, r.SidePrecision, r.Precision = r.side, precision, precision
	copy(r.Field, r.side)
	clear(r.Estimate) // it becomes x⁻¹
	return r.Denoise(ctx)
}

// sampleSignal draws n entries, into signal if it has that length.
func sampleSignal(signal []float64, n int, p *prior.Prior, fixedComposition bool, seed random.Seed) []float64 {
	if len(signal) != n {
		signal = memory.Streamed[float64](n)
	}
	if fixedComposition {
		p.SampleComposition(signal, seed)
	} else {
		p.Sample(signal, seed)
	}
	return signal
}
