package certify

import (
	"context"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/interval"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// model is all that depends on how the signal is observed. Each γ is a fixed point of m ← m(g(m)) at one Δ(γ).
type model interface {
	// locate completes a point of the rows' channel, at γ > 0, to one of the curve.
	locate(rows point, withArea bool) place
	// fallsFrom reports whether Δ(γ) is proved to fall from a place on.
	fallsFrom(a place) bool
	// survey reports whether it is proved that the lean has no zero between two places, or else that it is monotone.
	survey(a, b place) (noZero, monotone bool)
	// deltaAtTurn encloses Δ at a turning point between two places.
	deltaAtTurn(a, b place) enclosure
	// gains prepares bounds on g for overlaps up to v and λ up to most. Their error is about a share of what g
	// gains across the loop from one place to the other.
	gains(from, to place, most, share float64) gainBound
}

// place encloses the curve at one γ. Up to a term in Δ alone, the potential is Φ = A − λB, with λ = 1/Δ: (C13).
type place struct {
	point
	lean            enclosure // has the sign of the slope of Δ(γ)
	lambda          enclosure // 1/Δ(γ)
	gained, energy  enclosure // A, where it was asked for, and B
	leanSlope, rise float64   // rough slopes of the lean and of 1/Δ(γ)
	columns         [2]point  // of a rectangular model, just below and above their h
}

// prover holds a model in the units of its priors, where Δ is divided by deltaUnit.
type prover struct {
	*channel
	model
	deltaUnit *big.Rat
	strongest enclosure  // bounds Δ·g
	leverage  float64    // bounds m g′/g, roughly
	start     *Enclosure // Δ(0), in the user's units; nil for ∞, as it is unless γ = 0 is a fixed point
	first     place      // γ = 0
	firstSign int        // of the lean just after 0, where survey can call the first cell monotone
}

func newProver(ctx context.Context, s *spec.Spec, m spike.Model, budget float64) *prover {
	p := &prover{channel: newChannel(newWork(ctx, budget), s), firstSign: -1, leverage: float64(m.Order() - 1)}
	p.first = place{point: p.origin, lean: p.origin.turn}
	if m.Kind == spike.Rectangular {
		p.observeRectangle(s, m)
	} else {
		p.observeTensor(s, m.Order())
	}
	if p.start != nil {
		p.first.lambda = exactly(1).Div(p.inUnits(p.start))
	}
	return p
}

func (p *prover) inUnits(delta *Enclosure) enclosure {
	reduced := func(x *big.Rat) enclosure { return interval.FromRat(new(big.Rat).Quo(x, p.deltaUnit)) }
	return reduced(delta.Low).Hull(reduced(delta.High))
}

// at evaluates the curve, past the place below.
func (p *prover) at(gamma float64, below place, withArea bool) place {
	if gamma == 0 {
		return p.first
	}
	return p.locate(p.integrate(gamma, below.point, withArea), withArea)
}

// resolved is at, with no work spared to prove the sign of the lean.
func (p *prover) resolved(gamma float64, below place) place {
	at := p.at(gamma, below, false)
	if at.lean.Sign() == 0 && gamma > 0 && gamma < 1 {
		return p.locate(p.resolveTurn(at.point), false)
	}
	return at
}
