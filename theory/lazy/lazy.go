// Package lazy samples observations whose noise is drawn only in the directions that are asked for: a symmetric matrix or
// tensor, a rectangular matrix, and a coupled ring. It predicts nothing.
package lazy

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/internal/operand"
)

// Symmetric is an observation W = s sᵀ/√n + √Δ Z that is known only through its products.
// T products take O(nT) memory and O(nT²) time. They have the joint law of products with a stored matrix,
// except that the diagonal of Z has variance 2. After an error it must be Reset.
//
// It can also be a symmetric tensor: see [Symmetric.ResetTensor].
type Symmetric struct {
	signal []float64
	order  int
	noise  float64 // √Δ
	block  *block
	store  arena
}

// Bytes is the most memory that a lazy matrix takes for this many products.
func Bytes(n, products int) float64 {
	directions := float64(min(n+1, products))
	return 8*float64(n)*(directions+1) + 32*directions*directions
}

// New returns a lazy observation of the signal, which it keeps and does not change.
func New(signal []float64, delta float64, seed random.Seed) (*Symmetric, error) {
	m := new(Symmetric)
	return m, m.Reset(signal, delta, seed)
}

// Reset makes m a new observation, in the memory of the old one. The zero Symmetric may be Reset.
func (m *Symmetric) Reset(signal []float64, delta float64, seed random.Seed) error {
	return m.ResetTensor(signal, 2, delta, seed)
}

// ResetTensor is Reset for the tensor W = √((p−1)!/n^(p−1)) s⊗…⊗s + √Δ Z of order p. Its noise is invariant under
// rotation, and so differs from independent entries on i₁ < … < i_p only where an index repeats. T products take
// up to O(T⁶) time and O(T⁴) memory more than a matrix's, whatever n.
func (m *Symmetric) ResetTensor(signal []float64, order int, delta float64, seed random.Seed) (err error) {
	if err := cmp.Or(errs.AtLeast("n", len(signal), 1), errs.AtLeast("the order p", order, 2), errs.Positive("Δ", delta)); err != nil {
		return err
	}
	m.signal, m.order, m.noise = signal, order, math.Sqrt(delta)
	m.store.reset(len(signal))
	if m.block, err = newBlock(&m.store); err != nil {
		return err
	}
	if loop := connect(m.block, m.block, seed); order > 2 {
		loop.law = &tensorLaw{order: order, rng: seed.Named("inner").Rand()}
	}
	return nil
}

// Dim returns n.
func (m *Symmetric) Dim() int { return len(m.signal) }

// Order returns p, which is 2 for a matrix.
func (m *Symmetric) Order() int { return m.order }

// Apply sets dst to W x. For a tensor that stands for √((p−1)!/n^(p−2)) Σ W_{i j…l} x_j … x_l over j < … < l,
// whose signal part is √n (x·s/n)^(p−1) s.
func (m *Symmetric) Apply(ctx context.Context, dst, x []float64) error {
	if err := operand.Check(len(m.signal), len(m.signal), dst, x); err != nil {
		return err
	}
	m.block.dropAhead()
	norm, overlap, err := operand.NormAndDot(ctx, x, m.signal)
	if err == nil && norm > 0 {
		err = m.block.query(ctx, x, norm, unitGain)
	}
	if err != nil {
		return err
	}
	unit, spike := m.factors(norm, overlap)
	return m.block.settle(ctx, dst, unit, spike, m.signal)
}

// factors returns the multiples of the block's noise and of the signal that make up W x, given ‖x‖ and x·s.
func (m *Symmetric) factors(norm, overlap float64) (unit, spike float64) {
	n := float64(len(m.signal))
	root := math.Sqrt(n)
	return m.noise * root * power(norm/root, m.order-1), root * power(overlap/n, m.order-1)
}

func unitGain(*link) float64 { return 1 }
