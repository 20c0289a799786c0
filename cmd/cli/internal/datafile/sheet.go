package datafile

import (
	"context"
	"fmt"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// totalNames label a row of totals.
const totalNames = "total sum grandtotal"

// Sheet is a small table of numbers, read whole.
type Sheet struct {
	Columns []Column // at least one, all of one length above 0
	Labels  []string // the index column, or nil
	Lines   []int    // where each row stands in the file
	Notes   []string // what was skipped, or taken for a header or an index

	texts [][]string // the columns without numbers
}

// Column is a column of numbers.
type Column struct {
	Name   string // empty without a header
	Values []float64

	place int      // in the file, from 0
	names []string // all that stands above it
	cells []string
}

// IsNamed reports whether the column has one of the space-separated names, whatever its case and punctuation.
func (c Column) IsNamed(names string) bool {
	return table.IsNamed(c.Name, names) || slices.ContainsFunc(c.names, func(name string) bool { return table.IsNamed(name, names) })
}

// ReadSheet reads a text table or a .npy array of at most mostCells cells. A first row 0, 1, 2, … is a header, as
// pandas writes it, unless the first column goes on counting.
func ReadSheet(ctx context.Context, path string, mostCells int) (*Sheet, error) {
	return read(ctx, path, func(s source) (*Sheet, error) {
		return s.sheet(mostCells, func(t *table.Table) bool { return t.Width == 1 || t.Head[1].Cells[0] != "1" })
	})
}

// sheet asks isHeader about a first row 0, 1, 2, ….
func (s source) sheet(mostCells int, isHeader func(*table.Table) bool) (*Sheet, error) {
	if s.isNPY() {
		return s.npySheet(mostCells)
	}
	t, err := s.table()
	if err != nil {
		return nil, err
	}
	t.FindHeader()
	if t.StartsByCounting() && isHeader(t) {
		t.SetHeader(0)
	}
	sheet, err := readCells(t, mostCells)
	if err != nil {
		return nil, err
	}
	for k := range sheet.Columns {
		c := &sheet.Columns[k]
		c.Values = make([]float64, len(c.cells))
		for i, cell := range c.cells {
			if c.Values[i], err = t.Number(cell); err != nil {
				return nil, table.At(sheet.Lines[i], c.place, err)
			}
		}
	}
	return sheet, nil
}

// readCells returns the columns that hold numbers, as yet without their Values.
func readCells(t *table.Table, mostCells int) (*Sheet, error) {
	t.FindIndex(true)
	rows, width, err := readRows(t, mostCells)
	if err != nil {
		return nil, err
	}
	sheet := &Sheet{Notes: t.Notes()}
	if last := len(rows) - 1; last > 0 && table.IsNamed(rows[last].Cells[0], totalNames) {
		rows, sheet.Notes = rows[:last], append(sheet.Notes, fmt.Sprintf("skipped the totals in line %d", rows[last].Line))
	}
	for _, row := range rows {
		sheet.Lines = append(sheet.Lines, row.Line)
	}
	for place := range width {
		c := Column{place: place, names: t.Names(place)}
		if len(c.names) > 0 {
			c.Name = c.names[len(c.names)-1]
		}
		for _, row := range rows {
			c.cells = append(c.cells, row.Cell(place))
		}
		switch {
		case place < t.IndexColumns:
			sheet.Labels = c.cells
		case sheet.Labels == nil && c.IsNamed(table.IndexNames):
			sheet.Labels, sheet.Notes = c.cells, append(sheet.Notes, fmt.Sprintf("column %d was taken for an index of the rows", place+1))
		case slices.ContainsFunc(c.cells, t.IsNumber):
			sheet.Columns = append(sheet.Columns, c)
		default:
			sheet.texts = append(sheet.texts, c.cells)
		}
	}
	if len(sheet.Columns) == 0 {
		return nil, errs.Input("no row holds numbers: give a table of them, with or without a header")
	}
	sheet.Notes = appendCount(sheet.Notes, "skipped %s without numbers", len(sheet.texts), "column")
	return sheet, nil
}

// readRows returns the rows, and the width of the widest.
func readRows(t *table.Table, mostCells int) (rows []table.Row, width int, err error) {
	for row, err := range t.Rows() {
		if err != nil {
			return nil, 0, err
		}
		row.Cells = slices.Clone(row.Cells)
		rows, width = append(rows, row), max(width, len(row.Cells))
		if len(rows) > mostCells/width {
			return nil, 0, errs.Limit("the table passes its limit of %d cells at line %d: give a smaller one", mostCells, row.Line)
		}
	}
	return rows, width, nil
}
