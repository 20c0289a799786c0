package twin

import (
	"cmp"
	"context"
	"errors"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Curve is Δ(γ), on which every fixed point with γ > 0 lies. Its methods refine it, so it serves one goroutine at a time.
type Curve struct {
	facts
	rows      *prior
	model     model
	turns     []bigfloat.Bracket // by rising γ; Rising at a minimum of Δ; Guess is the latest estimate
	lostBits  int                // to the closeness of a tricritical point
	bits      int
	precision bigfloat.Precision

	// Set by refine. Stretch i runs from knots[i] to knots[i+1], or to ∞.
	knots []knot
}

// knot is the start of the curve or a turning point.
type knot struct{ gamma, delta *big.Float }

func byDelta(a, b knot) int { return a.delta.Cmp(b.delta) }

// Analyse finds the turning points of the curve of a model, whose signal, or whose rows, follow s.
func Analyse(ctx context.Context, s *spec.Spec, m spike.Model) (*Curve, error) {
	ctx, step := progress.Start(ctx, 1)
	defer step()
	rows := newPrior(s)
	model := newModel(rows, m)
	for bits := scanBits; bits <= maxScanBits; bits *= 2 {
		c := &Curve{facts: model.facts(), rows: rows, model: model}
		c.aimAt(bits)
		switch err := c.scan(ctx); {
		case err == nil:
			c.lostBits = bits - scanBits
			return c, nil
		case !errors.Is(err, errUnresolved):
			return nil, err
		}
	}
	return nil, errs.Convergence("%d bits cannot tell whether Δ(γ) turns: move the prior off its tricritical point", maxScanBits)
}

func (c *Curve) aimAt(bits int) {
	c.bits = bits + c.lostBits
	c.precision = c.rows.precision(c.bits)
}

func (c *Curve) at(ctx context.Context, gamma *big.Float, withArea bool) (point, error) {
	rows, err := c.rows.sample(ctx, gamma, c.bits, withArea)
	if err != nil {
		return point{}, err
	}
	if gamma.Sign() == 0 { // Only a centred model comes to rest there.
		return point{gamma: gamma, area: gamma, energy: gamma}, nil
	}
	return c.model.pointAt(ctx, rows, c.bits)
}

// start is Δ(0). It is absent, which is to say infinite, unless the model is centred.
func (c *Curve) start() value {
	if !c.centred {
		return value{}
	}
	return cmp.Or(c.model.spectral(c.precision), value{exact: new(big.Rat)})
}

// refine locates the turning points to the given bits.
func (c *Curve) refine(ctx context.Context, bits int) error {
	c.aimAt(bits)
	c.knots = []knot{{new(big.Float), new(big.Float).SetInf(false)}}
	if c.centred {
		c.knots[0].delta = c.start().float(c.precision)
	}
	for i := range c.turns {
		var last point
		gamma, err := c.precision.Root(func(gamma *big.Float) (value, slope *big.Float, err error) {
			last, err = c.at(ctx, gamma, false)
			return last.turn, last.bend, err
		}, c.turns[i], c.bits)
		if err != nil {
			return err
		}
		// Δ is stationary here, so the last iterate gives it in full.
		c.turns[i].Guess, c.knots = gamma, append(c.knots, knot{gamma, last.delta})
	}
	return nil
}

// falls reports whether Δ(γ) falls on a stretch. The last one does.
func (c *Curve) falls(stretch int) bool { return (len(c.turns)-stretch)%2 == 0 }

// fixedPoint returns the γ inside a stretch at which Δ(γ) = delta or, if there is none, the end that comes
// nearest. Stretch −1 is the single point γ = 0. The search starts at guess, if that is not nil.
func (c *Curve) fixedPoint(stretch int, delta, guess *big.Float, evaluate func(gamma *big.Float) (point, error)) (gamma *big.Float, inside bool, err error) {
	prec, falls := c.precision, c.falls(stretch)
	left, right := c.knots[max(stretch, 0)], knot{prec.Shift(prec.Quo(prec.Rat(c.strongest), delta), 1), new(big.Float)}
	if stretch < len(c.turns) {
		right = c.knots[stretch+1]
	}
	direction := 1
	if falls {
		direction = -1
	}
	switch {
	case direction*delta.Cmp(left.delta) <= 0:
		return left.gamma, false, nil
	case direction*delta.Cmp(right.delta) >= 0:
		return right.gamma, false, nil
	}
	// Δ/Δ(γ) is close to linear in γ at both ends of the axis, where m is constant.
	gamma, err = prec.Root(func(gamma *big.Float) (value, slope *big.Float, err error) {
		at, err := evaluate(gamma)
		if err != nil {
			return nil, nil, err
		}
		ratio := prec.Quo(delta, at.delta)
		return prec.Sub(whole(1), ratio), prec.Quo(prec.Mul(ratio, at.steepness), gamma), nil
	}, bigfloat.Bracket{Low: left.gamma, High: right.gamma, Rising: !falls, Guess: guess}, c.bits)
	return gamma, true, err
}
