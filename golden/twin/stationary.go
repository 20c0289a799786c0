package twin

import (
	"context"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/progress"
)

// StationaryPoint is a fixed point E of state evolution, with i_RS(E; Δ).
type StationaryPoint struct {
	E         Decimal `json:"e"`
	Potential Decimal `json:"potential"`
}

// StationaryPoints returns all the stationary points of the potential at Δ = delta, by rising E.
func (c *Curve) StationaryPoints(ctx context.Context, delta *big.Rat, digits int) ([]StationaryPoint, error) {
	rounded, err := c.confirmAt(ctx, delta, digits, func(_ context.Context, _ *big.Float, points []fixed) (values []value, _ error) {
		for _, at := range points {
			values = append(values, at.mmse.times(c.rows.unit), at.potential)
		}
		return values, nil
	})
	var points []StationaryPoint
	for pair := range slices.Chunk(rounded, 2) {
		points = append(points, StationaryPoint{pair[0], pair[1]})
	}
	return points, err
}

// fixed is a fixed point of state evolution.
type fixed struct {
	gamma           *big.Float
	mmse, potential value
}

// confirmAt confirms what use makes of the fixed points at one Δ, which it is given in the model's units.
func (c *Curve) confirmAt(ctx context.Context, delta *big.Rat, digits int, use func(context.Context, *big.Float, []fixed) ([]value, error)) ([]Decimal, error) {
	if err := checkDelta(delta); err != nil {
		return nil, err
	}
	ctx, step := progress.Start(ctx, 1)
	defer step()
	delta, gammas := quotient(delta, c.unit), make([]*big.Float, len(c.turns)+1)
	return confirm(digits, func(bits int) ([]value, error) {
		points, err := c.fixedPoints(ctx, delta, gammas, bits)
		if err != nil {
			return nil, err
		}
		return use(ctx, c.precision.Rat(delta), points)
	})
}

// fixedPoints returns them by rising E. It improves gammas, the fixed point on each stretch.
func (c *Curve) fixedPoints(ctx context.Context, exactDelta *big.Rat, gammas []*big.Float, bits int) (points []fixed, err error) {
	if err := c.refine(ctx, bits); err != nil {
		return nil, err
	}
	prec, delta := c.precision, c.precision.Rat(exactDelta)
	for stretch := len(c.turns); stretch >= 0; stretch-- {
		gamma, inside, err := c.fixedPoint(stretch, delta, gammas[stretch], func(gamma *big.Float) (point, error) { return c.at(ctx, gamma, false) })
		if err != nil {
			return nil, err
		}
		gammas[stretch] = gamma
		if !inside {
			continue
		}
		at, err := c.rows.channel(ctx, gamma, bits, true)
		if err != nil {
			return nil, err
		}
		rest, err := c.model.potential(ctx, at.mmse, c.rows.complement(at.mmse), delta, bits)
		if err != nil {
			return nil, err
		}
		points = append(points, fixed{gamma, value{rest: at.mmse}, value{rest: prec.Add(at.information, rest)}})
	}
	if c.centred {
		points = append(points, fixed{new(big.Float), value{exact: c.rows.v}, value{exact: quotient(c.energy, exactDelta)}})
	}
	return points, nil
}

// complement returns the overlap v − mmse, with every bit that the mmse has.
func (p *prior) complement(mmse *big.Float) *big.Float {
	prec := p.precision(int(mmse.Prec()))
	return prec.Sub(prec.Rat(p.v), mmse)
}
