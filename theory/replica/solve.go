package replica

import (
	"context"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

// Kind tells how the potential behaves at a stationary point.
type Kind string

// The kinds of stationary point. An inflection occurs only exactly at a turning point of the curve.
const (
	Minimum    Kind = "minimum"
	Maximum    Kind = "maximum"
	Inflection Kind = "inflection"
)

// Phase tells how AMP compares with the best possible estimator.
type Phase string

// The phases.
const (
	Easy       Phase = "easy"       // AMP reaches the MMSE
	Hard       Phase = "hard"       // AMP stops at a worse local minimum
	Impossible Phase = "impossible" // nothing beats the prior mean; this needs a centred model
)

// Stationary is a stationary point of the potential, at E = MMSE.
type Stationary struct {
	Point
	Potential float64
	Kind      Kind
}

// Solution is the replica prediction at one Δ.
type Solution struct {
	Delta      float64
	Stationary []Stationary // by rising E
	Best       Stationary   // the global minimum: its potential is lim I/n, and its E the vector MMSE
	Good       Stationary   // the limit of state evolution from E = 0
	AMP        Stationary   // its limit from E = v; for a centred prior, under a vanishing bias
	Phase      Phase

	curve *Curve
}

// Solve finds every stationary point of the potential at delta.
func (c *Curve) Solve(delta float64) (Solution, error) {
	if err := c.CheckDelta(delta); err != nil {
		return Solution{}, err
	}
	s, best := Solution{Delta: delta, curve: c}, c.bestBranch(delta)
	add := func(p Point, kind Kind) Stationary {
		s.Stationary = append(s.Stationary, Stationary{p, c.law.interaction(p.MMSE, p.Overlap, delta) + c.Information(p.SNR), kind})
		return s.Stationary[len(s.Stationary)-1]
	}
	if c.Centred() && delta < c.OriginDelta() {
		add(c.At(0), Maximum)
	}
	for i, branch := range c.Branches {
		if i > 0 && c.Branches[i-1].End.Delta < delta && delta < branch.Start.Delta {
			p, err := c.fixedPoint(c.Branches[i-1].End, branch.Start, delta, exactly)
			if err != nil {
				return Solution{}, err
			}
			add(p, Maximum)
		}
		if !branch.Covers(delta) {
			continue
		}
		p, err := c.OnBranch(branch, delta)
		if err != nil {
			return Solution{}, err
		}
		// The curve only touches Δ at a turning point. But it does cross a loop whose depth rounds to 0.
		kind := Minimum
		if delta == branch.Start.Delta && delta != c.Branches[i-1].End.Delta || delta == branch.End.Delta {
			kind = Inflection
		}
		s.Good = add(p, kind)
		if s.AMP.Kind == "" {
			s.AMP = s.Good
		}
		if i == best {
			s.Best = s.Good
		}
	}
	slices.Reverse(s.Stationary)
	switch {
	case s.Best.SNR != s.AMP.SNR:
		s.Phase = Hard
	case c.Centred() && s.Best.SNR == 0:
		s.Phase = Impossible
	default:
		s.Phase = Easy
	}
	return s, nil
}

// Sweep solves at each of the deltas, on all cores.
func (c *Curve) Sweep(ctx context.Context, deltas []float64) ([]Solution, error) {
	ctx, step := progress.Start(ctx, len(deltas))
	return parallel.Map(ctx, len(deltas), func(i int) (Solution, error) {
		defer step()
		return c.Solve(deltas[i])
	})
}

func (c *Curve) bestBranch(delta float64) int {
	best := len(c.Branches) - 1
	for _, transition := range c.Transitions {
		if delta > transition.Delta {
			best = transition.To
		}
	}
	return best
}
