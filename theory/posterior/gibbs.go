package posterior

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Start is where the chains begin. At large n a chain cannot cross a first-order transition, so the start
// decides which side of it is measured. From the wrong side the information comes out too high.
type Start int

const (
	// FromSignal is right below every jump, Δ < Δ_RS. The signal is itself a sample of the posterior.
	FromSignal Start = iota
	// FromPrior starts at an independent draw, and is right above every jump.
	FromPrior
)

// Gibbs samples the posterior of the Gaussian model, for any prior. If the prior has a Gaussian part, the
// diagonal of W is not observed, which changes the results by O(1/n).
type Gibbs struct {
	Prior *prior.Prior
	Delta float64
	N     int
	Start Start
	// Independent draws the signal's entries independently, as the model says. Otherwise their composition
	// is fixed, which changes the results by O(1/n), but takes away most of their spread, and keeps
	// instances from straying across a nearby transition.
	Independent bool
	// Sweeps is the length of each chain. If it is 0, chains are lengthened until they no longer drift.
	Sweeps int
}

// Sampled holds one estimate a run, each from the last half of its chains.
type Sampled struct {
	Runs []float64
	// Drift is how far the mean moved from the quarter before, less two standard errors of that move and at
	// least 0. It estimates what the chains still remember of their start.
	Drift  float64
	Sweeps int
}

const (
	// instancesPerRun share one noise matrix. In an integral each takes one node.
	instancesPerRun         = 8
	firstSweeps, mostSweeps = 32, 2048
)

// Information estimates I(S; W)/n by thermodynamic integration, along a path that suits the start.
//
// FromPrior, it raises λ = 1/Δ from 0, with d(I/n)/dλ = (matrix error)/4.
//
// FromSignal, it keeps Δ and withdraws a side channel Y = √h s + Z′. The chain rule for information and
// dI/dh = (vector error)/2 give I/n = ½∫ [mmse(h) − error(h)] dh, where mmse belongs to Y alone. Unlike the
// path from Δ = 0, this needs no entropy, and so serves Gaussian parts and crowded atoms as well.
//
// Each run shifts its nodes at random, so the quadrature has no bias and its error is part of the spread.
func (g Gibbs) Information(ctx context.Context, runs int, seed random.Seed) (Sampled, error) {
	if err := g.check(runs); err != nil {
		return Sampled{}, err
	}
	integrand := g.raiseSignal
	if g.Start == FromSignal {
		told, scale, err := newSite(g.Prior).alone(ctx, g.lambda())
		if err != nil {
			return Sampled{}, err
		}
		integrand = g.withdrawSideChannel(told, scale/3) // a chain's error falls faster than a lone variable's
	}
	const allowedDrift = 0.002
	results, err := g.settle(ctx, runs, seed, allowedDrift, integrand)
	if err != nil {
		return Sampled{}, err
	}
	return results[0], nil
}

// Errors estimates the vector and the matrix MMSE. For the first, each sample is aligned in sign with the signal.
func (g Gibbs) Errors(ctx context.Context, runs int, seed random.Seed) (vector, matrix Sampled, err error) {
	if err := g.check(runs); err != nil {
		return vector, matrix, err
	}
	const allowedDrift = 0.01
	v := g.Prior.V
	results, err := g.settle(ctx, runs, seed, allowedDrift, func(ctx context.Context, c *chain, _ float64, seed random.Seed) ([]reading, error) {
		vector, matrix, err := c.run(ctx, level{lambda: g.lambda()}, seed)
		return []reading{vector, matrix}, err
	})
	if err != nil {
		return vector, matrix, err
	}
	return results[0].times(v), results[1].times(v * v), nil
}

// times leaves the scale v = 1, which is done last because the spread of errors of size v² could leave float64.
func (s Sampled) times(factor float64) Sampled {
	floats.Scale(factor, s.Runs)
	s.Drift *= factor
	return s
}

