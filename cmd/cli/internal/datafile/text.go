package datafile

import (
	"iter"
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
	findArrayHeader(t)
	if !slices.ContainsFunc(t.Head, t.HasNumber) {
		return nil, errs.Input("no row holds numbers: give a matrix, a table, or two nodes a row")
	}
	if len(t.Head[0].Cells) <= t.IndexColumns {
		return nil, errs.Input("line %d has a label and no numbers: give every row the same number", t.Head[0].Line)
	}
	data, n := new(Data), len(t.Head[0].Cells)-t.IndexColumns
	switch a := (array{length: n, lines: numberRows(t, &data.IDs)}); {
	case options.Kind == AsTable:
		data.Table, err = a.table()
	case float64(n)*float64(n) > s.mostBytes:
		err = notSquare("too few", n)
	default:
		data.Matrix, err = a.matrix(s.ctx)
	}
	if err != nil {
		return nil, err
	}
	if labels := data.IDs.names; data.Table != nil && labels != nil && table.IsNamed(labels[len(labels)-1], totalNames) {
		return nil, errs.Input("the last row is labelled %.40q, and totals are no sample: delete that row", labels[len(labels)-1])
	}
	if names := t.Header(); len(names) == t.IndexColumns+n {
		data.ColumnIDs.names = names[t.IndexColumns:]
	}
	data.Notes = t.Notes()
	return data, nil
}

// findArrayHeader finds the header and the index of an array.
func findArrayHeader(t *table.Table) {
	t.FindHeader()
	if t.Header() == nil && len(t.Head) > 1 && namesColumnsByNumber(t.Head[0].Cells, t.Head[1:]) {
		t.SetHeader(0)
	}
	t.FindIndex(true)
	if t.IndexColumns == 0 && t.NumbersItsRows() && t.Head[0].Cell(1) != t.Head[1].Cells[0] {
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

// numberRows yields the numbers of each row, and adds its label to ids.
func numberRows(t *table.Table, ids *IDs) iter.Seq2[[]float64, error] {
	first, labels := t.Head[0], t.IndexColumns
	entries := make([]float64, len(first.Cells)-labels)
	parse := func(row table.Row) (err error) {
		if len(row.Cells) != len(first.Cells) {
			return errs.Input("line %d has %d numbers, and line %d has %d: give every row the same number", row.Line, len(row.Cells)-labels, first.Line, len(entries))
		}
		if labels > 0 {
			ids.names = append(ids.names, strings.Clone(row.Cells[labels-1])) // a cell shares the memory of its row
		}
		for j, cell := range row.Cells[labels:] {
			if entries[j], err = t.Number(cell); err != nil {
				return table.At(row.Line, labels+j, err)
			}
		}
		return nil
	}
	return func(yield func([]float64, error) bool) {
		for row, err := range t.Rows() {
			if err == nil {
				err = parse(row)
			}
			if !yield(entries, err) {
				return
			}
		}
	}
}
