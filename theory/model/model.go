// Package model samples the observation W = s sᵀ/√n + √Δ Z and its relatives: stored or revealed on demand,
// rectangular or a tensor, seen through another output channel, or coupled around a ring. It predicts nothing.
package model

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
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
	norm, _, err = normAndDot(ctx, x, x)
	return norm, err
}

// normAndDot returns ‖x‖ and x · y.
func normAndDot(ctx context.Context, x, y []float64) (norm, dot float64, err error) {
	sums, err := parallel.Spans(ctx, len(x), 2, func(lo, hi int, sums []float64) {
		square, product := kernel.Products(x[lo:hi], y[lo:hi])
		sums[0], sums[1] = sums[0]+square, sums[1]+product
	})
	if err == nil && !(sums[0] <= math.MaxFloat64) {
		err = errs.Input("the vector's squared norm is %v: give finite entries below 1e150", sums[0])
	}
	return math.Sqrt(sums[0]), sums[1], err
}

func checkLengths(n int, dst, x []float64) error { return checkProduct(n, n, dst, x) }

func checkProduct(rows, columns int, dst, x []float64) error {
	if len(dst) != rows || len(x) != columns {
		return errs.Input("the vectors have %d and %d entries: give %d and %d, the size of the matrix", len(dst), len(x), rows, columns)
	}
	return nil
}
