// Package model samples the observation W = s sᵀ/√n + √Δ Z and its relatives, entry by entry: symmetric,
// rectangular or a graph, with Gaussian noise or through another output channel. It predicts nothing.
package model

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/internal/operand"
)

// Operator is a symmetric n × n matrix W, known through its products. One operator takes one product at a time.
type Operator interface {
	Dim() int
	// Apply sets dst to W x. The two must not overlap.
	Apply(ctx context.Context, dst, x []float64) error
}

// RectangularOperator is a matrix W of any shape, known through its products. It takes one product at a time.
type RectangularOperator interface {
	Dims() (rows, columns int)
	// Apply sets dst to W x, and ApplyTransposed sets it to Wᵀx. The two vectors must not overlap.
	Apply(ctx context.Context, dst, x []float64) error
	ApplyTransposed(ctx context.Context, dst, x []float64) error
}

// startProduct fills dst with the product of x and a matrix whose entries all equal offset. It returns ‖x‖.
func startProduct(ctx context.Context, dst, x []float64, offset float64) (norm float64, err error) {
	clear(dst)
	if offset != 0 {
		floats.AddConst(offset*floats.SumCompensated(x), dst)
	}
	norm, _, err = operand.NormAndDot(ctx, x, x)
	return norm, err
}
