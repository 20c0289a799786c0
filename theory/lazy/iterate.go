package lazy

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/internal/operand"
)

// Iteration is one step of an iteration: a product, and what is then done with it, entry by entry.
type Iteration struct {
	Query, Product []float64
	// Square and Overlap are the query's finite products with itself and with the signal.
	Square, Overlap float64
	// Then reads the entries from lo to hi of the product, and adds to Width sums. It may change those entries, but not the query.
	Then  func(lo, hi int, sums []float64)
	Width int
	// Next, if set, is a vector whose same entries Then writes. It must be the query of the next iteration, unchanged.
	Next []float64
}

// Iterate takes a step, and returns its sums. The last pass of one product is also the first of the next, so a step
// reads the earlier vectors twice, where [Symmetric.Apply] reads them three times.
func (m *Symmetric) Iterate(ctx context.Context, step Iteration) ([]float64, error) {
	b, norm := m.block, math.Sqrt(step.Square)
	err := operand.Check(len(m.signal), len(m.signal), step.Product, step.Query)
	if err == nil && norm > 0 {
		err = b.query(ctx, step.Query, norm, unitGain)
	}
	if err != nil {
		return nil, err
	}
	b.dropAhead()
	unit, spike := m.factors(norm, step.Overlap)
	// A first round leaves the next query less this one, and inherits what the rows miss of this one. That matters once
	// the iteration has converged, or has shrunk a lot.
	const mostInherited = 16 * rounding32
	if step.Next == nil || norm == 0 || b.missed > mostInherited {
		if err := b.settle(ctx, step.Product, unit, spike, m.signal); err != nil {
			return nil, err
		}
		return parallel.Spans(ctx, len(m.signal), step.Width, step.Then)
	}
	r, err := b.newFirstRound(norm, b.last)
	if err != nil {
		return nil, err
	}
	owed := b.collectOwed()
	sums, err := parallel.Spans(ctx, len(m.signal), r.width()+step.Width, func(lo, hi int, sums []float64) {
		r.addAndDraw(lo, hi, b.sum, owed, sums)
		b.pay(lo, hi, step.Product, unit, spike, m.signal)
		step.Then(lo, hi, sums[r.width():])
		var change [parallel.Span]float64
		kernel.Combine(change[:hi-lo], 1, step.Next[lo:hi], -1, step.Query[lo:hi])
		kernel.Rescale(r.rest[lo:hi], change[:hi-lo], 1/norm)
		r.measure(lo, hi, sums)
	})
	r.finish(sums)
	b.ahead, r.inherited = r, b.missed
	return sums[r.width():], err
}
