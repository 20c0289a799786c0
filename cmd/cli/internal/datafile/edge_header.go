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
	if list, found := findNamedEnds(t); found {
		return list
	}
	for len(t.Head) > 1 && isAboveEdges(&t) {
		t.SetAside(1)
	}
	if t.Width > 2 {
		t.FindIndex(false)
	}
	// Row numbers under a name of their own are told from a path's nodes by the third column, which is no weight.
	if t.IndexColumns == 0 && t.NumbersItsRows() && !table.IsNamed(t.Header()[min(2, t.Width-1)], edgeWeightNames) &&
		slices.ContainsFunc(t.Head, func(row table.Row) bool { return row.Cell(2) != t.Head[0].Cell(2) }) {
		t.IndexColumns = 1
	}
	first := t.IndexColumns
	return edgeList{Table: &t, ends: [2]int{first, first + 1}, weight: first + 2, width: max(first+3, t.Width)}
}

// findNamedEnds looks for a header that names both ends. Such names may also be nodes, if they come again.
func findNamedEnds(t table.Table) (list edgeList, found bool) {
	const mostTitles, mostColumns = 10, 50
	for k, row := range t.Head[:min(len(t.Head), mostTitles)] {
		find := func(names string) int {
			return slices.IndexFunc(row.Cells[:min(len(row.Cells), mostColumns)], func(name string) bool { return table.IsNamed(name, names) })
		}
		source, target, below := find(sourceNames), find(targetNames), t.Head[k+1:]
		if min(source, target) < 0 || slices.ContainsFunc(row.Cells, t.IsNumber) || comesAgain(below, row.Cells[source], row.Cells[target]) {
			continue
		}
		shift := 0
		if t.LacksCorner(row, below) {
			shift = 1
		}
		t.Width = len(row.Cells) + shift
		t.SetAside(k + 1)
		t.FindIndex(false)
		list = edgeList{Table: &t, ends: [2]int{source + shift, target + shift}, weight: -1, named: true, width: t.Width}
		for c, name := range slices.Backward(t.Header()) {
			// Any other column of numbers may be a weight, and must not be dropped unasked.
			if !slices.Contains(list.ends[:], c) && name != "" && !table.IsNamed(name, notWeightNames) && len(below) > 0 && t.IsNumber(below[len(below)-1].Cell(c)) {
				list.weight = c
			}
		}
		if c := find(edgeWeightNames); c >= 0 {
			list.weight = c + shift
		}
		return list, true
	}
	return list, false
}

// isAboveEdges reports whether the first row is a title or a header. A row that has a number for a node, or a name
// that comes again, is an edge, and any fault in it is reported.
func isAboveEdges(t *table.Table) bool {
	row, below := t.Head[0], t.Head[1:]
	switch {
	case t.StartsByCounting(): // pandas' header, or an edge from 0 to 1, perhaps of weight 2
		isThirdAlone := t.Width > 2 && !slices.ContainsFunc(below, func(r table.Row) bool { return r.Cell(2) == "2" })
		return isThirdAlone || !slices.ContainsFunc(below, func(r table.Row) bool { return t.IsNumber(r.Cell(0)) })
	case row.Cells[0] == "":
		return len(row.Cells) > 2
	case t.LacksCorner(row, below) && t.Width > 2 && !t.IsNumber(row.Cells[0]):
		return true
	case t.IsNumber(row.Cells[0]) || len(row.Cells) > 1 && comesAgain(below, row.Cells[:2]...):
		return false
	case len(row.Cells) != t.Width:
		return t.Header() == nil
	case row.Cells[0] == "V1" && row.Cell(1) == "V2", row.Cells[0] == "X1" && row.Cell(1) == "X2": // R's own names
		return true
	}
	for c, cell := range row.Cells {
		if !t.IsNumber(cell) && t.HoldsNumbers(c) && (c > 0 || !t.IsNumber(row.Cell(1))) {
			return true
		}
	}
	return false
}

func comesAgain(rows []table.Row, names ...string) bool {
	return slices.ContainsFunc(rows, func(row table.Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell string) bool { return slices.Contains(names, cell) })
	})
}

// isLikely tells a list of edges from an array: it names its ends, or it is narrow, and holds names or whole numbers
// where the ends belong. A fourth column is allowed after equal weights, as in a list of times.
func (l edgeList) isLikely(kind Kind) bool {
	if len(l.Head) == 0 {
		return l.named
	}
	late, width := l.Late(), l.Width-l.ends[0]
	inHead := func(test func(table.Row) bool) bool { return slices.ContainsFunc(l.Head, test) }
	isFractional := func(cell string) bool {
		value, err := l.Number(cell)
		return err == nil && math.Abs(value-math.Round(value)) > 0
	}
	// Among names, 2.5 is a name too.
	measures := func(end int) bool {
		return l.HoldsNumbers(end) && inHead(func(row table.Row) bool { return isFractional(row.Cell(end)) })
	}
	fractionalEnds := measures(l.ends[0]) || measures(l.ends[1])
	switch {
	case late[0].Attributes != "":
		return true
	case l.named:
		return kind == AsGraph || !fractionalEnds
	case len(l.Head) == width && l.HoldsNumbers(l.ends[0]) && l.HoldsNumbers(l.ends[1]): // a small square
		return kind == AsGraph && width <= 3
	case width > 4:
		return kind == AsGraph && width < mostEdgeColumns && len(l.Head) > width+2
	case kind == AsGraph:
		return true
	case width == 4 && inHead(func(row table.Row) bool { return row.Cell(l.weight) != late[0].Cell(l.weight) }):
		return false
	}
	return width > 1 && !fractionalEnds
}

// mostEdgeColumns is the width from which a table without a header is no list of edges.
const mostEdgeColumns = 20
