package replica

import (
	"math"
	"sync"

	"github.com/spikecheck/spikecheck/numerics/quadrature"
)

// runningArea is ∫m dγ between two ends that move a little at a time.
type runningArea struct {
	channel     *Channel
	left, right Point
	area        float64
	peak        float64 // the largest that it has been since it was taken whole
}

func (r *runningArea) between(left, right Point) float64 {
	if r.area != 0 {
		r.area += r.channel.area(left, r.left) + r.channel.area(r.right, right)
	}
	// An updated area keeps the errors of the largest before it, which may be decades larger.
	r.peak = max(r.peak, r.area)
	if r.area <= r.peak/4 {
		r.area = r.channel.area(left, right)
		r.peak = r.area
	}
	r.left, r.right = left, right
	return r.area
}

var areaRule = sync.OnceValue(func() quadrature.Rule { return quadrature.Legendre(16) })

// area returns ∫m dγ from a to b.
func (c *Channel) area(a, b Point) float64 {
	if b.SNR < a.SNR {
		return -c.area(b, a)
	}
	unitSquared, logStep := c.unit*c.unit, c.logStep()
	// m varies on the scale of 1/span² in γ, or of logStep in ln γ.
	if h := b.SNR - a.SNR; h < max(0.01/unitSquared, a.SNR*logStep/20) {
		// Two-point Hermite rule, with error h⁷·m⁽⁶⁾/100800.
		inner := h * unitSquared
		return h*((a.Overlap+b.Overlap)/2+h*(a.Slope-b.Slope)/10) + inner*inner*inner*(a.curvature+b.curvature)/120
	}
	sum := 0.0
	for from := a.SNR; from < b.SNR; {
		to := min(b.SNR, max(from+2/unitSquared, from*math.Exp(6*logStep)))
		sum += areaRule().Integrate(func(snr float64) float64 { return c.At(snr).Overlap }, from, to)
		from = to
	}
	return sum
}
