package twin

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// evolutionBits covers what the steps magnify of each other's errors. The second run shows if they magnify more.
const evolutionBits = 24

// Start is where state evolution begins.
type Start int

// The starts.
const (
	AsAMP      Start = iota // at the prior's mean or, in a centred matrix model, at the top eigenvector or singular vector
	FromSignal              // one step after E = 0
)

// Trajectory holds the errors of state evolution, m ← m(g(m)), step by step.
type Trajectory struct {
	Vector []Decimal `json:"vector"` // E
	Spike  []Decimal `json:"spike"`  // on the entries of the matrix or the tensor
}

// Evolution returns steps 0 to steps of state evolution.
func (c *Curve) Evolution(ctx context.Context, delta *big.Rat, start Start, steps, digits int) (Trajectory, error) {
	if err := cmp.Or(checkDelta(delta), errs.AtLeast("the number of steps", steps, 0)); err != nil {
		return Trajectory{}, err
	}
	ctx, step := progress.Start(ctx, 1)
	defer step()
	rounded, err := confirm(digits, func(bits int) ([]value, error) {
		return c.evolve(ctx, quotient(delta, c.unit), start, steps, bits+evolutionBits)
	})
	var t Trajectory
	for pair := range slices.Chunk(rounded, 2) {
		t.Vector, t.Spike = append(t.Vector, pair[0]), append(t.Spike, pair[1])
	}
	return t, err
}

// Gain returns g(m(γ)), the signal-to-noise ratio one step of state evolution after γ = snr ≥ 0.
func Gain(ctx context.Context, s *spec.Spec, m spike.Model, snr, delta *big.Rat, digits int) (Decimal, error) {
	if err := cmp.Or(checkSNR(snr), checkDelta(delta)); err != nil {
		return "", err
	}
	rows := newPrior(s)
	model := newModel(rows, m)
	return confirmOne(digits, func(bits int) (value, error) {
		prec := rows.precision(bits)
		at, err := rows.sample(ctx, prec.Rat(product(snr, rows.unit)), bits+evolutionBits, false)
		if err != nil {
			return value{}, err
		}
		g, err := model.snr(ctx, at.overlap, prec.Rat(quotient(delta, model.facts().unit)), bits+evolutionBits)
		return value{rest: g.snr}.times(new(big.Rat).Inv(rows.unit)), err
	})
}

// evolve returns each step's vector error, followed by its error on the spike.
func (c *Curve) evolve(ctx context.Context, exactDelta *big.Rat, start Start, steps, bits int) (errors []value, err error) {
	prec := c.rows.precision(bits)
	delta, v, g := prec.Rat(exactDelta), prec.Rat(c.rows.v), response{snr: prec.New()}
	switch {
	case start == FromSignal:
		g, err = c.model.snr(ctx, v, delta, bits)
	case c.centred:
		g.snr = prec.Rat(c.model.spectralSNR(exactDelta))
	}
	for step := 0; step <= steps && err == nil; step++ {
		at, overlap := integrals{mmse: prec.Rat(c.rows.variance)}, prec.Rat(c.rows.meanSquared)
		if g.snr.Sign() > 0 {
			if at, err = c.rows.channel(ctx, g.snr, bits, false); err != nil {
				break
			}
			overlap = c.rows.complement(at.mmse)
		}
		var onSpike *big.Float
		if onSpike, err = c.model.spikeError(ctx, at.mmse, overlap, delta, bits); err != nil {
			break
		}
		errors = append(errors, value{rest: at.mmse}.times(c.rows.unit), value{rest: onSpike}.times(c.unit))
		previous := g.snr
		// A γ that has fallen once falls for ever, and an overlap below the last bit of v changes no error.
		if g, err = c.model.snr(ctx, overlap, delta, bits); err == nil && g.snr.Cmp(previous) < 0 && overlap.Cmp(prec.Shift(v, -bits)) < 0 {
			g.snr = prec.New()
		}
	}
	return errors, err
}
