package posterior

import (
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Start is where the chains begin. At large n a chain cannot cross a first-order transition, so the start
// decides which side of it is measured. From the wrong side the information comes out too high: see [Gibbs.Lesser].
type Start int

const (
	// FromSignal is right below every jump, Δ < Δ_RS. The signal is itself a sample of the posterior.
	FromSignal Start = iota
	// FromPrior starts at an independent draw, and is right above every jump.
	FromPrior
)

func (s Start) String() string { return [...]string{FromSignal: "signal", FromPrior: "prior"}[s] }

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
		told, err := newSite(g.Prior).alone(ctx, g.lambda())
		if err != nil {
			return Sampled{}, err
		}
		integrand = g.withdrawSideChannel(told.information, told.fading/3) // a chain's error falls faster than a lone variable's
	}
	results, err := g.settle(ctx, runs, seed, informationDrift, integrand)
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
	v := g.Prior.V
	results, err := g.settle(ctx, runs, seed, errorDrift, func(ctx context.Context, c *chain, _ float64, seed random.Seed) ([]reading, error) {
		vector, matrix, err := c.run(ctx, level{lambda: g.lambda()}, seed)
		return []reading{vector, matrix}, err
	})
	if err != nil {
		return vector, matrix, err
	}
	return results[0].times(v), results[1].times(v * v), nil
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
