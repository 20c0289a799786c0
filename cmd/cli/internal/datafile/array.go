package datafile

import (
	"fmt"
	"iter"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/theory/model"
)

// array is the numbers of a text or a .npy file, which come a line at a time.
type array struct {
	count, length int  // of the lines; a text's count is 0, as only its end shows it
	transposed    bool // the lines are columns
	// lines may be read once. Each overwrites the one before.
	lines iter.Seq2[[]float64, error]
}

// place returns the row and the column of an entry of a line.
func (a array) place(line, entry int) (row, column int) {
	if a.transposed {
		return entry, line
	}
	return line, entry
}

// table stores samples by features. It keeps the lines until it knows how many there are.
func (a array) table() (*model.Rectangular, error) {
	var w narrower
	var kept [][]float32
	for line, err := range a.lines {
		if err != nil {
			return nil, err
		}
		i := len(kept)
		if err := checkTableSize(max(i+1, a.count), a.length); err != nil {
			return nil, err
		}
		if i == 0 {
			w.chooseOffset(line)
		}
		kept = append(kept, make([]float32, a.length))
		if err := w.narrow(kept[i], line, func(j int) (int, int) { return a.place(i, j) }); err != nil {
			return nil, err
		}
	}
	table, err := newTable(a.place(len(kept), a.length))
	if err != nil {
		return nil, err
	}
	for i, line := range kept {
		for j, stored := range line {
			row, column := a.place(i, j)
			table.Row(row)[column] = stored
		}
	}
	table.Offset, table.Unit, err = w.finish()
	return table, err
}

// columns returns a narrow or a small array whole, with every digit.
func (a array) columns() ([][]float64, error) {
	if err := checkTableSize(min(a.count, a.length), max(a.count, a.length)); err != nil {
		return nil, err
	}
	rows, width := a.place(a.count, a.length)
	columns := make([][]float64, width)
	for c := range columns {
		columns[c] = make([]float64, rows)
	}
	i := 0
	for line, err := range a.lines {
		if err != nil {
			return nil, err
		}
		for j, value := range line {
			row, column := a.place(i, j)
			columns[column][row] = value
		}
		i++
	}
	return columns, nil
}

// checkTableSize allows for two copies in float32, and a slice for each line.
func checkTableSize(lines, length int) error {
	if bytes := float64(lines) * (8*float64(length) + 24); !memory.Fits(bytes) {
		return memory.Require(bytes, fmt.Sprintf("a table of %d × %d", lines, length), "take a part of it")
	}
	return nil
}

func newTable(rows, columns int) (*model.Rectangular, error) {
	if min(rows, columns) < 2 {
		return nil, errs.Input("the table has %d rows and %d columns of numbers: give at least two of each", rows, columns)
	}
	return model.NewRectangular(rows, columns)
}
