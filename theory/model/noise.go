package model

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// A Gaussian matrix Z can be drawn one product at a time. Let v₁, v₂, … be the orthonormal directions in which
// it has been multiplied, and u₁, u₂, … those of its transpose. A new direction v_k gets a fresh Gaussian vector
// g_k, whose components along the known u_j are replaced by what Zᵀu_j has already fixed:
//
//	Z v_k = g_k + Σ_j u_j (h_j·v_k − u_j·g_k),
//
// where h_j is the fresh vector of u_j. A symmetric Z is its own transpose, so u = v and h = g, and the term
// (√2 − 1)(v_k·g_k) v_k gives its diagonal the variance 2 that makes its law invariant under rotation.

// spanTolerance is the share of a query's norm below which its new part is dropped. It stands well above the
// rounding of float32, which would otherwise pass for new directions once an iteration has converged.
const spanTolerance = 1e-4

// block is one group of n variables, with the directions in which it has been queried.
type block struct {
	// The rows are orthogonal only to float32's precision. Their measured Gram matrix is L Lᵀ, and the exactly
	// orthonormal directions are L⁻¹ rows: a second orthogonalisation without a second pass over memory.
	rows     [][]float32
	cholesky triangle
	links    []*link
	product  []float64 // where the block's share of the product accumulates
	// What the product still lacks: multiples of the block's directions, and of the newest fresh vectors.
	owed        []float64
	owedRows    [][]float32
	owedWeights []float64
}

// link is the matrix scale · Z that carries one block's queries to the product of another block, or its own.
type link struct {
	to          *block
	transpose   *link
	scale       float64
	seed        random.Seed
	fresh       [][]float32 // g_k
	corrections [][]float64 // the coefficients of u_j in Z v_k − g_k
}

// query adds Z x to the product of every linked block, but for what settle adds. norm is ‖x‖ > 0.
func (b *block) query(ctx context.Context, x []float64, norm float64, store *arena) error {
	known := len(b.rows)
	spare, err := store.take(1+len(b.links), len(x))
	if err != nil {
		return err
	}
	rest, fresh := spare[0], spare[1:]
	along, err := parallel.Spans(ctx, len(x), known, func(lo, hi int, sums []float64) {
		kernel.Rescale(rest[lo:hi], x[lo:hi], 1/norm)
		kernel.AddDots(sums, b.rows, lo, rest[lo:hi])
	})
	if err != nil {
		return err
	}
	b.cholesky.solve(along)
	dots, err := b.split(ctx, rest, fresh, along, norm)
	if err != nil {
		return err
	}
	// along holds the query's coordinates, and gram those of rest, which would be zero but for rounding.
	gram := dots.next(known + 1)
	b.cholesky.solve(gram[:known])
	if size := math.Sqrt(gram[known] - floats.Dot(gram[:known], gram[:known])); size > spanTolerance {
		gram[known] = size
		b.extend(rest, fresh, gram, dots, norm)
		along = append(along, size)
	} else {
		store.giveBack(spare)
	}
	for _, l := range b.links {
		for k, correction := range l.corrections {
			floats.AddScaled(l.to.owed[:len(correction)], l.scale*norm*along[k], correction)
		}
	}
	return nil
}

// split is the one pass that reads everything. It takes the known directions out of rest, adds their fresh
// vectors to the products, and draws the next ones. It returns rest's products with the rows and itself, and
// then for each link h·rest for every h, the other block's rows times g, and rest·g.
func (b *block) split(ctx context.Context, rest []float32, fresh [][]float32, along []float64, norm float64) (*queue, error) {
	known := len(b.rows)
	weights := make([]float64, known)
	floats.ScaleTo(weights, -1, along)
	b.cholesky.solveTransposed(weights)
	extended := append(b.rows, rest) // b.rows keeps its length until the direction is accepted
	width := known + 1
	for _, l := range b.links {
		width += 2*len(l.to.rows) + 1
	}
	sums, err := parallel.Spans(ctx, len(rest), width, func(lo, hi int, sums []float64) {
		dots, r := queue{sums}, rest[lo:hi]
		kernel.AddRows(r, b.rows, lo, weights)
		kernel.AddDots(dots.next(known+1), extended, lo, r)
		for i, l := range b.links {
			g, theirs := fresh[i][lo:hi], len(l.to.rows)
			l.seed.At(known).At(lo).FillNormal(g)
			withFresh, withRows := dots.next(theirs), dots.next(theirs)
			kernel.AddDots(withRows, l.to.rows, lo, g)
			kernel.AddDots(dots.next(1), extended[known:], lo, g)
			kernel.AddDots(withFresh, l.transpose.fresh, lo, r)
			addRows(l.to.product[lo:hi], l.fresh, lo, along, l.scale*norm)
		}
	})
	return &queue{sums}, err
}

