package datafile

import (
	"bytes"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
)

// The names that mark an edge list's columns.
const (
	sourceNames     = "source from src node1 nodea u i id1 fromnodeid fromnode sourceid start head"
	targetNames     = "target to dst dest destination node2 nodeb v j id2 tonodeid tonode targetid end tail"
	timeNames       = "time timestamp date year"
	edgeWeightNames = "weight weights w value count strength score"
)

// listsEdges tells a list of edges from a matrix: it names its ends, or it is narrow, and holds names or
// whole numbers where the ends belong.
func listsEdges(t *table.Table, kind Kind) bool {
	if _, named := namedEdgeColumns(t); named {
		return true
	}
	rows := t.Head[len(t.Head)/2:]
	width, last := table.Width(rows), rows[len(rows)-1]
	if isAttributes(cell(last, 2)) {
		return true
	}
	_, numeric := t.Numeric()
	if square := len(numeric) == width && !slices.ContainsFunc(last.Cells, func(c []byte) bool { return !t.IsNumber(c) }); square {
		return kind == AsGraph && width <= 3
	}
	if width > 3 {
		return kind == AsGraph && len(t.Head) > width+2
	}
	return kind == AsGraph || !slices.ContainsFunc(rows, func(row table.Row) bool {
		return slices.ContainsFunc(row.Cells[:min(2, len(row.Cells))], func(c []byte) bool {
			value, err := t.Number(c)
			return err == nil && math.Abs(value-math.Round(value)) > 0
		})
	})
}

// edgeColumns says where an edge list keeps what.
type edgeColumns struct {
	ends      [2]int
	weight    int // −1 if there is none
	width     int // the most cells that a row may have
	firstLine int
}

// namedEdgeColumns looks for a header that names both ends. Such names may also be nodes, if they come again.
func namedEdgeColumns(t *table.Table) (columns edgeColumns, named bool) {
	for k, row := range t.Head[:min(len(t.Head), 10)] {
		find := func(names string) int {
			return slices.IndexFunc(row.Cells[:min(len(row.Cells), 20)], func(name []byte) bool { return isNamed(name, names) })
		}
		columns = edgeColumns{[2]int{find(sourceNames), find(targetNames)}, find(edgeWeightNames), len(row.Cells), row.Line + 1}
		if min(columns.ends[0], columns.ends[1]) < 0 || slices.ContainsFunc(row.Cells, t.IsNumber) || comesAgain(t.Head[k+1:], row.Cells[columns.ends[0]], row.Cells[columns.ends[1]]) {
			continue
		}
		// Any other column of numbers may be a weight, and must not be dropped unasked.
		for c := 0; c < len(row.Cells) && columns.weight < 0; c++ {
			if !slices.Contains(columns.ends[:], c) && len(row.Cells[c]) > 0 && !isNamed(row.Cells[c], idNames+" "+timeNames) && t.IsNumber(cell(t.Head[len(t.Head)-1], c)) {
				columns.weight = c
			}
		}
		return columns, true
	}
	return columns, false
}

func comesAgain(rows []table.Row, names ...[]byte) bool {
	return slices.ContainsFunc(rows, func(row table.Row) bool {
		return slices.ContainsFunc(row.Cells, func(c []byte) bool {
			return slices.ContainsFunc(names, func(name []byte) bool { return bytes.Equal(c, name) })
		})
	})
}

// findEdgeColumns takes the columns from their names, or else in the order node, node, weight. Leading rows are
// titles if they have another width, or text where the later rows all have numbers.
func findEdgeColumns(t *table.Table) edgeColumns {
	late := t.Head[len(t.Head)/2:]
	width := table.Width(late)
	columns, named := namedEdgeColumns(t)
	if !named {
		if columns = (edgeColumns{[2]int{0, 1}, 2, max(3, width), 1}); isAttributes(cell(late[0], 2)) {
			return columns
		}
	}
	for k, row := range t.Head[:len(t.Head)/2] {
		if row.Line < columns.firstLine {
			continue
		}
		textAboveNumbers := false
		for c := range min(width, len(row.Cells)) {
			numeric := !slices.ContainsFunc(late, func(r table.Row) bool { return !t.IsNumber(cell(r, c)) })
			textAboveNumbers = textAboveNumbers || numeric && !t.IsNumber(row.Cells[c])
		}
		// A row that has a number for a node, or a name that comes again, is an edge, and any fault in it is reported.
		ends := [][]byte{cell(row, columns.ends[0]), cell(row, columns.ends[1])}
		if t.IsNumber(ends[0]) || comesAgain(t.Head[k+1:], ends...) && len(ends[1]) > 0 || len(row.Cells) == width && !textAboveNumbers {
			break
		}
		columns.firstLine = row.Line + 1
	}
	return columns
}

// isAttributes reports the start of the dictionary that NetworkX writes after each edge.
func isAttributes(cell []byte) bool { return bytes.HasPrefix(cell, []byte("{")) }
