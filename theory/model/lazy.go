package model

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// Lazy is an observation W = s sᵀ/√n + √Δ Z whose noise is drawn only in the directions that are asked for.
// T products take O(nT) memory and O(nT²) time. They have the joint law of products with a stored matrix,
// except that the diagonal of Z has variance 2. After an error it must be Reset.
type Lazy struct {
	signal []float64
	block  *block
	store  arena
}

// LazyBytes is the most memory that a lazy matrix takes for this many products.
func LazyBytes(n, products int) float64 {
	directions := float64(min(n+1, products))
	return 8*float64(n)*directions + 32*directions*directions
}

// NewLazy returns a lazy observation of the signal, which it keeps and does not change.
func NewLazy(signal []float64, delta float64, seed random.Seed) (*Lazy, error) {
	m := new(Lazy)
	return m, m.Reset(signal, delta, seed)
}

// Reset makes m a new observation, in the memory of the old one. The zero Lazy may be Reset.
func (m *Lazy) Reset(signal []float64, delta float64, seed random.Seed) error {
	if err := errs.AtLeast("n", len(signal), 1); err != nil {
		return err
	}
	if err := errs.Positive("Δ", delta); err != nil {
		return err
	}
	m.signal, m.block, m.store.used = signal, new(block), 0
	connect(m.block, m.block, math.Sqrt(delta), seed)
	return nil
}

// Dim returns n.
func (m *Lazy) Dim() int { return len(m.signal) }

// Apply sets dst to W x.
func (m *Lazy) Apply(ctx context.Context, dst, x []float64) error {
	if err := checkLengths(len(m.signal), dst, x); err != nil {
		return err
	}
	norm, overlap, err := normAndDot(ctx, x, m.signal)
	if err == nil {
		err = m.block.open(ctx, dst)
	}
	if err != nil || norm == 0 {
		return err
	}
	if err := m.block.query(ctx, x, norm, &m.store); err != nil {
		return err
	}
	return m.block.settle(ctx, overlap/math.Sqrt(float64(len(x))), m.signal)
}

// open starts a product, which will accumulate in dst.
func (b *block) open(ctx context.Context, dst []float64) error {
	b.product = dst
	_, err := parallel.Spans(ctx, len(dst), 0, func(lo, hi int, _ []float64) { clear(dst[lo:hi]) })
	return err
}

// connect joins two blocks by scale times a Gaussian matrix and its transpose, or one to itself by a symmetric one.
func connect(a, b *block, scale float64, seed random.Seed) {
	forth := &link{to: b, scale: scale, seed: seed.At(0)}
	forth.transpose = forth
	a.links = append(a.links, forth)
	if a != b {
		forth.transpose = &link{to: a, transpose: forth, scale: scale, seed: seed.At(1)}
		b.links = append(b.links, forth.transpose)
	}
}
