package amp

import (
	"cmp"
	"context"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// NewRectangular returns AMP at step 0 on the observation W = u vᵀ/√n + √Δ Z with n rows, started from the rows' mean.
// The State is the rows', and its Columns are the other half. With b the sum of a half's σ over n, a step is
//
//	vᵗ   = η_V(Wᵀuᵗ/(Δ√n) − b_u vᵗ⁻¹/Δ, ‖uᵗ‖²/(nΔ)),
//	uᵗ⁺¹ = η(W vᵗ/(Δ√n) − b_v uᵗ/Δ, ‖vᵗ‖²/(nΔ)).
//
// Step does both. To act between them, call Gather and Denoise on the Columns and then on the rows. Each half has its
// own Prior and Damping, and its Onsager is the mean of its own σ. The rows' Delta and OnsagerWeight serve both.
func NewRectangular(matrix model.RectangularOperator, rows, columns *prior.Prior, delta float64) (*State, error) {
	s := new(State)
	return s, s.resetRectangular(matrix, rows, columns, delta)
}

func (s *State) resetRectangular(matrix model.RectangularOperator, rowPrior, columnPrior *prior.Prior, delta float64) error {
	rows, columns := matrix.Dims()
	if err := cmp.Or(errs.AtLeast("the size of the matrix", min(rows, columns), 1), checkScales(2, rowPrior, columnPrior, delta)); err != nil {
		return err
	}
	if err := memory.Require(stateBytes*(float64(rows)+float64(columns)), "AMP", "lower n"); err != nil {
		return err
	}
	other := cmp.Or(s.Columns, new(State))
	s.reset(rows, rowPrior, delta)
	other.reset(columns, columnPrior, delta)
	s.Matrix, s.Columns = product{rows, matrix.Apply}, other
	other.Matrix, other.rows = product{columns, matrix.ApplyTransposed}, s
	return nil
}

// answer makes the columns' estimate from the rows' current one, if there are columns and that is still to do.
func (s *State) answer(ctx context.Context) error {
	if s.Columns == nil || s.answered {
		return nil
	}
	return s.Columns.Step(ctx)
}

// product is an operator given by a function. Its Dim is the length of the result.
type product struct {
	length int
	apply  func(ctx context.Context, dst, x []float64) error
}

func (p product) Dim() int { return p.length }

func (p product) Apply(ctx context.Context, dst, x []float64) error { return p.apply(ctx, dst, x) }
