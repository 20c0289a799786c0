package datafile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// textData reads a plain table, as a list of edges or as an array of numbers.
func (s source) textData(options DataOptions) (*Data, error) {
	t, err := s.table()
	if err != nil {
		return nil, err
	}
	if list := findEdgeList(*t); options.Kind != AsMatrix && options.Kind != AsTable && list.isLikely(options.Kind) {
		return list.read(s.ctx, options)
	}
	if findArrayHeader(t); len(t.Head) == 0 {
		return nil, errs.Input("no row holds numbers: give a matrix, a table, or two nodes a row")
	}
	if len(t.Head[0].Cells) <= t.IndexColumns {
		return nil, errs.Input("line %d has a label and no numbers: give every row the same number", t.Head[0].Line)
	}
	data := new(Data)
	if options.Kind == AsTable {
		f := new(tableFiller)
		if err = eachRow(t, data, f.add); err == nil {
			err = f.fill(data)
		}
	} else {
		err = s.textMatrix(t, data)
	}
	if names := t.Header(); names != nil && len(names) == len(t.Head[0].Cells) {
		data.ColumnIDs.names = names[t.IndexColumns:]
	}
	if labels := data.IDs.names; err == nil && data.Table != nil && labels != nil && table.IsNamed(labels[len(labels)-1], totalNames) {
		return nil, errs.Input("the last row is labelled %.40q, and totals are no sample: delete that row", labels[len(labels)-1])
	}
	data.Notes = t.Notes()
	return data, err
}

// findArrayHeader finds the header and the index of an array.
func findArrayHeader(t *table.Table) {
	if t.FindHeader(); t.Header() == nil && len(t.Head) > 1 && namesColumnsByNumber(t.Head[0].Cells, t.Head[1:]) {
		t.SetAside(1)
	}
	if t.FindIndex(true); t.IndexColumns == 0 && t.NumbersItsRows() && t.Head[0].Cell(1) != t.Head[1].Cells[0] {
		t.IndexColumns = 1
	}
}

// namesColumnsByNumber reports a first row 0, 1, 2, … or 1, 2, 3, …, or one of distinct whole numbers above rows of
// decimals or of 0 and 1. It is no header if the first column starts the same way, as in a symmetric matrix.
func namesColumnsByNumber(top []string, below []table.Row) bool {
	const leastColumns = 5 // fewer entries may be whole and distinct by chance
	if len(top) < 2 || top[1] == below[0].Cells[0] && len(below[0].Cells) == len(top) {
		return false
	}
	isLikeTop := func(row table.Row) bool {
		digits := strings.Join(row.Cells, "")
		return table.IsDigits(digits) && (len(digits) > len(row.Cells) || strings.Trim(digits, "01") != "")
	}
	return table.Counts(top, 0) || table.Counts(top, 1) || len(top) >= leastColumns && table.AreLabels(top) && !slices.ContainsFunc(below, isLikeTop)
}

// eachRow hands add the numbers of each row, and keeps its label.
func eachRow(t *table.Table, data *Data, add func([]float64) error) error {
	first, labels := t.Head[0], t.IndexColumns
	entries := make([]float64, len(first.Cells)-labels)
	for row, err := range t.Rows() {
		if err != nil {
			return err
		}
		if len(row.Cells) != len(first.Cells) {
			return errs.Input("line %d has %d numbers, and line %d has %d: give every row the same number", row.Line, len(row.Cells)-labels, first.Line, len(entries))
		}
		if labels > 0 {
			data.IDs.names = append(data.IDs.names, strings.Clone(row.Cells[labels-1])) // a cell shares the memory of its row
		}
		for j := range entries {
			if entries[j], err = t.Number(row.Cells[labels+j]); err != nil {
				return table.At(row.Line, labels+j, err)
			}
		}
		if err := add(entries); err != nil {
			return err
		}
	}
	return nil
}

// textMatrix reads a symmetric matrix. What keeps it from being one is reported only if it turns out to be square.
func (s source) textMatrix(t *table.Table, data *Data) error {
	var (
		n, rows = len(t.Head[0].Cells) - t.IndexColumns, 0
		f       *symmetricFiller
		fault   error
	)
	if float64(n)*float64(n) > s.mostBytes {
		fault = notSquare("too few", n)
	} else {
		f, fault = newSymmetricFiller(s.ctx, n, false)
	}
	err := eachRow(t, data, func(row []float64) error {
		if rows++; rows > n {
			return notSquare(fmt.Sprint("over ", n), n)
		}
		if fault == nil {
			fault = f.add(row)
		}
		return nil
	})
	if err == nil && rows < n {
		err = notSquare(rows, n)
	}
	if err = cmp.Or(err, fault); err != nil {
		return err
	}
	return f.fill(data)
}
