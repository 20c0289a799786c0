package datafile

import (
	"bytes"
	"context"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// matrixLayout finds the first row of numbers, and whether each row starts with a label.
func matrixLayout(t *table.Table) (first table.Row, labels int, err error) {
	above, data := t.Numeric()
	if len(data) > 1 {
		top, below := data[0].Cells, data[1].Cells[0]
		// A first row 1, 2, 3 belongs to the matrix if the first column starts the same way.
		counting := len(top) > 1 && (counts(t.Dialect, top, 0) || counts(t.Dialect, top, 1)) && !bytes.Equal(top[1], below)
		if counting || !t.IsNumber(top[0]) && bytes.Equal(cell(data[0], 1), below) && areLabels(top[1:]) {
			above, data = append(above, data[0]), data[1:]
		}
	}
	if len(data) == 0 {
		return first, 0, errs.Input("no row holds numbers: give a symmetric matrix, or two nodes a row")
	}
	header, first := above[len(above)-1], data[0]
	named := !slices.ContainsFunc(data, func(row table.Row) bool { return t.IsNumber(row.Cells[0]) })
	underCorner := len(header.Cells) > 1 && (len(header.Cells[0]) == 0 || len(header.Cells) == len(first.Cells)-1 ||
		bytes.Equal(header.Cells[1], first.Cells[0]) || len(data) > 2 && rowsAreNumbered(t.Dialect, data) && isNamed(header.Cells[0], idNames))
	if named || underCorner && header.Line != t.Comment.Line {
		labels = 1
	}
	return first, labels, nil
}

// areLabels reports whether numbers are whole and distinct, and so no row of entries with a bad first cell.
func areLabels(cells [][]byte) bool {
	seen := map[string]bool{}
	for _, c := range cells {
		if seen[string(c)] || len(bytes.Trim(c, "0123456789")) > 0 {
			return false
		}
		seen[string(c)] = true
	}
	return true
}

func (s source) textMatrix(ctx context.Context, t *table.Table) (*Data, error) {
	first, labels, err := matrixLayout(t)
	if err != nil {
		return nil, err
	}
	n, rows := len(first.Cells)-labels, 0
	// A file too short for n² numbers is only read through, to say what it lacks.
	var f *filler
	if float64(n)*float64(n) <= s.size && n > 0 {
		if f, err = newFiller(ctx, n); err != nil {
			return nil, err
		}
	}
	data := new(Data)
	err = table.Blocks(ctx, t, first.Line, func(r *textRows, block table.Block, turn *pipeline.Turn) error {
		r.lines, r.labels = r.lines[:0], r.labels[:0]
		for number, line := range block.Lines() {
			if label, filled := t.Start(line); filled {
				if r.lines = append(r.lines, table.Line{Number: number, Text: line}); labels > 0 {
					r.labels = append(r.labels, label)
				}
			}
		}
		count := func() int {
			for _, label := range r.labels {
				data.IDs.names.add(label)
			}
			rows += len(r.lines)
			return len(r.lines)
		}
		row := func(k int) (_ []float64, err error) {
			line := r.lines[k]
			if r.entries, err = t.Floats(r.entries[:0], line.Number, line.Text, labels); err == nil && len(r.entries) != n {
				err = errs.Input("line %d has %d numbers, and line %d has %d: give every row the same number", line.Number, len(r.entries), first.Line, n)
			}
			return r.entries, err
		}
		if f != nil {
			return addRows(f, &r.band, turn, count, row)
		}
		return turn.InOrder(func() (err error) {
			for k, end := 0, count(); k < end && err == nil; k++ {
				_, err = row(k)
			}
			return err
		})
	})
	if err == nil && (rows != n || f == nil) {
		err = notSquare(rows, n)
	}
	if err != nil {
		return nil, err
	}
	data.filler = f
	return data, nil
}

// textRows is the rows of a table that one core has in hand.
type textRows struct {
	band
	lines   []table.Line
	labels  [][]byte
	entries []float64
}
