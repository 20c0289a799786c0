package information

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Errors are the mean squared errors on an entry of the signal, and on an entry of the spike.
type Errors struct{ Vector, Spike float64 }

// Rest is AMP from one start at one Δ, run until it has come to rest.
type Rest struct {
	Runs sampling.Pair[Errors]
	// Floor bounds what the runs cannot show: the way that state evolution has left to go, and entries too rare to be met.
	Floor Errors
}

// MeasureRest stops AMP once state evolution is within a small share of the noise of its limit.
// A size without runs is left out.
func MeasureRest(ctx context.Context, c *replica.Curve, delta float64, start posterior.Start, sizes sampling.Sizes, seed random.Seed) (rest Rest, err error) {
	system, at := uncoupled{c, start == posterior.FromSignal}, node{delta: delta, steps: restingSteps}
	if !system.fromSignal {
		at.side = nudge(c, delta, sizes.Large.N)
	}
	const vanishing = 1e-3 // of a nudge
	evolved, limit := system.evolve(at), last(system.evolve(node{delta, vanishing * at.side, restingSteps}))
	allowed := lagShare * math.Sqrt(last(evolved).vector*c.Prior.Variance/variables(sizes.Large))
	at.steps = 1
	for at.steps < min(len(evolved)-1, system.mostSteps(sizes.Large)) && math.Abs(evolved[at.steps].vector-last(evolved).vector) > allowed {
		at.steps++
	}
	unseen := UnseenErrors(c, delta, sizes.Large.N*sizes.Large.Runs)
	rest.Floor = Errors{
		Vector: unseen.Vector + math.Abs(evolved[at.steps].vector-limit.vector),
		Spike:  unseen.Spike + math.Abs(evolved[at.steps].spike-limit.spike),
	}
	rest.Runs, err = sampling.AtBothSizes(sizes, func(size sampling.Size, name string) ([]Errors, error) {
		if size.Runs == 0 {
			return nil, nil
		}
		traces, err := system.run(ctx, slices.Repeat([]node{at}, size.Runs), size.N, seed.Named(name))
		return each(traces, func(readings []reading) Errors { return Errors{last(readings).vector, last(readings).spike} }), err
	})
	return rest, err
}
