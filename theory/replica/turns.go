package replica

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/roots"
)

// Turn is a turning point of the curve of fixed points Δ(γ) = m(γ)/γ.
type Turn struct {
	SNR, Delta float64
	Maximum    bool
}

// probe is a point of the scan, in the channel's inner unit.
type probe struct {
	Point
	rise float64 // dΔ/dγ = (γm′ − m)/γ²
}

const (
	// firstProbe lies below every turning point of every prior that the parser admits.
	firstProbe = 1e-90
	// turnTolerance is on γ. Δ is stationary there, so its own error is the square of this.
	turnTolerance = 1e-9
)

// logStep is the scan's step in ln γ: half the width √(2/ln(1/p)) over which an atom of mass p comes into view.
func (c *Channel) logStep() float64 {
	rarest := 0.0
	for _, part := range c.components {
		rarest = max(rarest, -part.logMass)
	}
	return min(0.3, math.Sqrt(0.5/rarest))
}

// TurningPoints finds the turning points of Δ(γ) by rising γ, at a fraction of the cost of [Analyse].
//
// They are the zeros of γm′ − m. Its derivative is γm″, so it is monotone between the zeros of m″;
// splitting there finds a pair of turning points however close together they are.
func (c *Channel) TurningPoints(ctx context.Context) ([]Turn, error) {
	var found []Turn
	origin, _ := c.at(0)
	left, ratio := c.probeAfter(probe{Point: origin}, firstProbe), math.Exp(c.logStep())
	for snr := 0.01; !c.pastEveryTurn(left); snr *= ratio {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		right := c.probeAfter(left, snr)
		stops, err := c.monotonePieces(left, right)
		if err != nil {
			return nil, err
		}
		for i, end := range stops[1:] {
			if start := stops[i]; (start.rise > 0) != (end.rise > 0) {
				turn, err := c.turnBetween(left, start, end)
				if err != nil {
					return nil, err
				}
				found = append(found, turn)
			}
		}
		if left = right; snr < 0.5 {
			snr *= 1.5 // below γ·span² = 1 nothing has come into view, and m″ is nearly a straight line
		}
	}
	return found, nil
}

// pastEveryTurn holds beyond γ = 4/v, since m′ ≤ 3/γ² and m ≥ v − 1/γ. For atoms it holds sooner:
// m′ ≤ mmse·span²/4, so up to 4/v the product γm′ stays below mmse·span²/v.
func (c *Channel) pastEveryTurn(p probe) bool {
	v := c.mean*c.mean + c.variance
	return p.SNR > 4/v || c.Prior.Discrete && p.MMSE*c.span*c.span < v*p.Overlap
}

// probeAfter evaluates the curve at snr. Where it is so flat that γm′ − m drowns in rounding, the
// difference is carried on from the earlier probe instead, as the integral of γm″.
func (c *Channel) probeAfter(earlier probe, snr float64) probe {
	point, shift := c.at(snr)
	lift := math.Exp(-shift)
	point.MMSE, point.Slope, point.curvature = point.MMSE*lift, point.Slope*lift, point.curvature*lift
	delta, share := point.Overlap/snr, earlier.SNR/snr
	inherited := earlier.rise * share * share
	if earlier.SNR == 0 {
		inherited = -(c.mean / snr) * (c.mean / snr)
	}
	if snr*(math.Abs(inherited)+math.Abs(earlier.curvature)+math.Abs(point.curvature)) < 1e-10*delta {
		return probe{point, inherited + (1-share)/6*((2*share+1)*earlier.curvature+(share+2)*point.curvature)}
	}
	return probe{point, (point.Slope - delta) / snr}
}

// monotonePieces returns left and right, and between them the extremum of γm′ − m if it may cross zero there.
func (c *Channel) monotonePieces(left, right probe) ([]probe, error) {
	rising := left.rise > 0
	if rising != (right.rise > 0) || (left.curvature > 0) == rising || (right.curvature > 0) != rising {
		return []probe{left, right}, nil
	}
	bracket := roots.Bracket{A: left.SNR, B: right.SNR, FA: left.curvature, FB: right.curvature}
	snr, err := roots.Secant(func(snr float64) float64 { return c.probeAfter(left, snr).curvature }, bracket, turnTolerance)
	return []probe{left, c.probeAfter(left, snr), right}, err
}

func (c *Channel) turnBetween(earlier, start, end probe) (Turn, error) {
	snr, err := roots.Newton(func(snr float64) (float64, float64) {
		p := c.probeAfter(earlier, snr)
		return p.rise, p.curvature / snr // Newton's step for γm′ − m
	}, roots.Bracket{A: start.SNR, B: end.SNR, FA: start.rise, FB: end.rise}, turnTolerance)
	area := c.unit * c.unit
	return Turn{SNR: snr / area, Delta: c.probeAfter(earlier, snr).Overlap / snr * area * area, Maximum: start.rise > 0}, err
}
