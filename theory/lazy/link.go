package lazy

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// link is standard Gaussian noise Z that carries one block's queries to the product of another block, or its own.
//
// Z is linear in a feature of the query: the query itself for a matrix, and its power x⊗…⊗x for a tensor. Each new
// orthonormal feature φ_k gets a fresh Gaussian vector g_k. That is Z φ_k, except along the directions u_j in which
// the receiving block has been queried, where earlier products already say something:
//
//	Z φ_k = g_k + Σ_j correction_kj u_j.
type link struct {
	from, to  *block
	transpose *link
	law       law
	seed      random.Seed

	fresh       [][]float32 // g_k
	overlaps    [][]float64 // u_j·g_k, by k and then j
	corrections [][]float64

	// The vector that the next feature will get, and its overlaps.
	next         []float32
	nextOverlaps []float64
}

// law is what sets a tensor's noise apart from a matrix's.
type law interface {
	// features turns a query's coordinates into its feature's. Those outnumber the fresh vectors if it brings a new one.
	features(along []float64) []float64
	// correction returns the correction of the newest feature.
	correction(ctx context.Context, l *link) ([]float64, error)
}

// matrixLaw is the law of a Gaussian matrix. Its features are the directions v_k of the queries, and an earlier product
// Zᵀu_j with the fresh vector h_j has fixed u_j·Z v_k = h_j·v_k. A symmetric Z is its own transpose, and the factor √2 in
// v_k·Z v_k gives its diagonal the variance 2 that makes its law invariant under rotation.
type matrixLaw struct{}

func (matrixLaw) features(along []float64) []float64 { return along }

func (matrixLaw) correction(_ context.Context, l *link) ([]float64, error) {
	k := len(l.fresh) - 1
	correction := make([]float64, len(l.to.rows))
	for j := range correction {
		fixed := l.transpose.overlaps[j][k]
		if l.isLoop() && j == k {
			fixed *= math.Sqrt2
		}
		correction[j] = fixed - l.overlaps[k][j]
	}
	return correction, nil
}

// connect joins two blocks by a Gaussian matrix and its transpose, or one to itself by a symmetric one.
func connect(a, b *block, seed random.Seed) *link {
	forth := &link{from: a, to: b, law: matrixLaw{}, seed: seed.At(0)}
	forth.transpose = forth
	a.links = append(a.links, forth)
	if a != b {
		forth.transpose = &link{from: b, to: a, transpose: forth, law: matrixLaw{}, seed: seed.At(1)}
		b.links = append(b.links, forth.transpose)
	}
	return forth
}

func (l *link) isLoop() bool { return l.from == l.to }

// draw draws the next fresh vector. A loop leaves that to a [round], which reads the same rows.
func (l *link) draw(ctx context.Context) error {
	if err := l.reserve(); err != nil || l.isLoop() {
		return err
	}
	withRows, err := parallel.Spans(ctx, len(l.next), len(l.to.rows), func(lo, hi int, sums []float64) {
		kernel.Sweep{X: l.drawSpan(lo, hi), Dots: sums}.Over(l.to.rows, lo)
	})
	l.setNextOverlaps(withRows)
	return err
}

// reserve finds the memory of the next fresh vector.
func (l *link) reserve() (err error) {
	if l.next == nil {
		l.next, err = l.to.store.take()
	}
	return err
}

// drawSpan draws a span of the next fresh vector.
func (l *link) drawSpan(lo, hi int) []float32 {
	l.seed.At(len(l.fresh)).At(lo).FillNormal(l.next[lo:hi])
	return l.next[lo:hi]
}

func (l *link) setNextOverlaps(withRows []float64) {
	l.nextOverlaps = slices.Clone(withRows)
	l.to.cholesky.solve(l.nextOverlaps)
}

// carry adds gain times the noise of the query with these coordinates to the receiving block. extended tells that
// the query has added a direction, which the transpose's fresh vectors must now meet.
func (l *link) carry(ctx context.Context, along []float64, extended bool, gain float64) error {
	features := l.law.features(along)
	isNew := len(features) > len(l.fresh)
	if isNew {
		l.fresh, l.overlaps, l.next = append(l.fresh, l.next), append(l.overlaps, l.nextOverlaps), nil
	}
	weights := floats.ScaleTo(make([]float64, len(features)), gain, features)
	var met [][]float32
	if extended {
		met = l.transpose.fresh
	}
	newest := len(l.from.rows) - 1
	withRow, err := parallel.Spans(ctx, max(len(l.from.sum), len(l.to.sum)), len(met), func(lo, hi int, sums []float64) {
		adding, meeting := kernel.Sweep{Sum: spanOf(l.to.sum, lo, hi), Weights: weights}, kernel.Sweep{X: spanOf(l.from.rows[newest], lo, hi), Dots: sums}
		if extended && l.isLoop() { // both read the same vectors
			adding.X, adding.Dots = meeting.X, sums
		} else {
			meeting.Over(met, lo)
		}
		adding.Over(l.fresh, lo)
	})
	if err != nil {
		return err
	}
	for j, product := range withRow {
		l.transpose.overlaps[j] = l.from.cholesky.solveNext(l.transpose.overlaps[j], product)
	}
	if isNew {
		correction, err := l.law.correction(ctx, l)
		if err != nil {
			return err
		}
		l.corrections = append(l.corrections, correction)
	}
	for k, correction := range l.corrections {
		floats.AddScaled(l.to.owed[:len(correction)], weights[k], correction)
	}
	return nil
}

// spanOf is vector[lo:hi], cut off at its end.
func spanOf(vector []float32, lo, hi int) []float32 {
	return vector[min(lo, len(vector)):min(hi, len(vector))]
}
