package amp

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// mostOvershoot is the largest share of an error in the estimate's length that a step may return, with the opposite sign.
const mostOvershoot = 0.5

// steady keeps AMP on a tensor from oscillating in the length of its estimate, given the means of η² and of η²σ.
//
// An estimate that is too long makes A too large for the signal in the field, so the next one is too short, by
// κ = (p − 1) A E[η²σ]/E[η²] times as much. With Gaussian parts or a large mean κ nears p − 1, and the error grows.
// The imbalance ln(‖x‖²/n) − ln(v − b) shows it, and vanishes as n grows. So where κ is large the estimate is rescaled to
// damp the changes of the imbalance. That leaves state evolution and the fixed points as they are.
func (s *State) steady(power, weighted float64) {
	expected := s.Prior.V - s.Onsager
	if !(power > 0 && expected > 0) {
		return
	}
	imbalance := math.Log(power / expected)
	overshoot := float64(orderOf(s.Matrix)-1) * s.Precision * weighted / power
	damping := max(0, overshoot-mostOvershoot) / (overshoot + 1)
	s.imbalance = damping*s.imbalance + (1-damping)*imbalance
	if damping > 0 {
		factor := math.Exp((s.imbalance - imbalance) / 2)
		floats.Scale(factor, s.Estimate)
		s.Onsager *= factor
	}
}

// weightedSquares returns Σ weights_i x_i². It overwrites the weights.
func weightedSquares(x, weights []float64) float64 {
	for i, value := range x {
		weights[i] *= value
	}
	_, sum := kernel.Products(x, weights)
	return sum
}
