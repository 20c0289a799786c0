package datafile

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// The names that mark columns which are not runs.
const (
	stepNames       = "step steps t iter iteration iterations it k epoch"
	predictionNames = "predicted prediction se theory stateevolution"
)

const maxTraceCells = 1_000_000

// ReadTrace returns the runs of a table with a row a step and a column a run, or of such a .npy array.
func ReadTrace(ctx context.Context, path string) (runs [][]float64, err error) {
	return read(ctx, path, func(s source) ([][]float64, error) {
		if s.isNPY() {
			return s.npyColumns(maxTraceCells)
		}
		t, err := table.Open(s)
		if err != nil {
			return nil, err
		}
		above, data := t.Numeric()
		// pandas names columns 0, 1, …, but "0,1" may also be step 0 with an error of 1.
		if len(data) > 1 && (numbersItsColumns(t.Dialect, data[0]) || counts(t.Dialect, data[0].Cells, 0) && !rowsAreNumbered(t.Dialect, data)) {
			above, data = append(above, data[0]), data[1:]
		}
		rows, columns, err := readColumns(ctx, t, above, data, maxTraceCells)
		if err != nil {
			return nil, err
		}
		return traceRuns(t.Dialect, rows, columns)
	})
}

func traceRuns(d table.Dialect, rows []table.Row, columns []column) (runs [][]float64, err error) {
	whole := true
	for _, c := range columns {
		values, err := c.values(d, rows)
		if err != nil {
			return nil, err
		}
		if isStepColumn(c, values, len(columns)) {
			for i, step := range values {
				if step != float64(i) {
					return nil, table.At(rows[i].Line, c.index, errs.Input("this is step %v, where step %d belongs: give a row for every step, from the start, which is step 0", step, i))
				}
			}
		} else if !c.isNamed(predictionNames) {
			runs = append(runs, values)
			whole = whole && !slices.ContainsFunc(c.cells, func(cell []byte) bool { return len(bytes.Trim(cell, "0123456789")) > 0 })
		}
	}
	switch {
	case len(runs) == 0:
		return nil, errs.Input("no column holds errors: give one for each run")
	case whole && slices.ContainsFunc(runs, func(run []float64) bool { return slices.Max(run) > 9 }):
		return nil, errs.Input("line %d reads as whole numbers, perhaps split at a decimal comma: write the errors with decimal points", rows[0].Line)
	}
	return runs, nil
}

// isStepColumn knows the steps by their name, or as whole numbers that rise from 0 or 1.
func isStepColumn(c column, values []float64, columns int) bool {
	if c.isNamed(stepNames) {
		return true
	}
	for i, value := range values {
		if value != math.Floor(value) || i > 0 && value <= values[i-1] {
			return false
		}
	}
	return columns > 1 && (values[0] == 0 || values[0] == 1 && len(values) > 1)
}
