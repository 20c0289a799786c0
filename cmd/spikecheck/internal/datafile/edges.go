package datafile

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spikecheck/spikecheck/cmd/spikecheck/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/estimate"
)

// The names that mark an edge list's columns.
const (
	sourceNames     = "source from src node1 nodea u i id1 fromnodeid fromnode sourceid start head"
	targetNames     = "target to dst dest destination node2 nodeb v j id2 tonodeid tonode targetid end tail"
	timeNames       = "time timestamp date year"
	edgeWeightNames = "weight weights w value count strength score"
)

// noBreakSpace comes with names that are pasted from a web page, and looks like any other space.
const noBreakSpace = "\u00a0"

// blockParts is how many pieces of a block are parsed side by side.
const blockParts = 16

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

// weights watches the weights of edges. They may be 0, for no edge, and one other value.
type weights struct {
	ignored bool
	first   float64
	line    int
}

// admit reports whether a weight makes an edge.
func (w *weights) admit(weight float64, line int) (bool, error) {
	switch {
	case !(weight >= 0 && weight <= math.MaxFloat64):
		return false, errs.Input("line %d has the weight %v: give weights of 0 or more, or the whole matrix with --as matrix", line, weight)
	case weight == 0:
		return false, nil
	case w.line == 0:
		w.first, w.line = weight, line
	case math.Abs(weight-w.first) > 1e-12*weight && !w.ignored:
		return false, errs.Input("line %d has the weight %.6g and line %d has %.6g, and the model of a graph has no weights: give --ignore-weights, or the whole matrix with --as matrix",
			line, weight, w.line, w.first)
	}
	return true, nil
}

// join admits the weight that a later part of the file has seen.
func (w *weights) join(later weights) error {
	_, err := w.admit(later.first, later.line)
	return err
}

// edgePart is the edges of one piece of a block. A node is its own number, or the complement of its place in names.
type edgePart struct {
	edges   []estimate.Edge
	names   [][]byte
	hashes  []uint64
	largest int32
	weights weights
}

// edgeReader gathers an edge list. It keeps nodes' numbers as they are until it meets a name.
type edgeReader struct {
	table.Dialect
	edgeColumns
	index   *nameIndex
	named   bool
	lists   [][]estimate.Edge
	listed  int
	largest int32
	weights weights
}

func readEdges(ctx context.Context, t *table.Table, options DataOptions) (*Data, error) {
	r := &edgeReader{Dialect: t.Dialect, edgeColumns: findEdgeColumns(t), index: newNameIndex(), weights: weights{ignored: options.IgnoreWeights}}
	parts := make([]edgePart, blockParts)
	err := t.Blocks(ctx, r.firstLine, func(block table.Block) error {
		pieces := block.Cut(blockParts)
		if err := parallel.For(ctx, blockParts, func(k int) error { return r.parse(&parts[k], pieces[k]) }); err != nil {
			return err
		}
		for k := range parts {
			if err := r.gather(ctx, &parts[k]); err != nil {
				return err
			}
		}
		return estimate.CheckGraphSize(float64(len(r.index.ends)), float64(r.listed))
	})
	if err != nil {
		return nil, err
	}
	if r.listed == 0 {
		return nil, errs.Input("no row holds an edge: give two nodes a row")
	}
	data := new(Data)
	// A table by number is quicker than one by name, unless the numbers are very far apart.
	if !r.named && int(r.largest) > 8*r.listed+1<<20 {
		if err := r.nameAll(ctx); err != nil {
			return nil, err
		}
	}
	if data.IDs.names = r.index.nameList; !r.named {
		data.IDs.numbers = r.closeGaps()
	}
	lists, nodes := r.lists, len(data.IDs.numbers)+len(data.IDs.names.ends)
	named, listed := r.named, r.listed
	if data.Graph, err = estimate.NewGraph(ctx, nodes, lists...); err != nil {
		return nil, err
	}
	if named && nodes > 2 && listed > 1 && isAlone(lists) {
		data.Notes = append(data.Notes, fmt.Sprintf("%.40q and %.40q, in the first row, occur nowhere else and were read as nodes: if they are a header, call them source and target",
			data.IDs.names.at(0), data.IDs.names.at(1)))
	}
	return data, nil
}

// isAlone reports whether nodes 0 and 1 occur in one edge only.
func isAlone(lists [][]estimate.Edge) bool {
	count := 0
	for _, list := range lists {
		for _, e := range list {
			if min(e[0], e[1]) < 2 {
				if count++; count > 1 {
					return false
				}
			}
		}
	}
	return true
}

