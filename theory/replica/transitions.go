package replica

import (
	"context"
	"math"
	"sync"

	"github.com/spikecheck/spikecheck/numerics/quadrature"
	"github.com/spikecheck/spikecheck/numerics/roots"
)

// Transition is a Δ at which min i_RS is not analytic. As Δ rises through it, the minimiser leaves
// branch From for branch To. The two are the same where a centred prior reaches E = v continuously.
type Transition struct {
	Delta    float64
	From, To int
}

// transitions follows the global minimiser from Δ = 0 upwards. It only ever moves to a branch of
// lower γ, since d i_RS/d(1/Δ) = (v² − m²)/4 orders the branches.
func (c *Curve) transitions(ctx context.Context) ([]Transition, error) {
	var found []Transition
	reached := 0.0
	for from := len(c.Branches) - 1; from > 0; from = found[len(found)-1].To {
		// The branch must be left by the time it ends, even if rounding hides the crossing in a shallow loop.
		next := Transition{Delta: c.Branches[from].Start.Delta, From: from, To: from - 1}
		for to := range from {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			delta, err := c.Coexistence(to, from)
			if err != nil {
				return nil, err
			}
			if delta < next.Delta {
				next.Delta, next.To = delta, to
			}
		}
		reached = max(reached, next.Delta)
		next.Delta = reached
		found = append(found, next)
	}
	if v2 := c.Thresholds.Spectral; c.Prior.Centred && c.Branches[0].End.SNR > 0 && reached < v2 {
		found = append(found, Transition{Delta: v2})
	}
	return found, nil
}

// Coexistence returns the Δ at which branches low < high have the same potential, or +∞ if there is none.
//
// Between two fixed points i_RS changes by ½∫(γΔ − m)dγ, so that Δ equals 2∫m dγ/(γ₂² − γ₁²). This
// equal-area rule keeps its digits however small the jump is beside the potential itself.
func (c *Curve) Coexistence(low, high int) (float64, error) {
	lower, upper := c.Branches[low], c.Branches[high]
	bracket := roots.Bracket{A: max(lower.End.Delta, upper.End.Delta), B: min(lower.Start.Delta, upper.Start.Delta)}
	if bracket.A > bracket.B {
		return math.Inf(1), nil
	}
	var (
		left, right Point
		area, peak  float64 // ∫m dγ from left to right, and the largest that it has been since it was taken whole
		failure     error
	)
	balance := func(delta float64) (float64, float64) {
		newLeft, err := c.OnBranch(lower, delta)
		if err != nil {
			failure = err
		}
		newRight, err := c.OnBranch(upper, delta)
		if err != nil {
			failure = err
		}
		if area != 0 {
			area += c.area(newLeft, left) + c.area(right, newRight)
		}
		// An updated area keeps the errors of the largest before it, which may be decades larger.
		if peak = max(peak, area); area <= peak/4 {
			area = c.area(newLeft, newRight)
			peak = area
		}
		if left, right = newLeft, newRight; right.SNR <= left.SNR {
			return 0, -1
		}
		return 2*area/(right.SNR-left.SNR)/(right.SNR+left.SNR) - delta, -1
	}
	// Where one of two neighbours ends, the other is lower: the sign is known, and the size only sets the first guess.
	bracket.FA, bracket.FB = 0.8, -0.2
	if high > low+1 || bracket.A != lower.End.Delta {
		bracket.FA, _ = balance(bracket.A)
	}
	if high > low+1 || bracket.B != upper.Start.Delta {
		bracket.FB, _ = balance(bracket.B)
	}
	if bracket.FA < 0 || bracket.FB > 0 || failure != nil {
		return math.Inf(1), failure
	}
	// The step converges quadratically, but with a constant that grows as the loop narrows.
	delta, err := roots.Newton(balance, bracket, max(1e-8*(1-bracket.A/bracket.B), 1e-15))
	if failure != nil {
		return 0, failure
	}
	return delta, err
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
