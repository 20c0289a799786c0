package lazy

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/internal/operand"
)

// Rectangular is [Symmetric] for the observation W = u vᵀ/√n + √Δ Z with n rows. Its products have exactly the joint
// law of those with a stored matrix. After an error it must be Reset.
type Rectangular struct {
	rows, columns side
	noise         float64 // √Δ
}

// side is the rows or the columns of a lazy rectangular matrix.
type side struct {
	signal []float64
	block  *block
	store  arena
}

func (s *side) reset(signal []float64) (err error) {
	s.signal = signal
	s.store.reset(len(signal))
	s.block, err = newBlock(&s.store)
	return err
}

// RectangularBytes is the most memory that a lazy rectangular matrix takes for this many products each way.
func RectangularBytes(rows, columns, products int) float64 {
	return Bytes(rows+columns, products)
}

// Reset makes m a new observation of u and v, which it keeps and does not change, in the memory of the old one.
// The zero Rectangular may be Reset.
func (m *Rectangular) Reset(u, v []float64, delta float64, seed random.Seed) error {
	if err := cmp.Or(operand.CheckDims(len(u), len(v)), errs.Positive("Δ", delta)); err != nil {
		return err
	}
	if err := cmp.Or(m.rows.reset(u), m.columns.reset(v)); err != nil {
		return err
	}
	m.noise = math.Sqrt(delta)
	connect(m.rows.block, m.columns.block, seed)
	return nil
}

// Dims returns the numbers of rows and of columns.
func (m *Rectangular) Dims() (rows, columns int) {
	return len(m.rows.signal), len(m.columns.signal)
}

// Apply sets dst to W x.
func (m *Rectangular) Apply(ctx context.Context, dst, x []float64) error {
	return m.multiply(ctx, &m.rows, &m.columns, dst, x)
}

// ApplyTransposed sets dst to Wᵀx.
func (m *Rectangular) ApplyTransposed(ctx context.Context, dst, x []float64) error {
	return m.multiply(ctx, &m.columns, &m.rows, dst, x)
}

func (m *Rectangular) multiply(ctx context.Context, to, from *side, dst, x []float64) error {
	if err := operand.Check(len(to.signal), len(from.signal), dst, x); err != nil {
		return err
	}
	norm, overlap, err := operand.NormAndDot(ctx, x, from.signal)
	if err == nil && norm > 0 {
		err = from.block.query(ctx, x, norm, unitGain)
	}
	if err != nil {
		return err
	}
	return to.block.settle(ctx, dst, m.noise*norm, overlap/math.Sqrt(float64(len(m.rows.signal))), to.signal)
}
