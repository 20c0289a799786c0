package replica

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/roots"
)

// Transition is a Δ at which min i_RS is not analytic. As Δ rises through it, the minimiser leaves
// branch From for branch To. The two are the same where a centred prior reaches E = v continuously.
type Transition struct {
	Delta    float64
	From, To int
}

// transitions follows the global minimiser from Δ = 0 upwards. It only ever moves to a branch of
// lower γ, since d i_RS/d(1/Δ), which is proportional to the error on the spike, orders the branches.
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
			delta, err := c.coexistence(to, from)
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
	if origin := c.OriginDelta(); c.Centred() && c.Branches[0].End.SNR > 0 && reached < origin {
		found = append(found, Transition{Delta: origin})
	}
	return found, nil
}

// coexistence returns the Δ at which branches low < high have the same potential, or +∞ if there is none.
//
// Between two fixed points i_RS changes by ½∫(g⁻¹(γ) − m(γ))dγ, so for the paper's model that Δ equals
// 2∫m dγ/(γ₂² − γ₁²). This equal-area rule keeps its digits however small the jump is beside the potential itself.
func (c *Curve) coexistence(low, high int) (float64, error) {
	lower, upper := c.Branches[low], c.Branches[high]
	bracket := roots.Bracket{A: max(lower.End.Delta, upper.End.Delta), B: min(lower.Start.Delta, upper.Start.Delta)}
	if bracket.A > bracket.B {
		return math.Inf(1), nil
	}
	var (
		left, right Point
		failure     error
	)
	equalArea := c.law.equalArea()
	balance := func(delta float64) (float64, float64) {
		var leftErr, rightErr error
		left, leftErr = c.fixedPoint(lower.Start, lower.End, delta, roughlyFrom(left))
		right, rightErr = c.fixedPoint(upper.Start, upper.End, delta, roughlyFrom(right))
		failure = cmp.Or(failure, leftErr, rightErr)
		if right.SNR <= left.SNR {
			return 0, -1
		}
		return equalArea(left, right, delta) - delta, -1
	}
	// Where one of two neighbours ends, the other is lower, and as Δ → 0 so is the better branch. There the sign
	// is known, and the size only sets the first guess.
	bracket.FA, bracket.FB = 0.8, -0.2
	if bracket.A > 0 && (high > low+1 || bracket.A != lower.End.Delta) {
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
