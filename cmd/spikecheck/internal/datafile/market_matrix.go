package datafile

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/cmd/spikecheck/internal/pipeline"
	"github.com/spikecheck/spikecheck/cmd/spikecheck/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// array reads entries that run down the columns: all of each, or from the diagonal on.
func (m *market) array(ctx context.Context, data *Data) error {
	f, err := newFiller(ctx, m.n)
	if err != nil {
		return err
	}
	data.Matrix, f.transposed = f.Symmetric, true
	type columns struct {
		band
		values []float64
	}
	var pending []float64 // read, and in no column yet
	return eachBlock(ctx, m, func(c *columns, block table.Block, turn *pipeline.Turn) error {
		c.values = c.values[:0]
		for number, line := range block.Lines() {
			if entry, found, err := m.entry(number, line); err != nil {
				return err
			} else if found {
				c.values = m.Column(append(c.values, entry.value), &block)
			}
		}
		err := turn.InOrder(func() (err error) {
			if err := m.count(len(c.values)); err != nil {
				return err
			}
			if pending, c.values = append(pending, c.values...), c.values[:0]; m.symmetric {
				pending, err = addTriangle(f, pending)
			} else if whole := len(pending) / m.n; whole >= bandRows || m.counted == m.promised {
				c.values, pending = pending[:whole*m.n], append(c.values, pending[whole*m.n:]...)
			}
			return err
		})
		if err != nil || m.symmetric {
			return err
		}
		return addWhole(f, &c.band, turn, c.values)
	})
}

// addTriangle stores rows that start at the diagonal, and returns the values that do not fill another.
func addTriangle(f *filler, values []float64) ([]float64, error) {
	rest := values
	for ; f.filled < f.Dim() && len(rest) >= f.Dim()-f.filled; f.filled++ {
		row := rest[:f.Dim()-f.filled]
		chooseUnit(f, row)
		if err := store(f, f.Unit, f.filled, f.filled, row); err != nil {
			return nil, err
		}
		rest = rest[len(row):]
		f.tick()
	}
	return values[:copy(values, rest)], nil
}

// scattered reads coordinates into a dense matrix. Places that are not listed are 0.
func (m *market) scattered(ctx context.Context, data *Data) error {
	f, err := newFiller(ctx, m.n)
	if err != nil {
		return err
	}
	data.Matrix = f.Symmetric
	// Two bits for each stored entry tell whether it has been given above the diagonal, and below it.
	given := make([]uint8, (m.n*(m.n+1)/2+3)/4)
	mark := func(i, j int) (cell *uint8, shift int) {
		place := i*m.n - i*(i-1)/2 + j - i
		return &given[place/4], place % 4 * 2
	}
	size, count := 0.0, 0.0
	place := func(entries []marketEntry) error {
		if !f.scaled {
			values := make([]float64, len(entries))
			for k, entry := range entries {
				values[k] = entry.value
			}
			chooseUnit(f, values)
		}
		for _, entry := range entries {
			row, column, value := int(entry.place[0]), int(entry.place[1]), entry.value
			i, j, side := min(row, column), max(row, column), uint8(1)
			if row > column {
				side = 2
			}
			before := f.At(i, j)
			if err := store(f, f.Unit, row, column, []float64{value}); err != nil {
				return err
			}
			size, count = size+math.Abs(value), count+1
			cell, shift := mark(i, j)
			switch sides := *cell >> shift & 3; {
			case sides&side != 0:
				return errs.Input("row %d, column %d is listed twice: give each entry once", row+1, column+1)
			case sides != 0 && math.Abs(value-before) > asymmetry*(size/count+math.Abs(before)):
				return f.asymmetric(row, column, value, before)
			}
			*cell |= side << shift
		}
		return nil
	}
	err = eachBlock(ctx, m, func(entries *[]marketEntry, block table.Block, turn *pipeline.Turn) error {
		*entries = (*entries)[:0]
		for number, line := range block.Lines() {
			if entry, found, err := m.entry(number, line); err != nil {
				return err
			} else if found {
				*entries = append(*entries, entry)
			}
		}
		return turn.InOrder(func() error { return cmp.Or(m.count(len(*entries)), place(*entries)) })
	})
	for i := 0; i < m.n && err == nil && !m.symmetric; i++ {
		for j := i + 1; j < m.n; j++ {
			switch cell, shift := mark(i, j); {
			case *cell>>shift&3 == 3 || math.Abs(f.At(i, j)) <= asymmetry*size/max(1, count):
			case *cell>>shift&3 == 1:
				return f.asymmetric(i, j, f.At(i, j), 0)
			default:
				return f.asymmetric(j, i, f.At(i, j), 0)
			}
		}
		err = ctx.Err()
	}
	return err
}
