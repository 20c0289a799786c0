// Package certify proves, for a discrete prior, how many turning points the curve Δ(γ) = m(γ)/γ has on all
// of (0, ∞), and encloses Δ_AMP, Δ_RS and the spinodal.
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

// Inverse encloses λ = 1/Δ.
func (e *Enclosure) Inverse() *Enclosure {
	if e == nil {
		return nil
	}
	return &Enclosure{new(big.Rat).Inv(e.High), new(big.Rat).Inv(e.Low)}
}

// String writes [low, high], rounded outward, or none.
func (e *Enclosure) String() string {
	const digits = 15 // the most that survive a reader's conversion to float64 and back
	if e == nil {
		return "none"
	}
	return fmt.Sprintf("[%s, %s]", bigfloat.RoundRat(e.Low, digits, big.ToNegativeInf), bigfloat.RoundRat(e.High, digits, big.ToPositiveInf))
}

// MarshalJSON writes the same pair of numbers as String.
func (e Enclosure) MarshalJSON() ([]byte, error) { return []byte(e.String()), nil }

// Prove certifies a discrete prior. Where it cannot decide, as at a tricritical point or past its budget of
// work, it returns an *errs.ConvergenceError that says why.
func Prove(ctx context.Context, s *spec.Spec) (Certificate, error) {
	return proveWithin(ctx, s, workBudget)
}

func proveWithin(ctx context.Context, s *spec.Spec, budget float64) (Certificate, error) {
	if !s.Discrete() {
		return Certificate{}, errs.Input("the prior %.80q has a Gaussian part, and a certificate's bounds need finitely many atoms: give a discrete prior", s.Text)
	}
	p := newProver(ctx, s, budget)
	turns := p.turningPoints()
	if p.err != nil {
		return Certificate{}, p.err
	}
	c := Certificate{TurningPoints: len(turns)}
	if s.Centred {
		v := new(big.Rat).Mul(s.Moment(2, new(big.Rat)), s.ScaleSquared)
		spectral := &Enclosure{v.Mul(v, v), v}
		c.AMP, c.RS = spectral, spectral
	}
	if len(turns) == 0 {
		return c, nil
	}
	// (C12). Counted from the last, the turning points are in turn maxima and minima.
	lowest, highest := exactly(math.Inf(1)), 0.0
	for i, t := range turns {
		if (len(turns)-i)%2 == 0 {
			lowest = lowest.Min(t.delta)
		}
		highest = max(highest, t.delta.Hi)
	}
	switch spectral := p.v.Square(); {
	case !s.Centred:
		c.AMP = p.export(lowest)
	case spectral.Hi < lowest.Lo:
		lowest = spectral
	default:
		lowest = lowest.Min(spectral)
		c.AMP = p.export(lowest)
	}
	c.RS = p.export(p.firstJump(turns, enclosure{Lo: lowest.Lo, Hi: highest}))
	c.Spinodal = p.export(turns[len(turns)-1].delta)
	if p.err != nil {
		return Certificate{}, p.err
	}
	return c, nil
}

// export returns an enclosure of Δ in the prior's own units.
func (p *prover) export(delta enclosure) *Enclosure {
	if !(delta.Lo > 0 && delta.Lo <= delta.Hi && delta.Hi <= math.MaxFloat64) {
		p.giveUp(outOfRange)
		return nil
	}
	restore := func(x float64) *big.Rat {
		exact := new(big.Rat).SetFloat64(x)
		return exact.Mul(exact.Mul(exact, p.unit), p.unit)
	}
	return &Enclosure{restore(delta.Lo), restore(delta.Hi)}
}