// MirrorTerm bounds how much too high Information may come out because chains from the signal miss a second
// mode near −s: by ln 2/n. It is 0 if the prior has one sign, or if the chains are offered that move.
func (g Gibbs) MirrorTerm() float64 {
	atoms := g.Prior.Components
	oneSign := g.Prior.Discrete && (atoms[0].Mean >= 0 || atoms[len(atoms)-1].Mean <= 0)
	if g.Start == FromPrior || oneSign || g.Independent && newSite(g.Prior).mirrored {
		return 0
	}
	return math.Ln2 / float64(g.N)
}

// A probe measures the chain's current instance. Its results are averaged over u, uniform in [0, 1).
type probe func(ctx context.Context, c *chain, u float64, seed random.Seed) ([]reading, error)

// raiseSignal is the integrand in u for λ·u²(3 − 2u), which vanishes at both ends as shifted nodes need.
// What the error would be with nothing learnt is taken out and integrated exactly.
func (g Gibbs) raiseSignal(ctx context.Context, c *chain, u float64, seed random.Seed) ([]reading, error) {
	_, matrix, err := c.run(ctx, level{lambda: g.lambda() * u * u * (3 - 2*u)}, seed)
	power, unknown := c.norm/float64(g.N), g.Prior.Variance/g.Prior.V
	ignorant := power * power * unknown * (2 - unknown)
	matrix.add(-1, steady(ignorant))
	result := steady(g.lambda() / 4 * ignorant)
	result.add(g.lambda()/4*6*u*(1-u), matrix)
	return []reading{result}, err
}

// withdrawSideChannel returns the integrand in u for h = scale·(u/(1 − u))², which vanishes at both ends.
// The error of a variable that is told all the others is taken out. Its share of the integral is put back:
// told, the information of the scalar channel at γ = λ.
func (g Gibbs) withdrawSideChannel(told, scale float64) probe {
	return func(ctx context.Context, c *chain, u float64, seed random.Seed) ([]reading, error) {
		odds := u / (1 - u)
		at := level{g.lambda(), scale * odds * odds}
		vector, _, err := c.run(ctx, at, seed)
		vector.add(-1, steady(c.errorIfTold(at)))
		result := steady(told)
		result.add(-scale*odds*(1+odds)*(1+odds), vector)
		return []reading{result}, err
	}
}

// lambda is 1/Δ for the prior scaled to v = 1.
func (g Gibbs) lambda() float64 { return g.Prior.V * g.Prior.V / g.Delta }

func (g Gibbs) check(runs int) error {
	for _, err := range []error{
		errs.Positive("Δ", g.Delta), errs.AtLeast("n", g.N, 2), errs.AtLeast("the number of sweeps", g.Sweeps, 0), checkRuns(runs),
	} {
		if err != nil {
			return err
		}
	}
	// Beyond this, a deviation from the signal would be too small for the float32 product Z d.
	const farthest = 1e40
	if lambda := g.lambda(); !(lambda >= 1/farthest && lambda <= farthest) {
		return errs.Input("Δ is %v: for Gibbs sampling give one within a factor of %v of v² = %v", g.Delta, farthest, g.Prior.V*g.Prior.V)
	}
	return memory.Require(chainBytes(g.N), fmt.Sprintf("Gibbs sampling at n = %d", g.N), "give a smaller n")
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
		worst := 0.0
		for _, result := range results {
			if result.Drift > 0 {
				worst = max(worst, result.Drift/math.Abs(stat.Mean(result.Runs, nil)))
			}
		}
		if worst <= allowed {
			return results, nil
		}
		if g.Sweeps >= mostSweeps {
			return nil, errs.Convergence("after %d sweeps the chains still drift by %.2g%%: give more runs, or a Δ further from a transition",
				g.Sweeps, 100*worst)
		}
	}
}

func (g Gibbs) sample(ctx context.Context, runs int, seed random.Seed, measure probe) ([]Sampled, error) {
	// A single run is given a second, to tell its drift from noise.
	byRun, err := eachRun(ctx, max(2, runs), chainBytes(g.N), func() *chain { return newChain(g) },
		func(ctx context.Context, c *chain, run int) ([]reading, error) {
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
		results[k] = Sampled{values[:runs], max(0, math.Abs(move)-2*stat.StdErr(deviation, float64(len(moves)))), g.Sweeps}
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
