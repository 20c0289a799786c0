package model

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/internal/operand"
)

// Symmetric is a stored symmetric matrix: its upper triangle, packed by rows, in float32.
type Symmetric struct {
	// Unit multiplies every stored number, so that a matrix of any scale fits float32. It starts at 1.
	// Choose it so that the larger stored numbers lie between 1e-20 and 1e20.
	Unit float64
	// Offset is added to every entry, so that a large mean costs no digits: an entry is Offset + Unit · its stored number.
	Offset float64

	n      int
	packed []float32
	panels []panel
	query  []float32
}

// panel is a run of rows that one core multiplies, with the buffer for its share of the product.
type panel struct {
	first, count int
	product      []float32 // entries first … n−1
}

// The panels depend on n alone, so a product has the same bits on any number of cores.
const (
	mostPanels      = 32
	leastPanelArea  = 1 << 18
	panelRowsFactor = 8
)

// SymmetricBytes is the memory that a stored n × n matrix takes.
func SymmetricBytes(n int) float64 { return 4 * float64(n) * (float64(n)/2 + mostPanels + 2) }

// NewSymmetric returns the n × n zero matrix, or a LimitError if it cannot fit.
func NewSymmetric(n int) (*Symmetric, error) {
	if err := errs.AtLeast("n", n, 1); err != nil {
		return nil, err
	}
	if err := memory.Require(SymmetricBytes(n), fmt.Sprintf("a stored matrix with n = %d", n), "lower n"); err != nil {
		return nil, err
	}
	m := &Symmetric{Unit: 1, n: n, query: make([]float32, n)}
	m.packed = memory.Streamed[float32](m.start(n))
	area := max(leastPanelArea, len(m.packed)/mostPanels+1)
	for first, end := 0, 0; first < n; first = end {
		for end < n && m.start(end) < (len(m.panels)+1)*area || end == first {
			end = min(n, end+panelRowsFactor)
		}
		m.panels = append(m.panels, panel{first, end - first, make([]float32, n-first)})
	}
	return m, nil
}

// Dim returns n.
func (m *Symmetric) Dim() int { return m.n }

// Upper returns the stored numbers of row i from the diagonal on, columns i … n−1, to read or to fill.
// Different rows may be filled concurrently.
func (m *Symmetric) Upper(i int) []float32 { return m.packed[m.start(i):m.start(i+1):m.start(i+1)] }

// At returns the entry W_ij.
func (m *Symmetric) At(i, j int) float64 {
	return m.Offset + m.Unit*float64(m.Upper(min(i, j))[max(i, j)-min(i, j)])
}

// Row sets dst to the whole of row i.
func (m *Symmetric) Row(dst []float64, i int) {
	for j, place := 0, i; j < i; j, place = j+1, place+m.n-j-1 {
		dst[j] = m.Unit * float64(m.packed[place])
	}
	clear(dst[i:m.n])
	kernel.AddWidened(dst[i:m.n], m.Upper(i), m.Unit)
	if m.Offset != 0 {
		floats.AddConst(m.Offset, dst[:m.n])
	}
}

// Apply sets dst to W x, reading each stored number once.
func (m *Symmetric) Apply(ctx context.Context, dst, x []float64) error {
	if err := operand.Check(m.n, m.n, dst, x); err != nil {
		return err
	}
	norm, err := startProduct(ctx, dst, x, m.Offset)
	if err != nil || norm == 0 {
		return err
	}
	kernel.Rescale(m.query, x, 1/norm)
	err = parallel.For(ctx, len(m.panels), func(k int) error {
		p := m.panels[k]
		clear(p.product)
		kernel.AddSymmetric(p.product, m.packed[m.start(p.first):], m.query[p.first:], p.count)
		return nil
	})
	for _, p := range m.panels {
		kernel.AddWidened(dst[p.first:], p.product, m.Unit*norm)
	}
	return err
}

// start is the place of W_ii in packed.
func (m *Symmetric) start(i int) int { return i*m.n - i*(i-1)/2 }
