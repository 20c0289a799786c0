package datafile

import (
	"context"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
)

// array reads entries that run down the columns: all of each, or from the diagonal on.
func (m *market) array(ctx context.Context, data *Data) error {
	f, err := newFiller(ctx, m.n)
	if err != nil {
		return err
	}
	data.filler, f.transposed = f, true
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
