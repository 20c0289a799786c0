package posterior

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// Sampled holds one estimate a run, each from the last half of its chains.
type Sampled struct {
	Runs []float64
	// Drift is how far the mean moved from the quarter before, less two standard errors of that move and at
	// least 0. It estimates what the chains still remember of their start.
	Drift  float64
	Sweeps int

	mean, ceiling float64 // the ceiling is two standard errors above the mean
}

// drifts reports whether the drift is more than a share of the mean.
func (s Sampled) drifts(share float64) bool { return s.Drift > share*math.Abs(s.mean) }

const (
	// The drift that is allowed, as a share of the information and of an error.
	informationDrift, errorDrift = 0.002, 0.01
	// instancesPerRun share one noise matrix. In an integral each takes one node.
	instancesPerRun         = 8
	firstSweeps, mostSweeps = 32, 2048
)

// times leaves the scale v = 1, which is done last because the spread of errors of size v² could leave float64.
func (s Sampled) times(factor float64) Sampled {
	floats.Scale(factor, s.Runs)
	s.Drift *= factor
	return s
}

// settle measures with chains of the given length, or else doubles them until each drift is within the
// allowed share of its mean.
func (g Gibbs) settle(ctx context.Context, runs int, seed random.Seed, allowed float64, measure probe) ([]Sampled, error) {
	if g.Sweeps > 0 {
		return g.sample(ctx, runs, seed, measure)
	}
	for g.Sweeps = firstSweeps; ; g.Sweeps *= 2 {
		results, err := g.sample(ctx, runs, seed, measure)
		if err != nil {
			return nil, err
		}
		drifting := slices.IndexFunc(results, func(s Sampled) bool { return s.drifts(allowed) })
		if drifting < 0 {
			return results, nil
		}
		if g.Sweeps >= mostSweeps {
			return nil, results[drifting].unsettled()
		}
	}
}

func (s Sampled) unsettled() error {
	return errs.Convergence("after %d sweeps the chains still drift by %.2g%%: give a Δ further from a transition", s.Sweeps, 100*s.Drift/math.Abs(s.mean))
}

func (g Gibbs) sample(ctx context.Context, runs int, seed random.Seed, measure probe) ([]Sampled, error) {
	// A single run is given a second, to tell its drift from noise.
	byRun, err := parallel.Runs(ctx, max(2, runs), chainBytes(g.N), func(ctx context.Context, c *chain, run int) ([]reading, error) {
		if c.rows == nil {
			*c = *newChain(g)
		}
		return c.average(ctx, seed.At(run), measure)
	})
	if err != nil {
		return nil, err
	}
	results := make([]Sampled, len(byRun[0]))
	for k := range results {
		values, moves := make([]float64, len(byRun)), make([]float64, len(byRun))
		for run, readings := range byRun {
			values[run], moves[run] = readings[k].late, readings[k].late-readings[k].early
		}
		move, deviation := stat.MeanStdDev(moves, nil)
		mean, spread := stat.MeanStdDev(values, nil)
		twiceError := 2 / math.Sqrt(float64(len(byRun)))
		results[k] = Sampled{
			Runs: values[:runs], Drift: max(0, math.Abs(move)-twiceError*deviation), Sweeps: g.Sweeps,
			mean: mean, ceiling: mean + twiceError*spread,
		}
	}
	return results, nil
}

// average is one run: a noise matrix, and the mean of the probe over evenly spaced nodes.
func (c *chain) average(ctx context.Context, seed random.Seed, measure probe) ([]reading, error) {
	if err := c.drawNoise(ctx, seed.Named("noise")); err != nil {
		return nil, err
	}
	var means []reading
	shift := seed.Rand().Float64()
	for node := range instancesPerRun {
		c.drawInstance(seed.At(node))
		readings, err := measure(ctx, c, (float64(node)+shift)/instancesPerRun, seed.At(node))
		if err != nil {
			return nil, err
		}
		if means == nil {
			means = make([]reading, len(readings))
		}
		for k, r := range readings {
			means[k].add(1.0/instancesPerRun, r)
		}
	}
	return means, nil
}