// extend accepts rest as a new direction, with gram as its row of L.
func (b *block) extend(rest []float32, fresh [][]float32, gram []float64, dots *queue, norm float64) {
	size := gram[len(b.rows)]
	for i, l := range b.links {
		theirs := len(l.to.rows)
		correction, withRows, own := dots.next(theirs), dots.next(theirs), dots.next(1)[0]
		l.to.cholesky.solve(withRows)
		// rest/size stands in for v_k. What rounding left of it along the old directions is 1e-6 of the query.
		floats.Scale(1/size, correction)
		floats.Sub(correction, withRows)
		if l.to == b {
			correction = append(correction, (math.Sqrt2-1)*own/size)
		}
		l.corrections, l.fresh = append(l.corrections, correction), append(l.fresh, fresh[i])
		l.to.owedRows, l.to.owedWeights = append(l.to.owedRows, fresh[i]), append(l.to.owedWeights, l.scale*norm*size)
	}
	b.rows, b.cholesky, b.owed = append(b.rows, rest), append(b.cholesky, gram), append(b.owed, 0)
}

// settle completes the block's product once every block has been queried, and adds spike · signal to it.
func (b *block) settle(ctx context.Context, spike float64, signal []float64) error {
	b.cholesky.solveTransposed(b.owed)
	rows, weights := append(b.owedRows, b.rows...), append(b.owedWeights, b.owed...) // both are emptied below
	unit := floats.Norm(weights, math.Inf(1))
	if unit > 0 {
		floats.Scale(1/unit, weights)
	}
	_, err := parallel.Spans(ctx, len(signal), 0, func(lo, hi int, _ []float64) {
		addRows(b.product[lo:hi], rows, lo, weights, unit)
		floats.AddScaled(b.product[lo:hi], spike, signal[lo:hi])
	})
	clear(b.owed)
	b.owedRows, b.owedWeights = rows[:0], weights[:0]
	return err
}

// addRows adds scale · Σ weights[k] rows[k][offset:] to dst, which is at most one span long.
func addRows(dst []float64, rows [][]float32, offset int, weights []float64, scale float64) {
	var sum [parallel.Span]float32
	kernel.AddRows(sum[:len(dst)], rows, offset, weights)
	kernel.AddWidened(dst, sum[:len(dst)], scale)
}

// queue hands out consecutive parts of a slice.
type queue struct{ rest []float64 }

func (q *queue) next(count int) []float64 {
	head := q.rest[:count:count]
	q.rest = q.rest[count:]
	return head
}

// triangle is a lower triangular matrix L, by rows.
type triangle [][]float64

// solve replaces x by L⁻¹x.
func (l triangle) solve(x []float64) {
	for i, row := range l {
		x[i] = (x[i] - floats.Dot(row[:i], x[:i])) / row[i]
	}
}

// solveTransposed replaces x by L⁻ᵀx.
func (l triangle) solveTransposed(x []float64) {
	for i := len(l) - 1; i >= 0; i-- {
		x[i] /= l[i][i]
		floats.AddScaled(x[:i], -x[i], l[i][:i])
	}
}

// arena hands out float32 vectors from large slabs, and keeps the slabs from one instance to the next.
type arena struct {
	length  int
	vectors [][]float32
	used    int
}

// take returns count vectors of the given length, with arbitrary contents.
func (a *arena) take(count, length int) ([][]float32, error) {
	if length != a.length {
		*a = arena{length: length}
	}
	for a.used+count > len(a.vectors) {
		// Whole cache lines, and an odd number of them, so that the vectors do not compete for the same cache sets.
		const line, mostPerSlab, slabLength = 16, 64, 1 << 23
		stride := ((length+line-1)/line | 1) * line
		if err := memory.Require(4*float64(stride)*float64(a.used+count), "the lazy matrix", "lower n or the number of steps"); err != nil {
			return nil, err
		}
		perSlab := min(mostPerSlab, slabLength/stride+1)
		slab := memory.Large[float32](perSlab * stride)
		for i := range perSlab {
			a.vectors = append(a.vectors, slab[i*stride:][:length])
		}
	}
	a.used += count
	return a.vectors[a.used-count : a.used], nil
}

// giveBack undoes the last take.
func (a *arena) giveBack(vectors [][]float32) { a.used -= len(vectors) }
