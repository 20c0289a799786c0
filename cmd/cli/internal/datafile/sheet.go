package datafile

import (
	"context"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
)

// Sheet is a small table of numbers, read whole.
type Sheet struct {
	Columns []Column // at least one, all of one length above 0
	Labels  []string // the index column, or nil
	Lines   []int    // where each row stands in the file
	Notes   []string // what was skipped, or taken for a header or an index
}

// Column is a column of numbers.
type Column struct {
	Name   string // empty without a header
	Values []float64
}

// IsNamed reports whether the column has one of the space-separated names, whatever its case and punctuation.
func (c Column) IsNamed(names string) bool { return isNamed([]byte(c.Name), names) }

// ReadSheet reads a text table or a .npy array of at most mostCells cells.
func ReadSheet(ctx context.Context, path string, mostCells int) (*Sheet, error) {
	return read(ctx, path, func(s source) (*Sheet, error) {
		sheet := new(Sheet)
		if s.isNPY() {
			columns, err := s.npyColumns(mostCells)
			if err != nil {
				return nil, err
			}
			for _, values := range columns {
				sheet.Columns = append(sheet.Columns, Column{Values: values})
			}
			for i := range columns[0] {
				sheet.Lines = append(sheet.Lines, i+1)
			}
			return sheet, nil
		}
		t, err := table.Open(s)
		if err != nil {
			return nil, err
		}
		above, data := t.Numeric()
		if len(data) > 1 && (numbersItsColumns(t.Dialect, data[0]) || counts(t.Dialect, data[0].Cells, 0) && !rowsAreNumbered(t.Dialect, data)) {
			above, data = append(above, data[0]), data[1:]
		}
		rows, columns, err := readColumns(ctx, t, above, data, mostCells)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			sheet.Lines = append(sheet.Lines, row.Line)
		}
		for _, c := range columns {
			values, err := c.values(t.Dialect, rows)
			if err != nil {
				return nil, err
			}
			names := slices.Insert(c.names, 0, nil)
			sheet.Columns = append(sheet.Columns, Column{string(names[len(names)-1]), values})
		}
		return sheet, nil
	})
}
