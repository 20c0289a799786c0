package replica

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/roots"
)

// OnBranch returns the fixed point at delta on a branch that covers it.
func (c *Curve) OnBranch(b Branch, delta float64) (Point, error) {
	return c.fixedPoint(b.Start, b.End, delta, exactly)
}

// search says how a fixed point is looked for.
type search struct {
	from      Point // a guess, unless it is at γ = 0
	tolerance float64
	polish    bool // take the last Newton step too, which costs one more point of the channel
}

var exactly = search{tolerance: 1e-12, polish: true}

// roughlyFrom serves a quantity that is stationary at the fixed point, and so errs by the tolerance squared.
func roughlyFrom(guess Point) search { return search{from: guess, tolerance: 1e-8} }

// fixedPoint solves Δ(γ) = delta on a monotone stretch of the curve.
func (c *Curve) fixedPoint(start, end Turn, delta float64, how search) (Point, error) {
	fromOrigin := c.Centred() && start.SNR == 0
	if fromOrigin {
		if math.IsInf(start.Delta, 1) && delta >= c.OriginDelta() {
			return c.At(0), nil
		}
		start.Delta = c.OriginDelta()
	}
	bracket := c.bracket(start, end, delta)
	if math.IsInf(start.Delta, 1) && flush(bracket.A) == 0 {
		return c.At(0), nil
	}
	residual := func(p Point) (value, slope float64) {
		g := c.exactGain(p.Overlap, delta)
		ratio := g.SNR / p.SNR
		if fromOrigin {
			return ratio - 1, (g.Slope*p.Slope - ratio) / p.SNR
		}
		return ratio - 1, (g.Slope*p.Slope - 1) / p.SNR // Newton's step for g(m) − γ, which is nearly straight
	}
	last, guess := how.from, math.NaN()
	if last.SNR > 0 {
		value, slope := residual(last)
		guess = last.SNR - value/slope
	}
	snr, err := roots.NewtonFrom(func(snr float64) (float64, float64) {
		last = c.At(snr)
		return residual(last)
	}, bracket, guess, how.tolerance)
	if miss := math.Abs(last.SNR - snr); last.SNR == 0 || miss > how.tolerance*snr || how.polish && miss > 0 {
		last = c.At(snr)
	}
	return last, err
}

// bracket has values of the sign of Δ(γ) − delta. Their sizes only set the first guess.
func (c *Curve) bracket(start, end Turn, delta float64) roots.Bracket {
	bracket := roots.Bracket{A: start.SNR, B: end.SNR, FA: start.Delta/delta - 1, FB: end.Delta/delta - 1}
	// (E S)² ≤ m ≤ v confines the open ends. The margin keeps their signs safe from rounding.
	const margin = 1e-9
	if math.IsInf(start.Delta, 1) {
		bracket.A, bracket.FA = c.exactGain(c.Prior.Mean*c.Prior.Mean, delta).SNR*(1-margin), margin
	}
	if math.IsInf(end.SNR, 1) {
		bracket.B, bracket.FB = c.exactGain(c.Prior.V, delta).SNR*(1+margin), -0.1*bracket.FA/(1+bracket.FA)-margin
	}
	return bracket
}
