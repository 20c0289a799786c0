package datafile

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
)

// The names that mark an edge list's columns.
const (
	sourceNames     = "source from src node1 nodea u i id1 fromnodeid fromnode sourceid start head"
	targetNames     = "target to dst dest destination node2 nodeb v j id2 tonodeid tonode targetid end tail"
	edgeWeightNames = "weight weights w value count strength score"
	notWeightNames  = "id index key name label row unnamed0 time timestamp date year"
)

// edgeList is a table taken for a list of edges.
type edgeList struct {
	*table.Table
	ends   [2]int
	weight int  // −1 if there is none
	named  bool // the header names both ends
	width  int  // the most cells that a row may have
}

// findEdgeList takes the columns from their names, or else in the order index, node, node, weight. It works on a
// copy of the table, which may yet turn out to be an array.
func findEdgeList(t table.Table) edgeList {
	const mostTitles = 10
	for k, row := range t.Head[:min(len(t.Head), mostTitles)] {
		source, target := findName(row.Cells, sourceNames), findName(row.Cells, targetNames)
		// Such names may also be nodes, which come again.
		if min(source, target) >= 0 && !t.HasNumber(row) && !table.ComesAgain(t.Head[k+1:], row.Cells[source], row.Cells[target]) {
			t.SetHeader(k)
			return namedEdgeList(&t)
		}
	}
	t.FindHeader()
	if t.Header() == nil && len(t.Head) > 1 && startsWithDefaultNames(&t) {
		t.SetHeader(0)
	}
	if header := t.Header(); t.Width > 2 || header != nil && header[0] == "" {
		t.FindIndex(false)
	}
	// A path's nodes count up as row numbers do, but then the third column is a weight: it is named so, or does not vary.
	varies := slices.ContainsFunc(t.Head, func(row table.Row) bool { return row.Cell(2) != t.Head[0].Cell(2) })
	if t.IndexColumns == 0 && t.NumbersItsRows() && varies && findName(t.Header(), edgeWeightNames) != 2 {
		t.IndexColumns = 1
	}
	first := t.IndexColumns
	return edgeList{Table: &t, ends: [2]int{first, first + 1}, weight: first + 2, width: max(first+3, t.Width)}
}

func namedEdgeList(t *table.Table) edgeList {
	header := t.Header()
	ends := [2]int{findName(header, sourceNames), findName(header, targetNames)}
	if min(ends[0], ends[1]) > 0 {
		t.FindIndex(false)
	}
	list := edgeList{Table: t, ends: ends, weight: findName(header, edgeWeightNames), named: true, width: t.Width}
	// Any other column of numbers may be a weight, and must not be dropped unasked.
	for c := t.IndexColumns; c < len(header) && list.weight < 0 && len(t.Head) > 0; c++ {
		if !slices.Contains(ends[:], c) && header[c] != "" && !table.IsNamed(header[c], notWeightNames) && t.IsNumber(t.Head[len(t.Head)-1].Cell(c)) {
			list.weight = c
		}
	}
	return list
}

// findName returns the first of the cells that is one of the space-separated names, or −1.
func findName(cells []string, names string) int {
	const mostColumns = 50 // a wider table is an array
	return slices.IndexFunc(cells[:min(len(cells), mostColumns)], func(cell string) bool { return table.IsNamed(cell, names) })
}

// startsWithDefaultNames reports a first row of the names that R or pandas give to columns without any.
func startsWithDefaultNames(t *table.Table) bool {
	first, below := t.Head[0], t.Head[1:]
	if !t.StartsByCounting() {
		return slices.Contains([]string{"V1,V2", "X1,X2"}, first.Cell(0)+","+first.Cell(1)) && !table.ComesAgain(below, first.Cells...)
	}
	// It may be an edge from 0 to 1, perhaps of weight 2, unless the other rows have no such nodes or no such weight.
	return !slices.ContainsFunc(below, func(row table.Row) bool { return t.IsNumber(row.Cell(0)) && row.Cell(2) == first.Cell(2) })
}

// mostEdgeColumns are two nodes, a weight and a time.
const mostEdgeColumns = 4

// isLikely tells a list of edges from an array: it names its ends, or it is narrow, and holds names or whole numbers
// where the ends belong.
func (l edgeList) isLikely(kind Kind) bool {
	width := l.Width - l.ends[0]
	switch {
	case len(l.Head) == 0:
		return l.named
	case l.Late()[0].Attributes != "":
		return true
	case l.named:
	case len(l.Head) == width && l.HoldsNumbers(l.ends[0]) && l.HoldsNumbers(l.ends[1]): // a small square
		return kind == AsGraph && width <= 3
	case width > mostEdgeColumns:
		return kind == AsGraph && len(l.Head) > width+2 // an adjacency matrix has one more row at most
	}
	return kind == AsGraph || l.Width > l.ends[1] && !l.holdsMeasures(l.ends[0]) && !l.holdsMeasures(l.ends[1])
}

// holdsMeasures reports a column of numbers that are not all whole. Among names, 2.5 is a name too.
func (l edgeList) holdsMeasures(column int) bool {
	return l.HoldsNumbers(column) && slices.ContainsFunc(l.Head, func(row table.Row) bool {
		value, err := l.Number(row.Cell(column))
		return err == nil && math.Abs(value-math.Round(value)) > 0
	})
}
