package replica

import (
	"math"
	"sync"

	"github.com/spikecheck/spikecheck/numerics/quadrature"
)

// runningArea is ∫m dγ between two ends that move less and less.
type runningArea struct {
	channel     *Channel
	left, right Point
	area        float64
}

func (r *runningArea) between(left, right Point) float64 {
	if c := r.channel; r.area != 0 && c.short(left, r.left) && c.short(right, r.right) && !c.short(left, right) {
		r.area += c.shortArea(left, r.left) + c.shortArea(r.right, right)
	} else {
		r.area = c.area(left, right)
	}
	r.left, r.right = left, right
	return r.area
}

// short reports whether two points are close beside the scale on which m varies: 1/span² in γ, or logStep in ln γ.
func (c *Channel) short(a, b Point) bool {
	return math.Abs(b.SNR-a.SNR) < max(0.01/c.unit/c.unit, min(a.SNR, b.SNR)*c.logStep/20)
}

// shortArea is the two-point Hermite rule for ∫m dγ, with error h⁷·m⁽⁶⁾/100800.
func (c *Channel) shortArea(a, b Point) float64 {
	h := b.SNR - a.SNR
	inner := h * c.unit * c.unit
	return h*((a.Overlap+b.Overlap)/2+h*(a.Slope-b.Slope)/10) + inner*inner*inner*(a.curvature+b.curvature)/120
}

var areaRule = sync.OnceValue(func() quadrature.Rule { return quadrature.Legendre(16) })

// area returns ∫m dγ from a up to b.
func (c *Channel) area(a, b Point) float64 {
	if c.short(a, b) {
		return c.shortArea(a, b)
	}
	// m = v − 2I′ gives it from two informations, whose errors are relative to γ·Var S/2 at most.
	const mostCancellation = 16
	h, least := b.SNR-a.SNR, b.SNR*c.Prior.Variance/mostCancellation
	if h*b.Overlap > least {
		if area := h*c.Prior.V - 2*(c.Information(b.SNR)-c.Information(a.SNR)); area > least {
			return area
		}
	}
	const linearStretch, logSteps = 2, 6 // of one Gauss rule
	sum := 0.0
	for from := a.SNR; from < b.SNR; {
		to := min(b.SNR, max(from+linearStretch/c.unit/c.unit, from*math.Exp(logSteps*c.logStep)))
		sum += areaRule().Integrate(func(snr float64) float64 { return c.At(snr).Overlap }, from, to)
		from = to
	}
	return sum
}
