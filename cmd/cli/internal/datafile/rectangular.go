package datafile

import (
	"fmt"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/theory/model"
)

// filler takes the lines of an array, which are its rows or its columns, and then puts the array in the Data.
type filler interface {
	add(line []float64) error
	fill(data *Data) error
}

// tableFiller keeps the lines of a table until it knows how many there are.
type tableFiller struct {
	narrower
	transposed bool // the lines are columns
	lines      [][]float32
}

func (f *tableFiller) add(line []float64) error {
	i := len(f.lines)
	if err := checkTableSize(i+1, len(line)); err != nil {
		return err
	}
	f.chooseOffset(line)
	f.lines = append(f.lines, make([]float32, len(line)))
	return f.narrow(f.lines[i], line, func(j int) (int, int) { return f.place(i, j) })
}

func (f *tableFiller) place(line, entry int) (row, column int) {
	if f.transposed {
		return entry, line
	}
	return line, entry
}

func (f *tableFiller) fill(data *Data) (err error) {
	if data.Table, err = newTable(f.place(len(f.lines), len(f.lines[0]))); err != nil {
		return err
	}
	for i, line := range f.lines {
		for j, stored := range line {
			row, column := f.place(i, j)
			data.Table.Row(row)[column] = stored
		}
	}
	data.Table.Offset, data.Table.Unit, err = f.finish()
	return err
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
