package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

const (
	correctRuns, otherRuns = 300, 150
	// earlySteps is how far all but a fitting code are followed. Faults show early, and a code that never settles is slow.
	earlySteps = 20
)

// cloudOf simulates so many runs of a code once, for at most so many steps, and keeps the result.
func (j *Judge) cloudOf(ctx context.Context, c code, count, steps int) (*cloud, error) {
	steps = min(steps, j.steps)
	key := fmt.Sprint(c.detail, count, steps)
	if j.clouds[key] == nil {
		runs, err := j.simulate(ctx, c, j.simulated, count, steps)
		if err != nil {
			return nil, err
		}
		j.clouds[key] = j.newCloud(c, j.series(runs))
	}
	return j.clouds[key], nil
}

// simulate returns what runs of a code record.
func (j *Judge) simulate(ctx context.Context, c code, n, count, steps int) ([][]float64, error) {
	seed, last := j.Seed.Named("judge").Named(c.detail), steps+max(0, c.shift)
	rowPath, columnPath := j.evolution(c, last)
	sides := make([][]*side, count)
	traces, err := amp.Experiment{
		Model: j.Model, Prior: j.Prior, Delta: cmp.Or(c.noise, j.Delta), N: n, Steps: last, Runs: count, Seed: seed,
		Start: func(ctx context.Context, run *amp.Run) error {
			own := c
			if c.draw != nil {
				own = c.draw(run.Seed.Named("code").Rand())
			}
			own.damping = cmp.Or(own.damping, &damping{share: j.Damping, estimate: true})
			if own.start == nil {
				own.start = j.describedStart(run.Index)
			}
			run.Delta, run.OnsagerWeight = cmp.Or(c.assumed, j.Delta), 1-c.onsagerLost
			sides[run.Index] = []*side{{State: &run.State, code: own, path: rowPath}, {State: run.Columns, code: own, path: columnPath}}
			if err := own.start(ctx, run); err != nil {
				return err
			}
			return sides[run.Index][1].step(ctx)
		},
		Step: func(ctx context.Context, run *amp.Run) error {
			own := sides[run.Index]
			if run.Time == last-1 {
				sides[run.Index] = nil // frees their vectors
			}
			return cmp.Or(own[0].step(ctx), own[1].step(ctx))
		},
	}.Run(ctx)
	recorded := make([][]float64, len(traces))
	for r, trace := range traces {
		for t := range steps + 1 {
			recorded[r] = append(recorded[r], j.record(cmp.Or(c.metric, j.Metric), trace[max(0, t+c.shift)])...)
		}
	}
	return recorded, err
}

// evolution returns state evolution's channel at each step of the rows, and of any columns, if the code uses it.
func (j *Judge) evolution(c code, steps int) (rows, columns []replica.Point) {
	if !c.evolvedPrecision {
		return nil, nil
	}
	power := j.startPower()
	rows = j.channel.Evolve(j.channel.Gain(power, j.Delta).SNR, j.Delta, steps)
	for t := 0; j.channel.Columns != nil && t <= steps; t++ {
		columns, power = append(columns, j.channel.Columns.At(power/j.Delta)), rows[t].Overlap
	}
	return rows, columns
}

// side is the rows or the columns of one run of a code. A symmetric matrix's columns have no State.
type side struct {
	*amp.State
	code
	path                                             []replica.Point
	time                                             int
	oldVariance, oldReaction, oldPrecision, oldField []float64
}

func (s *side) step(ctx context.Context) error {
	if s.State == nil {
		return nil
	}
	d := s.damping
	if s.echoesEstimate {
		copy(s.Previous, s.Estimate)
	}
	if d.reaction {
		floats.Scale(s.Onsager, s.Previous)
		s.Onsager = 1
		d.blend(s.Previous, &s.oldReaction)
	}
	if err := s.Gather(ctx); err != nil {
		return err
	}
	if s.evolvedPrecision {
		s.Precision = s.path[s.time].SNR
	}
	if d.fields {
		if d.fromZero && s.time == 0 {
			s.oldPrecision, s.oldField = []float64{0}, make([]float64, len(s.Field))
		}
		s.Precision = d.blend([]float64{s.Precision}, &s.oldPrecision)[0]
		d.blend(s.Field, &s.oldField)
	}
	if d.estimate {
		s.Damping = d.share
	}
	err := s.Denoise(ctx)
	if s.evolvedOnsager {
		s.Onsager = s.path[s.time].MMSE
	} else if d.variance {
		s.Onsager = d.blend([]float64{s.Onsager}, &s.oldVariance)[0]
	}
	s.time++
	return err
}

// blend damps values in place by the old ones, if there are any, and keeps the result as the old ones.
func (d *damping) blend(values []float64, old *[]float64) []float64 {
	if *old == nil {
		*old = slices.Clone(values)
	}
	floats.Scale(1-d.share, values)
	floats.AddScaled(values, d.share, *old)
	copy(*old, values)
	return values
}

// chooseSize finds an n to simulate at. Once the spread is small beside the metric's range, it falls as n^−½,
// so a larger n needs no simulations of its own.
func (j *Judge) chooseSize(ctx context.Context) error {
	const smallest, pilotRuns, linearSpread, leastCount = 10_000, 24, 0.04, 200
	n := float64(smallest)
	for p, perRow := range map[*prior.Prior]float64{j.Prior: 1, j.others(): cmp.Or(j.Model.Alpha, 1)} {
		for _, c := range p.Components { // even the lightest has many entries
			n = max(n, leastCount/(perRow*c.Mass*float64(len(p.Components))))
		}
	}
	for ; j.simulated == 0 && n < float64(j.N)/2; n *= 4 {
		runs, err := j.simulate(ctx, code{}, int(n), pilotRuns, j.steps)
		if err != nil {
			return err
		}
		if slices.Max(newBand(runs, 0).spread) < linearSpread*j.scale {
			j.simulated = int(n)
		}
	}
	j.simulated = cmp.Or(j.simulated, j.N)
	return nil
}
