// Package certify proves, for a discrete prior, how many turning points a model's curve Δ(γ) has on all
// of (0, ∞), and encloses Δ_AMP, Δ_RS, the spinodal and the threshold of long coupled rings. A certificate is for
// the prior that [spec.Spec.Exact] names.
//
// docs/methods/certificates.md gives the argument, and the comments here cite its numbered statements as (C1) and so
// on. Plain float64 arithmetic only chooses where and how finely to evaluate; every conclusion comes from intervals.
package certify

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Certificate holds what is proved about one prior. A nil enclosure is a threshold proved infinite or absent.
type Certificate struct {
	TurningPoints int        `json:"turning_points"`
	AMP           *Enclosure `json:"delta_amp"`
	RS            *Enclosure `json:"delta_rs"`
	Spinodal      *Enclosure `json:"delta_spinodal"`
}

// SatisfiesA3 reports whether Δ(γ) has at most one local maximum. Its last turning point is always one.
func (c Certificate) SatisfiesA3() bool { return c.TurningPoints <= 2 }

// Conclusion says in words what the certificate decides.
func (c Certificate) Conclusion() string {
	const order = ", and Δ_AMP < Δ_RS < Δ_spinodal" // (C13)
	switch c.TurningPoints {
	case 0:
		return "Δ(γ) has no turning point on (0, ∞), so A3 holds and nothing jumps"
	case 1:
		return "Δ(γ) has exactly 1 turning point on (0, ∞), so A3 holds" + order
	case 2:
		return "Δ(γ) has exactly 2 turning points on (0, ∞), so A3 holds" + order
	}
	return fmt.Sprintf("Δ(γ) has exactly %d turning points on (0, ∞), so A3 fails", c.TurningPoints) + order
}

// Enclosure is a closed interval that contains a threshold. Inverse and String accept nil.
type Enclosure struct{ Low, High *big.Rat }

// Inverse encloses λ = 1/Δ. It is nil if Δ may be 0.
func (e *Enclosure) Inverse() *Enclosure {
	if e == nil || e.Low.Sign() == 0 {
		return nil
	}
	return &Enclosure{new(big.Rat).Inv(e.High), new(big.Rat).Inv(e.Low)}
}

// String writes [low, high], rounded outward, or none.
func (e *Enclosure) String() string {
	if e == nil {
		return "none"
	}
	low, high := e.ends()
	return fmt.Sprintf("[%s, %s]", low, high)
}

func (e *Enclosure) ends() (low, high bigfloat.Decimal) {
	const digits = 15 // the most that survive a reader's conversion to float64 and back
	return bigfloat.RoundRat(e.Low, digits, big.ToNegativeInf), bigfloat.RoundRat(e.High, digits, big.ToPositiveInf)
}

// MarshalJSON writes the same pair of numbers as String.
func (e Enclosure) MarshalJSON() ([]byte, error) { return []byte(e.String()), nil }

// Prove is [ProveModel] for the paper's model.
func Prove(ctx context.Context, s *spec.Spec) (Certificate, error) {
	return ProveModel(ctx, s, spike.Model{})
}

// ProveModel certifies a discrete prior. The columns of a rectangular model may be discrete, or one Gaussian. Where it
// cannot decide, as at a tricritical point or past its budget of work, it returns an *errs.ConvergenceError that says why.
func ProveModel(ctx context.Context, s *spec.Spec, m spike.Model) (Certificate, error) {
	return proveWithin(ctx, s, m, workBudget)
}

// Covers reports whether [ProveModel] takes the prior and the model.
func Covers(s *spec.Spec, m spike.Model) bool { return checkCovered(s, m) == nil }

func checkCovered(s *spec.Spec, m spike.Model) error {
	if !s.Discrete() {
		return errs.Input("the prior %.80q has a Gaussian part, and a certificate's bounds need finitely many atoms: give a discrete prior", s.Text)
	}
	if m.Columns != nil && !m.Columns.Spec.Discrete() && len(m.Columns.Spec.Components) > 1 {
		return errs.Input("the columns' prior %.80q mixes a Gaussian part with others, which a certificate does not cover: give atoms, or one Gaussian", m.Columns.Spec.Text)
	}
	return nil
}

func proveWithin(ctx context.Context, s *spec.Spec, m spike.Model, budget float64) (Certificate, error) {
	if err := checkCovered(s, m); err != nil {
		return Certificate{}, err
	}
	p := newProver(ctx, s, m, budget)
	c := p.certify(p.turningPoints())
	if p.err != nil {
		return Certificate{}, p.err
	}
	return c, nil
}

// certify encloses the thresholds by (C12). Counted from the last, the turning points are in turn maxima and minima.
func (p *prover) certify(turns []turn) Certificate {
	c := Certificate{TurningPoints: len(turns), AMP: p.start, RS: p.start}
	if len(turns) == 0 || p.err != nil {
		return c
	}
	lowest, highest := exactly(math.Inf(1)), 0.0
	for i, t := range turns {
		if (len(turns)-i)%2 == 0 {
			lowest = lowest.Min(t.delta)
		}
		highest = max(highest, t.delta.Hi)
	}
	switch {
	case p.start == nil:
		c.AMP = p.export(lowest)
	case p.inUnits(p.start).Hi < lowest.Lo:
		lowest = p.inUnits(p.start)
	default:
		lowest = lowest.Min(p.inUnits(p.start))
		c.AMP = p.export(lowest)
	}
	c.RS = p.export(p.firstJump(turns, enclosure{Lo: lowest.Lo, Hi: highest}))
	c.Spinodal = p.export(turns[len(turns)-1].delta)
	return c
}

// export returns an enclosure of Δ in the user's units.
func (p *prover) export(delta enclosure) *Enclosure {
	if !(delta.Lo > 0 && delta.Lo <= delta.Hi && delta.Hi <= math.MaxFloat64) {
		p.giveUp(outOfRange)
		return nil
	}
	return &Enclosure{product(new(big.Rat).SetFloat64(delta.Lo), p.deltaUnit), product(new(big.Rat).SetFloat64(delta.Hi), p.deltaUnit)}
}

// deltaOf returns 1/λ in the user's units.
func (p *prover) deltaOf(lambda float64) *big.Rat {
	return new(big.Rat).Quo(p.deltaUnit, new(big.Rat).SetFloat64(lambda))
}
