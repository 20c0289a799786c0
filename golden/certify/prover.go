package certify

import (
	"context"
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/interval"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

const (
	// workBudget is the most terms that one certificate may evaluate. A term is one atom at one node of a quadrature.
	workBudget = 2e10
	// nodeTerms is what a node costs by itself, as does setting up an atom.
	nodeTerms = 50
)

const outOfRange = "float64 intervals cannot enclose this prior's thresholds"

type enclosure = interval.Interval

// prover holds a prior in units where its atoms, together with 0, span 1. In these units γ is multiplied
// by unit, and Δ is divided by its square.
type prover struct {
	ctx           context.Context
	budget, spent float64
	percent       int // of the budget, as reported through step
	step          func()
	err           error // the first failure; after it every evaluation is NaN, and no result is used

	unit        *big.Rat
	atoms       []atom
	splits      []split
	rootMasses  enclosure // Σ p_k^¼
	v, variance enclosure
	origin      point // γ = 0
	centred     bool
}

type atom struct {
	mass, logMass, place enclosure
	gap                  enclosure // from the atom before
}

func newProver(ctx context.Context, s *spec.Spec, budget float64) *prover {
	zero, mean := new(big.Rat), s.Mean()
	lowest, highest := s.Components[0].Mean, s.Components[len(s.Components)-1].Mean
	span := new(big.Rat)
	if highest.Sign() > 0 {
		span.Set(highest)
	}
	if lowest.Sign() < 0 {
		span.Sub(span, lowest)
	}
	reduced := func(x *big.Rat, power int) enclosure {
		for range power {
			x = new(big.Rat).Quo(x, span)
		}
		return interval.FromRat(x)
	}
	times := func(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }
	variance, third := s.Moment(2, mean), s.Moment(3, mean)
	p := &prover{
		budget: budget, centred: s.Centred, unit: times(s.ScaleSquared, times(span, span)),
		v: reduced(s.Moment(2, zero), 2), variance: reduced(variance, 2),
	}
	p.ctx, p.step = progress.Start(ctx, 100)
	// (C1) at γ = 0, where the posterior is the prior. The sign of m″(0) is exact.
	slope := times(variance, variance)
	p.origin = point{
		overlap: reduced(times(mean, mean), 2), slope: reduced(slope, 4),
		curvature: reduced(new(big.Rat).Sub(times(third, third), times(big.NewRat(2, 1), times(slope, variance))), 6),
	}
	p.origin.spread = reduced(s.Moment(4, mean), 4).Add(p.origin.slope.Scale(3)).Square()
	p.origin.turn = reduced(new(big.Rat).Neg(times(mean, mean)), 2)
	previous := lowest
	for _, c := range s.Components {
		mass, gap := interval.FromRat(c.Mass), new(big.Rat).Sub(c.Mean, previous)
		p.atoms, previous = append(p.atoms, atom{mass, mass.Log(), reduced(c.Mean, 1), reduced(gap, 1)}), c.Mean
		p.rootMasses = p.rootMasses.Add(mass.Sqrt().Sqrt())
	}
	p.splits = splitsOf(p.atoms)
	return p
}

// spend reports whether the work may go on with so many more terms.
func (p *prover) spend(terms float64) bool {
	if p.spent += terms; !(p.spent <= p.budget) {
		p.giveUp("the budget of %.0e terms ran out; fewer atoms, or a narrower range of them, would cost less", p.budget)
	}
	for ; p.err == nil && float64(p.percent+1)*p.budget < 100*p.spent; p.percent++ {
		p.step()
	}
	if p.err == nil {
		p.err = p.ctx.Err()
	}
	return p.err == nil
}

func (p *prover) giveUp(format string, args ...any) {
	if p.err == nil {
		p.err = errs.Convergence("no certificate: "+format, args...)
	}
}

func exactly(x float64) enclosure { return interval.Point(x) }
func unknown() enclosure          { return interval.Point(math.NaN()) }
