package replica

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/roots"
)

// probe is a point of one scalar channel as the scan for turning points sees it, in the channel's inner unit.
type probe struct {
	Point
	surplus float64 // the elasticity less 1, which keeps its digits where m is nearly proportional to γ
}

// elasticity returns e = d ln m/d ln γ.
func (p probe) elasticity() float64 { return p.SNR / p.Overlap * p.Slope }

// elasticityGrowth returns de/d ln γ = γ²m″/m − e·(e − 1).
func (p probe) elasticityGrowth() float64 {
	return p.SNR/p.Overlap*p.curvature*p.SNR - p.elasticity()*p.surplus
}

// product returns γ·m, which has no unit.
func (p probe) product() float64 { return p.SNR * p.Overlap }

const (
	// firstProbe lies below every turning point of every prior that the parser admits.
	firstProbe = 1e-90
	// Up to secondProbe m″ is a straight line. Up to slowLimit no atom has come into view, and the steps are longer.
	secondProbe, slowLimit, slowStretch = 0.01, 0.5, 1.5
	// Below straightLimit m is a straight line to one part in a million.
	straightLimit = 1e-6
)

// scanStep is the scan's step in ln γ: half the width √(2/ln(1/p)) over which an atom of mass p comes into view.
func (c *Channel) scanStep() float64 {
	rarest := 0.0
	for _, part := range c.components {
		rarest = max(rarest, -part.logMass)
	}
	return min(0.3, math.Sqrt(0.5/rarest))
}

func (c *Channel) nextProbeSNR(snr float64) float64 {
	if snr < slowLimit {
		snr *= slowStretch
	}
	return max(secondProbe, snr*c.scanRatio)
}

func (c *Channel) originProbe() probe {
	origin, _ := c.at(0)
	return probe{Point: origin, surplus: -1}
}

// probeAfter evaluates the channel at snr. Where γm′ − m drowns in rounding, the difference is carried on
// from the earlier probe instead, as the integral of γm″.
func (c *Channel) probeAfter(earlier probe, snr float64) probe {
	point, shift := c.at(snr)
	if shift > 0 {
		lift := math.Exp(-shift)
		point.MMSE, point.Slope, point.curvature = point.MMSE*lift, point.Slope*lift, point.curvature*lift
	}
	const flat = 1e-10
	inherited, perOverlap := earlier.surplus*(earlier.Overlap/point.Overlap), snr/point.Overlap
	if math.Abs(inherited)+perOverlap*(math.Abs(earlier.curvature)+math.Abs(point.curvature))*snr < flat {
		share := earlier.SNR / snr
		added := (1 - share) / 6 * ((2*share+1)*earlier.curvature + (share+2)*point.curvature)
		return probe{point, inherited + perOverlap*added*snr}
	}
	return probe{point, perOverlap*point.Slope - 1}
}

// elasticityCeiling bounds the elasticity at p and at every larger γ.
//
// The estimate Y/√γ gives m′ = E σ² ≤ 3/γ² and m ≥ v − 1/γ, so e ≤ 3/(γv − 1), which falls. For atoms σ ≤ span²/4, so from p on
// also e ≤ k·γv with k = mmse·span²/(4mv) at p, which rises. The lesser of the two is greatest where they cross.
// One Gaussian has e ≤ 1/(1 + γ·Var S).
func (c *Channel) elasticityCeiling(p probe) float64 {
	if len(c.components) == 1 {
		return 1 / (1 + p.SNR*c.variance)
	}
	v, ceiling := c.mean*c.mean+c.variance, math.Inf(1)
	if p.SNR*v > 1 {
		ceiling = 3 / (p.SNR*v - 1)
	}
	if c.Prior.Discrete {
		k := p.MMSE / p.Overlap * c.span * c.span / (4 * v)
		ceiling = min(ceiling, (k+math.Sqrt(k)*math.Sqrt(k+12))/2)
	}
	return ceiling
}

// snrWithProduct solves γ·m(γ) = product in the inner unit, by Newton's method on the logarithms. It starts from the
// probe near, unless that is at γ = 0.
func (c *Channel) snrWithProduct(product float64, near probe) float64 {
	return c.solveProduct(product, near, func(snr float64) probe { return c.probeAfter(probe{}, snr) })
}

// tabledSNRWithProduct is [Channel.snrWithProduct] on the table.
func (c *Channel) tabledSNRWithProduct(product float64) float64 {
	return c.solveProduct(product, probe{}, func(snr float64) probe {
		overlap, slope := c.tabled(snr)
		return probe{Point: Point{SNR: snr, Overlap: overlap, Slope: slope}}
	})
}

func (c *Channel) solveProduct(product float64, near probe, at func(snr float64) probe) float64 {
	// m lies between v and the overlap of the best linear estimator, (E S)² + γ·Var²/(1 + γ·Var).
	v := c.mean*c.mean + c.variance
	b := c.mean*c.mean - product*c.variance
	radical := math.Hypot(b, 2*math.Sqrt(v*c.variance)*math.Sqrt(product))
	low, high := product/v, (radical-b)/(2*v*c.variance)
	if b > 0 {
		high = 2 * product / (radical + b)
	}
	if !(flush(low) > 0) {
		return high
	}
	stepFrom := func(p probe) float64 { return p.SNR * math.Pow(product/p.SNR/p.Overlap, 1/(1+p.elasticity())) }
	guess := high
	if near.SNR > 0 && len(c.components) > 1 {
		guess = max(low, min(high, stepFrom(near)))
	}
	const margin, tolerance = 1e-9, 1e-8 // the last step leaves an error of the tolerance squared
	// With known signs at the ends, and values that are finite, the search cannot fail.
	snr, _ := roots.NewtonFrom(func(snr float64) (float64, float64) {
		return snr - stepFrom(at(snr)), 1
	}, roots.Bracket{A: low * (1 - margin), B: high * (1 + margin), FA: -1, FB: 1}, guess, tolerance)
	return snr
}
