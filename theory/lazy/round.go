package lazy

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

// round is one round of Gram–Schmidt on a query x. It sets rest to x/unit less a guess, and measures what is left.
type round struct {
	*block
	rest  []float32
	unit  float64
	guess []float64 // in coordinates
	loop  *link     // whose next fresh vector is drawn on the way, while the rows are in the cache; or nil

	inherited float64 // the error of rest, if it was not taken from the rows

	slant  []float64 // the coordinates of rest
	square float64   // its squared norm

	weights  []float64   // minus the guess, in multiples of the rows
	extended [][]float32 // the rows, and then rest
}

func (b *block) newRound(rest []float32, unit float64, guess []float64, loop *link) *round {
	weights := floats.ScaleTo(make([]float64, len(guess)), -1, guess)
	b.cholesky.solveTransposed(weights)
	return &round{block: b, rest: rest, unit: unit, guess: guess, loop: loop, weights: weights, extended: append(slices.Clip(b.rows), rest)}
}

// newFirstRound returns a round with a vector of its own, which serves the block's link to itself if there is one.
func (b *block) newFirstRound(unit float64, guess []float64) (*round, error) {
	rest, err := b.store.take()
	r := b.newRound(rest, unit, guess, nil)
	if i := slices.IndexFunc(b.links, (*link).isLoop); i >= 0 && err == nil {
		r.loop = b.links[i]
		err = r.loop.reserve()
	}
	return r, err
}

// width is how many sums a round takes: the products of rest with the extended rows, then the fresh vector's with the rows.
func (r *round) width() int { return 2*len(r.rows) + 1 }

func (r *round) run(ctx context.Context, x []float64) error {
	sums, err := parallel.Spans(ctx, len(x), r.width(), func(lo, hi int, sums []float64) {
		kernel.Rescale(r.rest[lo:hi], x[lo:hi], 1/r.unit)
		r.addAndDraw(lo, hi, r.rest, r.weights, sums)
		r.measure(lo, hi, sums)
	})
	r.finish(sums)
	return err
}

// addAndDraw adds multiples of the rows to a span of a vector. The same reading of them serves the loop.
func (r *round) addAndDraw(lo, hi int, vector []float32, weights, sums []float64) {
	sweep := kernel.Sweep{Sum: vector[lo:hi], Weights: weights}
	if r.loop != nil {
		sweep.X, sweep.Dots = r.loop.drawSpan(lo, hi), sums[len(r.extended):]
	}
	sweep.Over(r.rows, lo)
}

func (r *round) measure(lo, hi int, sums []float64) {
	kernel.Sweep{X: r.rest[lo:hi], Dots: sums}.Over(r.extended, lo)
}

func (r *round) finish(sums []float64) {
	known := len(r.rows)
	r.slant, r.square = sums[:known:known], sums[known]
	r.cholesky.solve(r.slant)
	if r.loop != nil {
		r.loop.setNextOverlaps(sums[known+1 : r.width()])
	}
}

// coordinates returns those of x/unit, as far as the round has found them.
func (r *round) coordinates() []float64 {
	return floats.AddTo(make([]float64, len(r.guess), len(r.guess)+1), r.guess, r.slant)
}
