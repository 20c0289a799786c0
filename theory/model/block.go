package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

const (
	// spanTolerance is the share of a query's norm below which its new part is dropped. It stands well above the
	// rounding of float32, which would otherwise pass for new directions once an iteration has converged.
	spanTolerance = 1e-4
	// mostSlant bounds a new row's part in the span of the old ones, against its part outside. It keeps their Gram
	// matrix well conditioned.
	mostSlant = 0.25
)

// block is one group of variables, with the directions in which it has been queried. A product takes three passes
// over long vectors, each of which reads one family of them: absorb, link.carry and settle.
type block struct {
	// The rows are only roughly orthogonal. Their measured Gram matrix is L Lᵀ, and the orthonormal directions are L⁻¹ rows.
	rows     [][]float32
	cholesky triangle
	links    []*link
	store    *arena

	// The last query's norm, and its coordinates over that norm. wanders tells that it lay far from the one before.
	lastNorm float64
	last     []float64
	wanders  bool

	// The noise in the product under way is sum, plus owed multiples of the directions.
	sum  []float32
	owed []float64
}

// newBlock returns a block whose vectors come from store.
func newBlock(store *arena) (*block, error) {
	sum, err := store.take()
	clear(sum)
	return &block{store: store, sum: sum}, err
}

// query adds gain(l) · Z x/‖x‖ to the noise of the block at the end of each link l. norm is ‖x‖ > 0.
func (b *block) query(ctx context.Context, x []float64, norm float64, gain func(*link) float64) error {
	for _, l := range b.links {
		if err := l.draw(ctx); err != nil {
			return err
		}
	}
	known := len(b.rows)
	along, err := b.absorb(ctx, x, norm)
	for _, l := range b.links {
		if err == nil {
			err = l.carry(ctx, along, len(b.rows) > known, gain(l))
		}
	}
	return err
}

// absorb returns the coordinates of x/norm, after adding the direction that it brings, if any.
//
// It is Gram–Schmidt, repeated only where the first round leaves too much. That round takes out the last query, and
// the steps of AMP are so nearly orthogonal that one is enough.
func (b *block) absorb(ctx context.Context, x []float64, norm float64) ([]float64, error) {
	rest, err := b.store.take()
	if err != nil {
		return nil, err
	}
	along := make([]float64, len(b.rows), len(b.rows)+1)
	if !b.wanders && b.lastNorm < 2*norm {
		floats.ScaleTo(along, b.lastNorm/norm, b.last)
	}
	for round := 0; ; round++ {
		slant, square, err := b.subtract(ctx, rest, x, norm, along, round == 0)
		if err != nil {
			return nil, err
		}
		floats.Add(along, slant)
		inside := floats.Dot(slant, slant)
		outside := square - inside
		if round == 0 && square > spanTolerance*spanTolerance && inside > mostSlant*mostSlant*outside {
			continue
		}
		b.wanders = len(b.last) > 0 && 2*norm*floats.Dot(along, b.last) < b.lastNorm
		if size := math.Sqrt(outside); size > spanTolerance {
			b.rows, b.cholesky, b.owed = append(b.rows, rest), append(b.cholesky, append(slant, size)), append(b.owed, 0)
			along = append(along, size)
		} else {
			b.store.giveBack(rest)
		}
		b.last, b.lastNorm = along, norm
		return along, nil
	}
}

// subtract sets rest to x/norm less the vector with the given coordinates, and returns the coordinates and squared
// norm of rest. On the first round it also serves a link to the block itself, while the rows are in the cache.
func (b *block) subtract(ctx context.Context, rest []float32, x []float64, norm float64, coordinates []float64, first bool) ([]float64, float64, error) {
	known := len(b.rows)
	weights, extended := floats.ScaleTo(make([]float64, known), -1, coordinates), append(slices.Clip(b.rows), rest)
	b.cholesky.solveTransposed(weights)
	var own *link
	if i := slices.IndexFunc(b.links, (*link).isLoop); first && i >= 0 {
		own = b.links[i]
	}
	sums, err := parallel.Spans(ctx, len(x), 2*known+1, func(lo, hi int, sums []float64) {
		kernel.Rescale(rest[lo:hi], x[lo:hi], 1/norm)
		kernel.AddRows(rest[lo:hi], b.rows, lo, weights)
		kernel.AddDots(sums, extended, lo, rest[lo:hi])
		if own != nil {
			own.drawSpan(lo, hi, sums[known+1:])
		}
	})
	if own != nil {
		own.setNextOverlaps(sums[known+1:])
	}
	b.cholesky.solve(sums[:known])
	return sums[:known:known], sums[known], err
}

// settle sets dst to unit times the noise that the queries have sent to the block, plus spike · signal.
func (b *block) settle(ctx context.Context, dst []float64, unit, spike float64, signal []float64) error {
	b.cholesky.solveTransposed(b.owed)
	_, err := parallel.Spans(ctx, len(dst), 0, func(lo, hi int, _ []float64) {
		kernel.AddRows(b.sum[lo:hi], b.rows, lo, b.owed)
		kernel.Combine(dst[lo:hi], unit, b.sum[lo:hi], spike, signal[lo:hi])
		clear(b.sum[lo:hi])
	})
	clear(b.owed)
	return err
}
