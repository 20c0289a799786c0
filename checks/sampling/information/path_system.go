package information

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// A node is where AMP runs on a path: at a noise level, with a side channel of some precision, for so many steps.
type node struct {
	delta, side float64
	steps       int
}

// A reading is the error of one estimate, for each variable.
type reading struct {
	vector   float64
	variance float64 // the mean posterior variance, which has the same limit and less spread
	spike    float64 // on one entry of the spike
	// surplus is the share by which the instance's spike is stronger than usual, to first order. Its mean is zero.
	surplus float64
}

// A system is what AMP runs on, and where it starts.
type system interface {
	// evolve returns the readings that state evolution predicts, from step 0 until it is at rest or the steps are over.
	evolve(at node) []reading
	// run returns the readings of every step, on one instance for each node.
	run(ctx context.Context, nodes []node, n int, seed random.Seed) ([][]reading, error)
	// work and bytes are those of one instance, for each unit of n.
	work(steps int) float64
	bytes(steps int) float64
	// mostSteps caps AMP beside a threshold, where it is slow.
	mostSteps(size sampling.Size) int
}

// atRest is the move of an overlap, as a share of Var S, below which state evolution has ended.
const atRest = 1e-9

// uncoupled is the model of a curve, with AMP started from the prior or at the signal.
type uncoupled struct {
	curve      *replica.Curve
	fromSignal bool
}

func (s uncoupled) evolve(at node) []reading {
	c, v := s.curve, s.curve.Prior.V
	overlap, first := v, reading{}
	if !s.fromSignal {
		overlap, first = s.seenAt(at.side, at.delta)
	}
	readings := []reading{first}
	for range at.steps {
		next, r := s.seenAt(at.side+c.Gain(overlap, at.delta).SNR, at.delta)
		readings = append(readings, r)
		if math.Abs(next-overlap) <= atRest*c.Prior.Variance {
			break
		}
		overlap = next
	}
	return readings
}

// seenAt returns the overlap and the errors that a field of this signal-to-noise ratio gives.
func (s uncoupled) seenAt(snr, delta float64) (float64, reading) {
	const fewDigits = 1e-5 // of v: below this share, v − m has too few digits left
	overlap, _ := s.curve.Overlap(snr)
	e := s.curve.Prior.V - overlap
	if e < fewDigits*s.curve.Prior.V {
		e = s.curve.At(snr).MMSE
	}
	return overlap, reading{vector: e, variance: e, spike: s.curve.SpikeError(e, delta)}
}

func (s uncoupled) run(ctx context.Context, nodes []node, n int, seed random.Seed) ([][]reading, error) {
	surplus := make([]float64, len(nodes))
	e := amp.Experiment{
		Model: s.curve.Model, Prior: s.curve.Prior, N: n, Runs: len(nodes), Seed: seed, FixedComposition: true, FromSignal: s.fromSignal,
		Start: func(_ context.Context, run *amp.Run) error {
			surplus[run.Index] = s.surplus(run)
			return nil
		},
	}
	e.Vary, e.Steps = varyOver(nodes)
	traces, err := e.Run(ctx)
	readings := make([][]reading, len(traces))
	for run, trace := range traces {
		readings[run] = each(trace, func(m amp.Measurement) reading { return reading{m.MSE, m.Variance, m.MatrixMSE, surplus[run]} })
	}
	return readings, err
}

// surplus adds up the relative excess in power of each factor of the spike.
func (s uncoupled) surplus(run *amp.Run) float64 {
	excess := func(signal []float64, p *prior.Prior) float64 {
		return floats.Dot(signal, signal)/float64(len(signal))/p.V - 1
	}
	if columns := s.curve.Model.Columns; columns != nil {
		return excess(run.Signal, s.curve.Prior) + excess(run.ColumnSignal, columns)
	}
	return float64(s.curve.Model.Order()) * excess(run.Signal, s.curve.Prior)
}

// varyOver gives each run of an experiment its node, and returns the most steps of any.
func varyOver(nodes []node) (vary func(run int) (delta, side float64, steps int), most int) {
	for _, at := range nodes {
		most = max(most, at.steps)
	}
	return func(run int) (float64, float64, int) { return nodes[run].delta, nodes[run].side, nodes[run].steps }, most
}

func (s uncoupled) work(steps int) float64 {
	work := sampling.LazyWork(s.curve.Prior, steps, 0)
	if model := s.curve.Model; model.Columns != nil {
		work += model.Alpha * sampling.LazyWork(model.Columns, steps, 0)
	}
	return work
}

// mostSteps grows with the variables, since the lag falls as a power of the steps and the noise as a power of those.
func (s uncoupled) mostSteps(size sampling.Size) int {
	const fewest, perRoot = 20, 0.6
	most := 80.0
	if s.curve.Model.Kind == spike.Tensor {
		most = 30 // a lazy tensor's own work grows as the sixth power of the steps
	}
	return int(min(most, max(fewest, perRoot*math.Pow(variables(size), 0.25))))
}

// Each step keeps two float32 vectors, beside a few float64 ones for the state.
const stepBytes, stateBytes = 8, 48

func (s uncoupled) bytes(steps int) float64 {
	return (1 + s.curve.Model.Alpha) * (stateBytes + stepBytes*float64(steps))
}

// each converts every element.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}
