package judge

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/theory/amp"
)

const (
	// correctRuns makes a false alarm rate above 1% as unlikely as 0.99^correctRuns = 0.2%, whatever the runs' law.
	correctRuns = 600
	unknownRuns = 1200
	otherRuns   = 100
	// earlySteps is how far other codes than the described ones are followed. Faults show early, and a code that
	// never settles is slow to simulate.
	earlySteps = 20
)

// simulate returns what runs of a code record.
func (j *Judge) simulate(ctx context.Context, c code, n, runs int) ([][]float64, error) {
	steps := j.steps
	if c.cause != "" {
		steps++ // a row may hold the step after it
	}
	seed := j.Seed.Named("judge").Named(c.detail)
	codes, dampers := slices.Repeat([]code{c}, runs), make([]*damper, runs)
	if c.cause == unknown.cause {
		for r := range codes {
			codes[r] = j.drawUnknown(seed.Named("code").At(r).Rand())
		}
	}
	traces, err := amp.Experiment{
		Prior: j.Prior, Delta: cmp.Or(c.noise, j.Delta), N: n, Steps: steps, Runs: runs, Seed: seed,
		Start: func(ctx context.Context, run *amp.Run) error {
			own := codes[run.Index]
			run.Delta = cmp.Or(own.assumed, j.Delta)
			dampers[run.Index] = &damper{damping: *cmp.Or(own.damping, &damping{share: j.Damping, estimate: true})}
			if own.start != nil {
				return own.start(ctx, run)
			}
			return j.describedStart(run.Index)(ctx, run)
		},
		Step: func(ctx context.Context, run *amp.Run) error {
			d := dampers[run.Index]
			if run.Time == steps-1 {
				dampers[run.Index] = nil // frees its vectors
			}
			return d.step(ctx, run, codes[run.Index])
		},
	}.Run(ctx)
	recorded := make([][]float64, len(traces))
	for r, trace := range traces {
		for t := range j.steps + 1 {
			at := trace[max(0, t+codes[r].shift)]
			if codes[r].flipped {
				at.MSE += 4 * math.Abs(at.Overlap)
			}
			recorded[r] = append(recorded[r], cmp.Or(c.metric, j.Metric).of(at, j.Prior)...)
		}
	}
	return recorded, err
}

func (j *Judge) describedStart(run int) starter {
	if j.Metric == Moments {
		return j.startAt(j.firstRows[run%len(j.firstRows)])
	}
	return starts[j.Start]
}

// cloudOf simulates a code once, and keeps the result.
func (j *Judge) cloudOf(ctx context.Context, c code) (*cloud, error) {
	if known := j.clouds[c.detail]; known != nil {
		return known, nil
	}
	count, shrink := otherRuns, float64(j.simulated)/float64(j.N)
	switch c.cause {
	case "":
		count = correctRuns
	case unknown.cause: // its runs differ at any n
		count, shrink = unknownRuns, 1
	}
	runs, err := j.simulate(ctx, c, j.simulated, count)
	if err != nil {
		return nil, err
	}
	j.clouds[c.detail] = j.newCloud(c, j.series(runs), shrink)
	return j.clouds[c.detail], nil
}

// chooseSize finds an n to simulate at. Once the spread is small beside the metric's range, it falls as n^−½,
// so a larger n needs no simulations of its own.
func (j *Judge) chooseSize(ctx context.Context) error {
	const smallest, pilotRuns, linearSpread, leastCount = 20_000, 24, 0.04, 200
	if j.simulated > 0 {
		return nil
	}
	lightest := 1.0
	for _, c := range j.Prior.Components {
		lightest = min(lightest, c.Mass*float64(len(j.Prior.Components)))
	}
	n := int(min(float64(j.N), max(smallest, leastCount/lightest)))
	for ; n < j.N/2; n *= 4 {
		runs, err := j.simulate(ctx, code{}, n, pilotRuns)
		if err != nil {
			return err
		}
		spread := 0.0
		for i := range runs[0] {
			spread = max(spread, stat.StdDev(column(runs, i), nil))
		}
		if spread < linearSpread*j.scale {
			j.simulated = n
			return nil
		}
	}
	j.simulated = j.N
	return nil
}
