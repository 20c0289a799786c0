package model

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/internal/operand"
)

// Rectangular is a stored matrix, by rows, in float32. An entry is Offset + Unit · its stored number.
type Rectangular struct {
	// Unit and Offset are as in [Symmetric].
	Unit, Offset float64

	rows  [][]float32
	query []float32
}

// A core takes a band of so many rows, or a strip of so many columns, at a time. A sum down a band is in float32.
const bandRows, stripColumns = 128, 2048

// Columns is the number of columns that go with n rows: αn to the nearest whole number, and at least 1.
func Columns(n int, alpha float64) int {
	const beyondAnyMemory = 1 << 60
	return int(min(max(1, math.Round(alpha*float64(n))), beyondAnyMemory))
}

// RectangularBytes is the memory that a stored matrix takes.
func RectangularBytes(rows, columns int) float64 {
	const sliceHeader = 6 // in float32s
	return 4 * (float64(rows) + 1) * (float64(columns) + sliceHeader + 1)
}

// NewRectangular returns the zero matrix, or a LimitError if it cannot fit.
func NewRectangular(rows, columns int) (*Rectangular, error) {
	if err := operand.CheckDims(rows, columns); err != nil {
		return nil, err
	}
	work := fmt.Sprintf("a stored matrix with %d rows and %d columns", rows, columns)
	if err := memory.Require(RectangularBytes(rows, columns), work, "make it smaller"); err != nil {
		return nil, err
	}
	entries := memory.Streamed[float32](rows * columns)
	return &Rectangular{Unit: 1, rows: slices.Collect(slices.Chunk(entries, columns)), query: make([]float32, max(rows, columns))}, nil
}

// Dims returns the numbers of rows and of columns.
func (m *Rectangular) Dims() (rows, columns int) { return len(m.rows), len(m.rows[0]) }

// Row returns the stored numbers of row i, to read or to fill. Different rows may be filled concurrently.
func (m *Rectangular) Row(i int) []float32 { return m.rows[i] }

// At returns the entry W_ij.
func (m *Rectangular) At(i, j int) float64 { return m.Offset + m.Unit*float64(m.rows[i][j]) }

// Observe overwrites m with Δ times the score of each entry, drawn from the channel at y = u_i v_j/√n for n rows.
// For the Gaussian channel that is W itself.
func (m *Rectangular) Observe(ctx context.Context, u, v []float64, channel Channel, seed random.Seed) (err error) {
	rows, columns := m.Dims()
	if err := operand.Check(rows, columns, u, v); err != nil {
		return err
	}
	m.Offset = 0
	if m.Unit, err = unitFor(channel, u, v); err != nil {
		return err
	}
	return m.eachBand(ctx, func(first int, band [][]float32) {
		buffer := make([]float64, min(drawChunk, columns))
		for i := first; i < first+len(band) && ctx.Err() == nil; i++ {
			drawRow(m.rows[i], channel, u[i]/math.Sqrt(float64(rows)), v, m.Unit, buffer, seed.At(i))
		}
	})
}

func (m *Rectangular) eachBand(ctx context.Context, task func(first int, band [][]float32)) error {
	return parallel.For(ctx, (len(m.rows)+bandRows-1)/bandRows, func(k int) error {
		task(k*bandRows, m.rows[k*bandRows:min(len(m.rows), (k+1)*bandRows)])
		return ctx.Err()
	})
}

// Apply sets dst to W x.
func (m *Rectangular) Apply(ctx context.Context, dst, x []float64) error {
	rows, columns := m.Dims()
	if err := operand.Check(rows, columns, dst, x); err != nil {
		return err
	}
	norm, err := startProduct(ctx, dst, x, m.Offset)
	if err != nil || norm == 0 {
		return err
	}
	kernel.Rescale(m.query, x, 1/norm)
	return m.eachBand(ctx, func(first int, band [][]float32) {
		var sums [bandRows]float64
		for lo := 0; lo < columns; lo += parallel.Span {
			kernel.Sweep{X: m.query[lo:min(columns, lo+parallel.Span)], Dots: sums[:]}.Over(band, lo)
		}
		floats.AddScaled(dst[first:][:len(band)], m.Unit*norm, sums[:len(band)])
	})
}

// ApplyTransposed sets dst to Wᵀx.
func (m *Rectangular) ApplyTransposed(ctx context.Context, dst, x []float64) error {
	rows, columns := m.Dims()
	if err := operand.Check(columns, rows, dst, x); err != nil {
		return err
	}
	norm, err := startProduct(ctx, dst, x, m.Offset)
	if err != nil || norm == 0 {
		return err
	}
	kernel.Rescale(m.query, x, 1/norm) // which also drops the entries whose products would be subnormal, and slow
	weights := make([]float64, rows)
	kernel.AddWidened(weights, m.query[:rows], 1)
	return parallel.For(ctx, (columns+stripColumns-1)/stripColumns, func(k int) error {
		strip := dst[k*stripColumns : min(columns, (k+1)*stripColumns)]
		sum := make([]float32, len(strip))
		for first := 0; first < rows && ctx.Err() == nil; first += bandRows {
			clear(sum)
			kernel.Sweep{Sum: sum, Weights: weights[first:]}.Over(m.rows[first:min(rows, first+bandRows)], k*stripColumns)
			kernel.AddWidened(strip, sum, m.Unit*norm)
		}
		return ctx.Err()
	})
}
