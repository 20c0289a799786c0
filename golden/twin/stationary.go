package twin

import (
	"context"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// StationaryPoint is a fixed point E of state evolution, with i_RS(E; Δ).
type StationaryPoint struct {
	E         Decimal `json:"e"`
	Potential Decimal `json:"potential"`
}

// StationaryPoints returns all the stationary points of the potential at Δ = delta, by rising E.
func StationaryPoints(ctx context.Context, s *spec.Spec, delta *big.Rat, digits int) ([]StationaryPoint, error) {
	p, err := newPrior(s, digits)
	if err != nil {
		return nil, err
	}
	if err := checkDelta(delta); err != nil {
		return nil, err
	}
	ctx, step := progress.Start(ctx, 2)
	defer step()
	c, err := newCurve(ctx, p)
	if step(); err != nil {
		return nil, err
	}
	gammas := make([]*big.Float, len(c.turns)+1)
	rounded, err := confirm(digits, func(bits int) ([]value, error) {
		return c.stationaryPoints(ctx, quotient(delta, product(p.unit, p.unit)), gammas, bits)
	})
	var points []StationaryPoint
	for pair := range slices.Chunk(rounded, 2) {
		points = append(points, StationaryPoint{pair[0], pair[1]})
	}
	return points, err
}

// stationaryPoints returns each E followed by its potential. It improves gammas, the fixed point on each stretch.
func (c *curve) stationaryPoints(ctx context.Context, exactDelta *big.Rat, gammas []*big.Float, bits int) ([]value, error) {
	if err := c.refine(ctx, bits); err != nil {
		return nil, err
	}
	prec, delta := c.precision, c.precision.Rat(exactDelta)
	var values []value
	for stretch := len(c.turns); stretch >= 0; stretch-- {
		gamma, inside, err := c.fixedPoint(stretch, delta, gammas[stretch], func(gamma *big.Float) (point, error) { return c.at(ctx, gamma, false) })
		if err != nil {
			return nil, err
		}
		if gammas[stretch] = gamma; !inside {
			continue
		}
		exactGamma, _ := gamma.Rat(nil)
		at, err := c.channel(ctx, exactGamma, bits)
		if err != nil {
			return nil, err
		}
		potential := at.information
		if energy := prec.Shift(prec.Quo(prec.Mul(at.mmse, at.mmse), delta), -2); energy.MantExp(nil) > potential.MantExp(nil)-int(prec) {
			potential = prec.Add(potential, energy)
		}
		values = append(values, value{rest: at.mmse}.times(c.unit), value{rest: potential})
	}
	if c.centred {
		values = append(values, value{exact: product(c.v, c.unit)}, value{exact: energy(c.v, exactDelta)})
	}
	return values, nil
}
