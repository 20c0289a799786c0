package datafile

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// words returns the lower-case words and numbers of a column's name.
func words(name []byte) []string {
	return strings.FieldsFunc(strings.ToLower(string(name)), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// isNamed reports whether a column's name is one of the space-separated names, whatever its case and punctuation.
func isNamed(name []byte, names string) bool {
	return slices.Contains(strings.Fields(names), strings.Join(words(name), ""))
}

// counts reports whether the cells are first, first + 1, and so on.
func counts(d table.Dialect, cells [][]byte, first int) bool {
	for i, cell := range cells {
		if value, err := d.Number(cell); err != nil || value != float64(first+i) {
			return false
		}
	}
	return len(cells) > 0
}

// numbersItsColumns reports a header that counts the columns after a corner, as in ",0,1,2" or "step,1,2,3".
func numbersItsColumns(d table.Dialect, row table.Row) bool {
	return !d.IsNumber(row.Cells[0]) && (counts(d, row.Cells[1:], 0) || counts(d, row.Cells[1:], 1))
}

// cell returns a row's cell, which is empty past the row's end.
func cell(row table.Row, column int) []byte {
	if column < len(row.Cells) {
		return row.Cells[column]
	}
	return nil
}

// column is one column of a small table.
type column struct {
	index int
	names [][]byte // what stands above it, from the top
	cells [][]byte
}

func (c column) isNamed(names string) bool {
	return slices.ContainsFunc(c.names, func(name []byte) bool { return isNamed(name, names) })
}

// values returns the column's numbers.
func (c column) values(d table.Dialect, rows []table.Row) (values []float64, err error) {
	values = make([]float64, len(rows))
	for i, row := range rows {
		if values[i], err = d.Number(c.cells[i]); err != nil {
			return nil, table.At(row.Line, c.index, err)
		}
	}
	return values, nil
}

// readColumns reads a table of at most most cells from its first row of data on, without a last row of totals.
func readColumns(ctx context.Context, t *table.Table, above, data []table.Row, most int) ([]table.Row, []column, error) {
	if len(data) == 0 {
		return nil, nil, errs.Input("no row holds numbers: give a table of them, with or without a header")
	}
	rows, err := t.Rows(ctx, data[0].Line, most)
	if err != nil {
		return nil, nil, err
	}
	if last := len(rows) - 1; last > 0 && isNamed(rows[last].Cells[0], "total sum grandtotal") {
		rows = rows[:last]
	}
	columns, err := numericColumns(t.Dialect, above, rows)
	return rows, columns, err
}

// numericColumns returns the columns that hold numbers: notes and labels are left out.
func numericColumns(d table.Dialect, above, rows []table.Row) (columns []column, err error) {
	width := 0
	for _, row := range rows {
		width = max(width, len(row.Cells))
	}
	usual := table.Width(rows)
	if width > 2*usual+8 {
		wide := rows[slices.IndexFunc(rows, func(row table.Row) bool { return len(row.Cells) == width })]
		return nil, errs.Input("line %d has %d cells and most rows have %d: give every row the same columns", wide.Line, width, usual)
	}
	numbered := width > 1 && rowsAreNumbered(d, rows)
	for index := range width {
		c := column{index: index}
		for _, row := range above {
			if numbered && len(row.Cells) == width-1 && row.Line == rows[0].Line-1 && width > 2 && usual == width {
				row.Cells = append([][]byte{nil}, row.Cells...) // R writes no name above its row numbers
			}
			if len(row.Cells) >= min(width, 2) {
				c.names = append(c.names, cell(row, index))
			}
		}
		for _, row := range rows {
			c.cells = append(c.cells, cell(row, index))
		}
		isIndex := index == 0 && numbered && len(c.names) > 0 && len(bytes.Join(c.names, nil)) == 0
		if !isIndex && slices.ContainsFunc(c.cells, d.IsNumber) {
			columns = append(columns, c)
		}
	}
	return columns, nil
}

// rowsAreNumbered reports whether the first cells count the rows, from 0 or from 1.
func rowsAreNumbered(d table.Dialect, rows []table.Row) bool {
	firsts := make([][]byte, len(rows))
	for i, row := range rows {
		firsts[i] = row.Cells[0]
	}
	return counts(d, firsts, 0) || counts(d, firsts, 1)
}
