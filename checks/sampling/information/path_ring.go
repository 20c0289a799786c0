package information

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// onRing is the paper's coupled model. On a seeded ring AMP starts from the prior, and has no side channel.
type onRing struct {
	curve      *replica.Curve
	ring       ring.Ring
	fromSignal bool
}

// read averages over the blocks, given each block's ‖s‖², x·s and ‖x‖² over n. The spike's error on the pair of blocks
// μν is S_μ S_ν − 2 O_μ O_ν + P_μ P_ν in those three, and counts with the weight Λ_μν.
func (s onRing) read(signal, overlap, power []float64) (r reading) {
	blocks := float64(s.ring.Blocks())
	for mu := range signal {
		r.vector += (signal[mu] - 2*overlap[mu] + power[mu]) / blocks
		r.spike += (signal[mu]*s.ring.Average(signal, mu) - 2*overlap[mu]*s.ring.Average(overlap, mu) + power[mu]*s.ring.Average(power, mu)) / blocks
	}
	r.variance = r.vector
	return r
}

func (s onRing) evolve(at node) []reading {
	if !s.ring.Seeded { // every block then does the same
		return uncoupled{s.curve, s.fromSignal}.evolve(at)
	}
	p := s.curve.Prior
	state := coupled.NewState(s.curve.Channel, s.ring, at.delta, func(int) float64 { return p.Mean * p.Mean })
	signal := slices.Repeat([]float64{p.V}, s.ring.Blocks())
	readings := []reading{s.read(signal, state.Overlaps, state.Overlaps)}
	for len(readings) <= at.steps && state.Step() {
		readings = append(readings, s.read(signal, state.Overlaps, state.Overlaps))
	}
	return readings
}

func (s onRing) run(ctx context.Context, nodes []node, n int, seed random.Seed) ([][]reading, error) {
	e := amp.CoupledExperiment{Prior: s.curve.Prior, Ring: s.ring, N: n, Runs: len(nodes), Seed: seed, FixedComposition: true}
	e.Vary, e.Steps = varyOver(nodes)
	if s.fromSignal {
		e.Start = startAtSignal
	}
	traces, err := e.Run(ctx)
	return each(traces, func(trace [][]amp.Measurement) []reading { return each(trace, s.readMeasured) }), err
}

func (s onRing) readMeasured(blocks []amp.Measurement) reading {
	r := s.read(
		sampling.Column(blocks, func(m amp.Measurement) float64 { return m.SignalPower }),
		sampling.Column(blocks, func(m amp.Measurement) float64 { return m.Overlap }),
		sampling.Column(blocks, func(m amp.Measurement) float64 { return m.Power }))
	r.variance = stat.Mean(sampling.Column(blocks, func(m amp.Measurement) float64 { return m.Variance }), nil)
	return r
}

// startAtSignal makes step 0 the signal, which owes nothing to the noise and so has no Onsager term.
func startAtSignal(_ context.Context, block *amp.Run) error {
	copy(block.Estimate, block.Signal)
	block.Onsager = 0
	return nil
}

// links is the number of lazy matrices that an instance holds for each block.
func (s onRing) links() float64 { return float64(s.ring.Window() + 1) }

func (s onRing) work(steps int) float64 {
	return float64(s.ring.Blocks()) * s.links() * sampling.LazyWork(s.curve.Prior, steps, 0)
}

func (s onRing) bytes(steps int) float64 {
	return float64(s.ring.Blocks()) * (stateBytes + s.links()*stepBytes*float64(steps))
}

// mostSteps lets the wave cross a seeded ring at a quarter of a window a step, from both ends.
func (s onRing) mostSteps(size sampling.Size) int {
	steps := uncoupled{curve: s.curve}.mostSteps(sampling.Size{N: size.N * s.ring.Blocks(), Runs: size.Runs})
	if s.ring.Seeded {
		const stepsPerWindow = 2
		steps = max(steps, stepsPerWindow*s.ring.Length/s.ring.Window())
	}
	return steps
}
