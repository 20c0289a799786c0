package replica

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/roots"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// ThresholdAccuracy bounds the relative error of thresholds and stationary points. The golden table tests it.
const ThresholdAccuracy = 1e-10

// Thresholds are noise levels Δ. One that does not exist is +∞.
type Thresholds struct {
	AMP      float64 // state evolution has one fixed point below it
	RS       float64 // the first non-analyticity of min i_RS
	Spinodal float64 // the branch of least error ends here
	Spectral float64 // v²
}

// Curve is the curve Δ(γ) = m(γ)/γ on which every fixed point of state evolution with γ > 0 lies,
// and what follows from its shape. It is safe for concurrent use.
type Curve struct {
	*Channel
	Thresholds  Thresholds
	Turns       []Turn       // by rising γ
	Branches    []Branch     // by rising γ, so the last is the good one
	Transitions []Transition // by rising Δ
}

// Branch is a stretch of the curve along which Δ falls as γ rises. Its points are the potential's minima.
// The first branch of a centred prior also holds E = v, as γ = 0, at every Δ ≥ v².
type Branch struct{ Start, End Turn }

// Covers reports whether the branch has a point at delta.
func (b Branch) Covers(delta float64) bool { return b.End.Delta <= delta && delta <= b.Start.Delta }

// Analyse finds the turning points, the transitions and the thresholds of p.
func Analyse(ctx context.Context, p *prior.Prior) (*Curve, error) {
	c := &Curve{Channel: NewChannel(p)}
	var err error
	if c.Turns, err = c.TurningPoints(ctx); err != nil {
		return nil, err
	}
	c.Thresholds = Thresholds{AMP: math.Inf(1), RS: math.Inf(1), Spinodal: math.Inf(1), Spectral: p.V * p.V}
	if p.Centred {
		c.Thresholds.AMP = c.Thresholds.Spectral
	}
	branch := Branch{Start: Turn{Delta: math.Inf(1)}, End: Turn{Delta: c.Thresholds.Spectral}}
	for i := range c.Turns {
		turn := &c.Turns[i]
		if math.IsInf(turn.Delta, 0) || flush(turn.Delta) == 0 {
			return nil, errs.Input("a threshold of the prior %.80q leaves float64: rescale the values towards 1", p)
		}
		if !turn.Maximum {
			// Rounding can invert a fall of 1e-16, from a maximum or from the v² at which a centred curve starts.
			if turn.Delta = min(turn.Delta, branch.Start.Delta); i == 0 && p.Centred {
				turn.Delta = min(turn.Delta, c.Thresholds.Spectral)
			}
			branch.End, c.Thresholds.AMP = *turn, min(c.Thresholds.AMP, turn.Delta)
			continue
		}
		turn.Delta = max(turn.Delta, branch.End.Delta)
		c.Branches, c.Thresholds.Spinodal = append(c.Branches, branch), turn.Delta
		branch = Branch{Start: *turn}
	}
	branch.End = Turn{SNR: math.Inf(1)}
	c.Branches = append(c.Branches, branch)
	if c.Transitions, err = c.transitions(ctx); err != nil {
		return nil, err
	}
	if len(c.Transitions) > 0 {
		c.Thresholds.RS = c.Transitions[0].Delta
	}
	return c, nil
}

// SatisfiesA3 reports whether Δ(γ) has at most one local maximum, which leaves room for one jump at most.
func (c *Curve) SatisfiesA3() bool { return len(c.Branches) <= 2 }

// Jumps reports whether the potential's minimiser jumps at some Δ.
func (c *Curve) Jumps() bool { return len(c.Branches) > 1 }

// OnBranch returns the fixed point at delta on a branch that covers it.
func (c *Curve) OnBranch(b Branch, delta float64) (Point, error) {
	if c.Prior.Centred && b.Start.SNR == 0 {
		if b.Start.Delta = c.Thresholds.Spectral; delta >= b.Start.Delta {
			return c.At(0), nil
		}
	}
	return c.fixedPointBetween(b.Start, b.End, delta)
}

// fixedPointBetween solves Δ(γ) = delta on a monotone stretch of the curve.
func (c *Curve) fixedPointBetween(start, end Turn, delta float64) (Point, error) {
	bracket := roots.Bracket{A: start.SNR, B: end.SNR, FA: start.Delta/delta - 1, FB: end.Delta/delta - 1}
	// (E S)² ≤ m ≤ v confines the open ends. The margin keeps their signs safe from rounding.
	const margin = 1e-9
	if math.IsInf(start.Delta, 1) {
		bracket.A, bracket.FA = c.Prior.Mean*c.Prior.Mean/delta*(1-margin), margin
	}
	if math.IsInf(end.SNR, 1) {
		bracket.B, bracket.FB = c.Prior.V/delta*(1+margin), -0.1*bracket.FA/(1+bracket.FA)-margin
	}
	snr, err := roots.Newton(func(snr float64) (float64, float64) {
		p := c.At(snr)
		ratio := p.Overlap / snr / delta
		if c.Prior.Centred && start.SNR == 0 {
			return ratio - 1, (p.Slope/delta - ratio) / snr
		}
		return ratio - 1, (p.Slope/delta - 1) / snr // Newton's step for m − γΔ, which is nearly straight
	}, bracket, 1e-12)
	return c.At(snr), err
}
