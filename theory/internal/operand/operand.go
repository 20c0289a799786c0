// Package operand checks and measures the vectors that an observation multiplies.
package operand

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

// Products returns x·x and x·y.
func Products(ctx context.Context, x, y []float64) (square, product float64, err error) {
	sums, err := parallel.Spans(ctx, len(x), 2, func(lo, hi int, sums []float64) {
		square, product := kernel.Products(x[lo:hi], y[lo:hi])
		sums[0], sums[1] = sums[0]+square, sums[1]+product
	})
	return sums[0], sums[1], err
}

// NormAndDot returns ‖x‖ and x·y, and refuses an x whose square leaves float64.
func NormAndDot(ctx context.Context, x, y []float64) (norm, dot float64, err error) {
	square, dot, err := Products(ctx, x, y)
	if err == nil && !(square <= math.MaxFloat64) {
		err = errs.Input("the vector's squared norm is %v: give finite entries below 1e150", square)
	}
	return math.Sqrt(square), dot, err
}

// CheckDims refuses an empty matrix.
func CheckDims(rows, columns int) error {
	return cmp.Or(errs.AtLeast("the number of rows", rows, 1), errs.AtLeast("the number of columns", columns, 1))
}

// Check refuses vectors that do not fit the product dst = W x.
func Check(rows, columns int, dst, x []float64) error {
	if len(dst) != rows || len(x) != columns {
		return errs.Input("the vectors have %d and %d entries: give %d and %d, the size of the matrix", len(dst), len(x), rows, columns)
	}
	return nil
}
