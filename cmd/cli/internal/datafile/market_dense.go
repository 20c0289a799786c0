package datafile

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/theory/model"
)

// batchEntries is how many entries are narrowed at once. The first batch sets the offset and the unit.
const batchEntries = 4096

// scatterer takes the entries of a Matrix Market file in any order. Places that are not listed are 0.
type scatterer struct {
	narrower
	*market
	given  []uint8 // a bit for each place
	batch  [][2]int
	values []float64
}

func (m *market) newScatterer() (*scatterer, error) {
	places := float64(m.rows) * float64(m.columns)
	if err := memory.Require(places/8, "the matrix", "take a part of it"); err != nil {
		return nil, err
	}
	s := &scatterer{market: m, given: make([]uint8, int(places/8)+1)}
	s.started = m.promised < m.places() // an offset would fill the places that are not listed
	return s, nil
}

func (s *scatterer) bit(i, j int) (cell *uint8, mask uint8) {
	if s.symmetric {
		i, j = max(i, j), min(i, j)
	}
	place := int64(i)*int64(s.columns) + int64(j)
	return &s.given[place/8], 1 << (place % 8)
}

func (s *scatterer) isGiven(i, j int) bool {
	cell, mask := s.bit(i, j)
	return *cell&mask != 0
}

// scatter hands store each entry, narrowed.
func (s *scatterer) scatter(store func(i, j int, stored float32) error) error {
	err := s.each(func(i, j int, value float64) error {
		if s.batch, s.values = append(s.batch, [2]int{i, j}), append(s.values, value); len(s.values) < batchEntries {
			return nil
		}
		return s.flush(store)
	})
	if err != nil {
		return err
	}
	return s.flush(store)
}

func (s *scatterer) flush(store func(i, j int, stored float32) error) error {
	var offDiagonal []float64
	for k := 0; k < len(s.batch) && !s.started; k++ {
		if s.batch[k][0] != s.batch[k][1] {
			offDiagonal = append(offDiagonal, s.values[k])
		}
	}
	s.chooseOffset(offDiagonal)
	stored := make([]float32, len(s.values))
	if err := s.narrow(stored, s.values, func(k int) (int, int) { return s.batch[k][0], s.batch[k][1] }); err != nil {
		return err
	}
	for k, place := range s.batch {
		i, j := place[0], place[1]
		if s.isGiven(i, j) {
			return errs.Input("row %d, column %d is listed twice: give each entry once", i+1, j+1)
		}
		if err := store(i, j, stored[k]); err != nil {
			return err
		}
		cell, mask := s.bit(i, j)
		*cell |= mask
	}
	s.batch, s.values = s.batch[:0], s.values[:0]
	return nil
}

func (m *market) table(data *Data) (err error) {
	if data.Table, err = newTable(m.rows, m.columns); err != nil {
		return err
	}
	s, err := m.newScatterer()
	if err != nil {
		return err
	}
	err = s.scatter(func(i, j int, stored float32) error {
		if data.Table.Row(i)[j] = stored; m.symmetric {
			data.Table.Row(j)[i] = stored
		}
		return nil
	})
	if err == nil {
		data.Table.Offset, data.Table.Unit, err = s.finish()
	}
	return err
}

// matrix checks each entry against its mirror image.
func (m *market) matrix(data *Data) (err error) {
	if data.Matrix, err = model.NewSymmetric(m.rows); err != nil {
		return err
	}
	s, err := m.newScatterer()
	if err != nil {
		return err
	}
	place := func(i, j int) *float32 { return &data.Matrix.Upper(min(i, j))[max(i-j, j-i)] }
	var size, count float64 // the mean size of the entries so far, and their number
	err = s.scatter(func(i, j int, stored float32) error {
		entry := s.entry(stored)
		count++
		size += (math.Abs(entry) - size) / count
		if mirrored := s.entry(*place(i, j)); s.isGiven(j, i) && !isRounding(entry, mirrored, size) {
			return asymmetric(m.rows, i, j, entry, mirrored)
		}
		*place(i, j) = stored
		return nil
	})
	if err != nil {
		return err
	}
	for i := 0; i < m.rows && !m.symmetric && m.promised < m.places(); i++ {
		for j := range m.rows {
			if s.isGiven(i, j) && !s.isGiven(j, i) && !isRounding(s.entry(*place(i, j)), 0, size) {
				return asymmetric(m.rows, i, j, s.entry(*place(i, j)), 0)
			}
		}
	}
	data.Matrix.Offset, data.Matrix.Unit, err = s.finish()
	return err
}
