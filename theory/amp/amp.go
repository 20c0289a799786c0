// Package amp runs approximate message passing (AMP) on an observation W, and measures its errors. It predicts nothing.
// From the estimate xᵗ, one step on a symmetric matrix is
//
//	B = W xᵗ/(Δ√n) − bᵗ xᵗ⁻¹/Δ,   A = ‖xᵗ‖²/(nΔ),   xᵗ⁺¹ = η(B,A),   bᵗ⁺¹ = mean σ(B,A).
//
// On a tensor of order p, A = (‖xᵗ‖²/n)^(p−1)/Δ and the Onsager term gains the factor (p − 1)(xᵗ·xᵗ⁻¹/n)^(p−2).
// For a rectangular matrix see [NewRectangular].
package amp

import (
	"cmp"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// State is AMP between two steps. A step is Gather and then Denoise, and every exported field may be changed before
// either: to learn the prior and Δ, to take A from state evolution, or to try another Onsager term.
type State struct {
	// Matrix gives the field: it is W, or Wᵀ for the Columns. A tensor tells its Order.
	Matrix model.Operator
	Prior  *prior.Prior
	Delta  float64
	// Damping, in [0, 1), is the share of the old estimate that a step keeps: xᵗ⁺¹ = (1 − d) η + d xᵗ.
	Damping float64
	// OnsagerWeight multiplies the Onsager term. It starts at 1, the only value at which state evolution holds.
	OnsagerWeight float64
	// SideField, if set, is a second observation h s + √h z of the signal, with h = SidePrecision. Gather adds them
	// to B and to A.
	SideField     []float64
	SidePrecision float64

	Estimate  []float64 // xᵗ
	Previous  []float64 // xᵗ⁻¹
	Onsager   float64   // bᵗ, the mean posterior variance
	Field     []float64 // B: after Denoise, the field that gave the estimate
	Precision float64   // A

	// Columns is the other half of AMP on a rectangular matrix, whose rows this State holds. Otherwise it is nil.
	Columns *State

	isSet     bool    // by New or Reset: a State built by hand would lack its Onsager term
	rows      *State  // of which this State is the Columns
	answered  bool    // the columns' estimate was made from the rows' current one
	imbalance float64 // see steady
}

// stateBytes is the memory that a State takes for each variable.
const stateBytes = 3 * 8

// New returns AMP at step 0, started from the prior's mean. A centred prior never leaves that start:
// see [State.StartSpectral].
func New(matrix model.Operator, p *prior.Prior, delta float64) (*State, error) {
	s := new(State)
	return s, s.Reset(matrix, p, delta)
}

// Reset is New in the memory of s.
func (s *State) Reset(matrix model.Operator, p *prior.Prior, delta float64) error {
	if err := cmp.Or(errs.AtLeast("n", matrix.Dim(), 1), checkScales(orderOf(matrix), p, p, delta)); err != nil {
		return err
	}
	if err := memory.Require(stateBytes*float64(matrix.Dim()), "AMP", "lower n"); err != nil {
		return err
	}
	s.reset(matrix.Dim(), p, delta)
	s.Matrix = matrix
	return nil
}

func (s *State) reset(n int, p *prior.Prior, delta float64) {
	if len(s.Estimate) != n {
		s.Estimate, s.Previous, s.Field = memory.Streamed[float64](n), memory.Streamed[float64](n), memory.Streamed[float64](n)
	} else {
		clear(s.Previous)
		clear(s.Field)
	}
	for i := range s.Estimate {
		s.Estimate[i] = p.Mean
	}
	s.Prior, s.Delta, s.Damping, s.Onsager, s.Precision = p, delta, 0, 0, 0
	s.OnsagerWeight, s.SideField, s.SidePrecision = 1, nil, 0
	s.isSet, s.Columns, s.rows, s.answered, s.imbalance = true, nil, nil, false, 0
}

// orderOf is the number of indices of an observation.
func orderOf(matrix model.Operator) int {
	if tensor, ok := matrix.(interface{ Order() int }); ok {
		return tensor.Order()
	}
	return 2
}

// spikePower is the mean square of an entry of the spike, when p is the prior of one factor and others that of the rest.
func spikePower(order int, p, others *prior.Prior) float64 {
	return p.V * math.Pow(others.V, float64(order-1))
}

// checkScales refuses what float64 cannot hold: the exponents of the posterior, which are of size v²/Δ for a symmetric
// matrix, and the differences between entries of a prior that sits far from zero.
func checkScales(order int, p, others *prior.Prior, delta float64) error {
	if err := errs.Positive("Δ", delta); err != nil {
		return err
	}
	if power := spikePower(order, p, others); !(delta/power >= 1e-100 && delta/power <= 1e100) {
		return errs.Input("Δ is %v and the spike's mean square is %.3g: AMP needs them within a factor 1e100 of each other", delta, power)
	}
	const remedy = "move the prior nearer to zero"
	return cmp.Or(checkShift(p, 1e9, "AMP", remedy), checkShift(others, 1e9, "AMP", remedy))
}

func checkShift(p *prior.Prior, most float64, subject, remedy string) error {
	if shift := math.Abs(p.Mean) / math.Sqrt(p.Variance); shift > most {
		return errs.Limit("the prior's mean is %.3g times its standard deviation, and %s keeps enough digits only up to %g: %s",
			shift, subject, most, remedy)
	}
	return nil
}
