package lazy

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
	// rounding32 is the relative rounding of a row.
	rounding32 = 0x1p-24
)

// block is one group of variables, with the directions in which it has been queried. A product takes three passes
// over long vectors, each of which reads one family of them: a [round], link.carry and settle.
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
	// missed is how far its coordinates are from it, over its norm: by rounding, or because a part was dropped.
	missed float64
	ahead  *round // the first round on the next query, if that has been done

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
	r, err := b.firstRound(ctx, x, norm)
	if err != nil {
		return nil, err
	}
	least := spanTolerance * norm / r.unit
	if inside := floats.Dot(r.slant, r.slant); r.square > least*least && inside > mostSlant*mostSlant*(r.square-inside) {
		r = b.newRound(r.rest, r.unit, r.coordinates(), nil)
		if err := r.run(ctx, x); err != nil {
			return nil, err
		}
	}
	along := r.coordinates()
	size := math.Sqrt(r.square - floats.Dot(r.slant, r.slant))
	b.wanders = len(b.last) > 0 && 2*r.unit*floats.Dot(along, b.last) < b.lastNorm
	b.missed = r.inherited + rounding32*math.Sqrt(r.square)
	if size > least {
		b.rows, b.cholesky, b.owed = append(b.rows, r.rest), append(b.cholesky, append(r.slant, size)), append(b.owed, 0)
		along = append(along, size)
	} else {
		b.store.giveBack(r.rest)
		b.missed = least
	}
	floats.Scale(r.unit/norm, along)
	b.last, b.lastNorm, b.missed = along, norm, b.missed*r.unit/norm
	return along, nil
}

// firstRound returns the first round on x, which [Symmetric.Iterate] may have done ahead.
func (b *block) firstRound(ctx context.Context, x []float64, norm float64) (*round, error) {
	const mostGrowth = 1e6 // keeps a row that is counted in the last query's norm far inside float32
	ahead, isNear := b.ahead, !b.wanders && b.lastNorm < 2*norm
	if ahead != nil && isNear && norm < mostGrowth*ahead.unit {
		b.ahead = nil
		return ahead, nil
	}
	b.dropAhead()
	guess := make([]float64, len(b.rows))
	if isNear {
		floats.ScaleTo(guess, b.lastNorm/norm, b.last)
	}
	r, err := b.newFirstRound(norm, guess)
	if err != nil {
		return nil, err
	}
	return r, r.run(ctx, x)
}

// dropAhead forgets a round that was done ahead in vain.
func (b *block) dropAhead() {
	if b.ahead != nil {
		b.store.giveBack(b.ahead.rest)
		b.ahead = nil
	}
}

// settle sets dst to unit times the noise that the queries have sent to the block, plus spike · signal.
func (b *block) settle(ctx context.Context, dst []float64, unit, spike float64, signal []float64) error {
	owed := b.collectOwed()
	_, err := parallel.Spans(ctx, len(dst), 0, func(lo, hi int, _ []float64) {
		kernel.Sweep{Sum: b.sum[lo:hi], Weights: owed}.Over(b.rows, lo)
		b.pay(lo, hi, dst, unit, spike, signal)
	})
	return err
}

// collectOwed returns the multiples of the rows that the noise still lacks.
func (b *block) collectOwed() []float64 {
	owed := slices.Clone(b.owed)
	clear(b.owed)
	b.cholesky.solveTransposed(owed)
	return owed
}

// pay moves a span of the finished noise into the product.
func (b *block) pay(lo, hi int, dst []float64, unit, spike float64, signal []float64) {
	kernel.Combine(dst[lo:hi], unit, b.sum[lo:hi], spike, signal[lo:hi])
	clear(b.sum[lo:hi])
}
