package datafile

import (
	"bytes"
	"math"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/theory/model"
)

// placeSet has a bit for each place of an array.
type placeSet struct {
	columns int64
	bits    []uint8
}

func (s placeSet) add(i, j int) {
	k := int64(i)*s.columns + int64(j)
	s.bits[k/8] |= 1 << (k % 8)
}

func (s placeSet) has(i, j int) bool {
	k := int64(i)*s.columns + int64(j)
	return s.bits[k/8]&(1<<(k%8)) != 0
}

func (m *market) table() (*model.Rectangular, error) {
	t, err := newTable(m.rows, m.columns)
	if err != nil {
		return nil, err
	}
	t.Offset, t.Unit, err = m.scatter(func(i, j int) *float32 { return &t.Row(i)[j] })
	return t, err
}

func (m *market) matrix() (*model.Symmetric, error) {
	matrix, err := model.NewSymmetric(m.rows)
	if err != nil {
		return nil, err
	}
	matrix.Offset, matrix.Unit, err = m.scatter(func(i, j int) *float32 { return &matrix.Upper(min(i, j))[max(i-j, j-i)] })
	return matrix, err
}

// scatter stores the entries, which come in any order, in their slots. Two places that share a slot must agree,
// and a place that is not listed is 0.
func (m *market) scatter(slot func(i, j int) *float32) (offset, unit float64, err error) {
	setBytes := float64(m.rows) * float64(m.columns) / 8
	if err := memory.Require(setBytes, "the matrix", "take a part of it"); err != nil {
		return 0, 0, err
	}
	given := placeSet{int64(m.columns), make([]uint8, int(setBytes)+1)}
	w, size := m.calibrate()
	mirrored := m.rows == m.columns && m.rows > 1 && slot(0, 1) == slot(1, 0)
	value, stored := make([]float64, 1), make([]float32, 1)
	err = m.each(func(i, j int, entry float64) error {
		value[0] = entry
		switch err := w.narrow(stored, value, func(int) (int, int) { return i, j }); {
		case err != nil:
			return err
		case given.has(i, j):
			return errs.Input("row %d, column %d is listed twice: give each entry once", i+1, j+1)
		case mirrored && given.has(j, i) && !isRounding(entry, w.entry(*slot(j, i)), size):
			return asymmetric(m.rows, i, j, entry, w.entry(*slot(j, i)))
		case m.symmetric:
			given.add(j, i)
			*slot(j, i) = stored[0]
		}
		given.add(i, j)
		*slot(i, j) = stored[0]
		return nil
	})
	if err != nil {
		return 0, 0, err
	}
	for i := 0; i < m.rows && mirrored && !m.symmetric; i++ {
		for j := range m.rows {
			if given.has(i, j) && !given.has(j, i) && !isRounding(w.entry(*slot(i, j)), 0, size) {
				return 0, 0, asymmetric(m.rows, i, j, w.entry(*slot(i, j)), 0)
			}
		}
	}
	return w.finish()
}

// calibrate returns a narrower that suits the first entries, and their mean size off the diagonal.
func (m *market) calibrate() (w narrower, size float64) {
	var all, offDiagonal []float64
	// The start ends in mid-file, so an error is no news. A real one comes again.
	start := market{lines: table.NewLines(bytes.NewReader(m.start[:bytes.LastIndexAny(m.start, "\r\n")+1]))}
	if start.readHeader() == nil {
		_ = start.each(func(i, j int, value float64) error {
			all = append(all, value)
			if i != j {
				offDiagonal = append(offDiagonal, value)
			}
			return nil
		})
	}
	if m.promised >= m.places() { // else an offset would fill the places that are not listed
		w.chooseOffset(offDiagonal)
	}
	w.chooseUnit(all)
	for _, value := range offDiagonal {
		size += math.Abs(value) / float64(len(offDiagonal))
	}
	return w, size
}
