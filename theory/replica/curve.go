package replica

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// ThresholdAccuracy bounds the relative error of thresholds and stationary points. The golden table tests it.
const ThresholdAccuracy = 1e-10

// Thresholds are noise levels Δ. One that does not exist is +∞.
type Thresholds struct {
	AMP      float64 // state evolution has one fixed point below it; 0 for a centred tensor
	RS       float64 // the first non-analyticity of min i_RS
	Spinodal float64 // the branch of least error ends here
	Spectral float64 // v², or √α·v·v_V for a rectangular model; a tensor has none
}

// Curve is the curve Δ(γ) on which every fixed point of state evolution with γ > 0 lies, and what follows from
// its shape. It solves g(m(γ), Δ) = γ, so for the paper's model it is m(γ)/γ. It is safe for concurrent use.
type Curve struct {
	*Channel
	Thresholds  Thresholds
	Turns       []Turn       // by rising γ
	Branches    []Branch     // by rising γ, so the last is the good one
	Transitions []Transition // by rising Δ
}

// Branch is a stretch of the curve along which Δ falls as γ rises. Its points are the potential's minima.
// The first branch of a centred model also holds E = v, as γ = 0, at every Δ from [Channel.OriginDelta] up.
type Branch struct{ Start, End Turn }

// Covers reports whether the branch has a point at delta.
func (b Branch) Covers(delta float64) bool { return b.End.Delta <= delta && delta <= b.Start.Delta }

// Analyse finds the turning points, the transitions and the thresholds of p in the paper's model.
func Analyse(ctx context.Context, p *prior.Prior) (*Curve, error) {
	return AnalyseModel(ctx, spike.Model{}, p)
}

// AnalyseModel is [Analyse] for any model. For a rectangular one, p is the prior of the rows, and every error is theirs.
func AnalyseModel(ctx context.Context, model spike.Model, p *prior.Prior) (*Curve, error) {
	c := &Curve{Channel: NewModelChannel(model, p)}
	if err := c.checkRepresentable(c.law.noiseUnit()); err != nil {
		return nil, err
	}
	var err error
	if c.Turns, err = c.TurningPoints(ctx); err != nil {
		return nil, err
	}
	c.Thresholds = Thresholds{AMP: c.OriginDelta(), RS: math.Inf(1), Spinodal: math.Inf(1), Spectral: c.law.spectralThreshold()}
	if err := c.splitIntoBranches(); err != nil {
		return nil, err
	}
	if c.Transitions, err = c.transitions(ctx); err != nil {
		return nil, err
	}
	if len(c.Transitions) > 0 {
		c.Thresholds.RS = c.Transitions[0].Delta
	}
	return c, nil
}

func (c *Curve) checkRepresentable(delta float64) error {
	if math.IsInf(delta, 0) || flush(delta) == 0 {
		return errs.Input("a threshold of the prior %.80q leaves float64: rescale the values towards 1", c.Prior)
	}
	return nil
}

// splitIntoBranches cuts the curve at its turning points, which give Δ_AMP and the spinodal.
func (c *Curve) splitIntoBranches() error {
	branch := Branch{Start: Turn{Delta: math.Inf(1)}, End: Turn{Delta: c.OriginDelta()}}
	for i := range c.Turns {
		turn := &c.Turns[i]
		if err := c.checkRepresentable(turn.Delta); err != nil {
			return err
		}
		// Rounding can invert a rise or fall of 1e-16, from the turn before or from the origin.
		before := c.OriginDelta()
		if i > 0 {
			before = c.Turns[i-1].Delta
		}
		if turn.Maximum {
			turn.Delta = max(turn.Delta, before)
			c.Branches, c.Thresholds.Spinodal = append(c.Branches, branch), turn.Delta
			branch = Branch{Start: *turn}
		} else {
			turn.Delta = min(turn.Delta, before)
			branch.End, c.Thresholds.AMP = *turn, min(c.Thresholds.AMP, turn.Delta)
		}
	}
	branch.End = Turn{SNR: math.Inf(1)}
	c.Branches = append(c.Branches, branch)
	return nil
}

// SatisfiesA3 reports whether Δ(γ) has at most one local maximum, which leaves room for one jump at most.
func (c *Curve) SatisfiesA3() bool { return len(c.Branches) <= 2 }

// Jumps reports whether the potential's minimiser jumps at some Δ.
func (c *Curve) Jumps() bool { return len(c.Branches) > 1 }