func (r *edgeReader) parse(part *edgePart, block table.Block) error {
	*part = edgePart{edges: part.edges[:0], names: part.names[:0], hashes: part.hashes[:0], weights: weights{ignored: r.weights.ignored}}
	var cells [][]byte
	plain := r.ends == [2]int{0, 1} && (r.weight == 2 || r.width == 2)
	for number, line := range block.Lines() {
		a, b, rest, quick := r.Pair(line)
		weight := 1.0
		if quick = quick && plain; quick && len(rest) > 0 {
			weight, quick = r.Float(rest)
			quick = quick && r.weight == 2
		}
		if !quick {
			if cells = r.Split(cells[:0], line); len(cells) == 0 {
				continue
			}
			var err error
			if weight, err = r.check(table.Row{Line: number, Cells: cells}); err != nil {
				return err
			}
			a, b = r.node(part, cells[r.ends[0]]), r.node(part, cells[r.ends[1]])
		}
		part.largest = max(part.largest, a, b)
		// Loops keep their nodes in the graph, and are dropped from it later.
		if a != b && weight != part.weights.first || weight == 0 {
			if linked, err := part.weights.admit(weight, number); err != nil {
				return err
			} else if !linked {
				part.edges, a = append(part.edges, estimate.Edge{a, a}), b
			}
		}
		part.edges = append(part.edges, estimate.Edge{a, b})
	}
	return nil
}

// check returns the weight of a row that has both its ends.
func (r *edgeReader) check(row table.Row) (weight float64, err error) {
	for _, end := range r.ends {
		if len(cell(row, end)) == 0 {
			return 0, table.At(row.Line, end, errs.Input("a node is missing: give two on each row"))
		}
		if name := row.Cells[end]; (name[0] == '"' || name[len(name)-1] == '"') && bytes.Count(name, []byte(`"`)) == 1 {
			return 0, table.At(row.Line, end, errs.Input("the name %.40q has a lone quotation mark: keep each name on one line, within a pair of them", name))
		}
	}
	var text []byte
	if r.weight >= 0 && !bytes.Equal(row.Cells[r.ends[0]], row.Cells[r.ends[1]]) {
		text = cell(row, r.weight)
	} else if r.weight >= 0 {
		return 0, nil
	}
	if isAttributes(text) {
		_, after, _ := bytes.Cut(bytes.Join(row.Cells[r.weight:], nil), []byte("'weight':"))
		text, _, _ = bytes.Cut(bytes.TrimRight(after, "}"), []byte(","))
	} else if len(row.Cells) > r.width {
		return 0, errs.Input("line %d has %d cells: give two nodes and at most a weight, and quote names that hold the separator", row.Line, len(row.Cells))
	}
	if len(text) == 0 {
		return 1, nil
	}
	if weight, err = r.Number(text); err != nil {
		return 0, table.At(row.Line, r.weight, fmt.Errorf("as a weight, %w; quote a name that holds the separator", err))
	}
	return weight, nil
}

// node returns a node's own number if it is one, which NumPy may have written as 1.2e+01, and else notes its name.
func (r *edgeReader) node(part *edgePart, name []byte) int32 {
	if value, plain := r.Float(name); plain && value >= 0 && value < 1e8 {
		whole := math.Round(value)
		if digitsOnly := len(bytes.Trim(name, "0123456789")) == 0; math.Abs(value-whole) <= 1e-14*whole && (!digitsOnly || name[0] != '0' || len(name) == 1) {
			return int32(whole)
		}
	}
	if bytes.IndexByte(name, noBreakSpace[0]) >= 0 {
		name = bytes.ReplaceAll(name, []byte(noBreakSpace), []byte(" "))
	}
	part.names, part.hashes = append(part.names, name), append(part.hashes, r.index.hash(name))
	return -int32(len(part.names))
}

func (r *edgeReader) gather(ctx context.Context, part *edgePart) error {
	if len(part.names) > 0 && !r.named {
		if err := r.nameAll(ctx); err != nil {
			return err
		}
	}
	if r.named {
		r.name(part)
	}
	r.lists, r.listed, r.largest = append(r.lists, slices.Clone(part.edges)), r.listed+len(part.edges), max(r.largest, part.largest)
	return r.weights.join(part.weights)
}

// nameAll starts treating numbers as names.
func (r *edgeReader) nameAll(ctx context.Context) error {
	for _, list := range r.lists {
		if r.name(&edgePart{edges: list}); ctx.Err() != nil {
			break
		}
	}
	r.named = true
	return ctx.Err()
}

// name replaces a part's nodes by their places in the index.
func (r *edgeReader) name(part *edgePart) {
	var digits []byte
	for e := range part.edges {
		for side, node := range part.edges[e] {
			if node < 0 {
				part.edges[e][side] = r.index.number(part.names[^node], part.hashes[^node])
			} else {
				digits = strconv.AppendInt(digits[:0], int64(node), 10)
				part.edges[e][side] = r.index.number(digits, r.index.hash(digits))
			}
		}
	}
}

// closeGaps renumbers the nodes from 0, in order, and returns the numbers that they had.
func (r *edgeReader) closeGaps() (numbers []int32) {
	used := make([]bool, r.largest+1)
	for _, list := range r.lists {
		for _, e := range list {
			used[e[0]], used[e[1]] = true, true
		}
	}
	places := make([]int32, len(used))
	for number := range r.largest + 1 {
		if used[number] {
			places[number], numbers = int32(len(numbers)), append(numbers, number)
		}
	}
	if len(numbers) < len(places) {
		for _, list := range r.lists {
			for k, e := range list {
				list[k] = estimate.Edge{places[e[0]], places[e[1]]}
			}
		}
	}
	return numbers
}
