package datafile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/estimate"
)

// noBreakSpace comes with names that are pasted from a web page, and looks like any other space.
const noBreakSpace = "\u00a0"

// mostNumbers bounds the numbers of nodes. A larger one is a name.
const mostNumbers = 100_000_000

// edgePart is the edges of one block. A node is its own number, or the complement of its place in names.
type edgePart struct {
	edges   []estimate.Edge
	names   [][]byte
	hashes  []uint64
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
	used    numberSet
	weights weights
}

func readEdges(ctx context.Context, t *table.Table, options DataOptions) (*Data, error) {
	r := &edgeReader{Dialect: t.Dialect, edgeColumns: findEdgeColumns(t), index: newNameIndex(), weights: weights{ignored: options.IgnoreWeights}}
	err := table.Blocks(ctx, t, r.firstLine, func(part *edgePart, block table.Block, turn *pipeline.Turn) error {
		if err := r.parse(part, block, options.IgnoreWeights); err != nil {
			return err
		}
		list := slices.Clone(part.edges)
		return turn.InOrder(func() error { return r.gather(ctx, part, list) })
	})
	if err != nil {
		return nil, err
	}
	if r.listed == 0 {
		return nil, errs.Input("no row holds an edge: give two nodes a row")
	}
	data := new(Data)
	if data.IDs.names = r.index.nameList; !r.named {
		if data.IDs.numbers, err = r.used.closeGaps(ctx, r.lists); err != nil {
			return nil, err
		}
	}
	nodes := len(data.IDs.numbers) + len(data.IDs.names.ends)
	if data.Graph, err = estimate.NewGraph(ctx, nodes, r.lists...); err != nil {
		return nil, err
	}
	if r.named && nodes > 2 && r.listed > 1 && isAlone(r.lists) {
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

func (r *edgeReader) parse(part *edgePart, block table.Block, ignoreWeights bool) error {
	*part = edgePart{edges: part.edges[:0], names: part.names[:0], hashes: part.hashes[:0], weights: weights{ignored: ignoreWeights}}
	var (
		cells    [][]byte
		lastRest []byte
	)
	for number, line := range block.Lines() {
		a, b, rest, numbered := r.Pair(line)
		numbered = numbered && r.ends == [2]int{0, 1}
		weight, quick := 1.0, numbered && len(rest) == 0
		if numbered && !quick && r.weight == 2 {
			weight, quick = r.Float(rest)
		}
		if !quick {
			if cells = r.Split(cells[:0], line); len(cells) == 0 {
				continue
			}
			var err error
			if weight, err = r.check(table.Row{Line: number, Cells: cells}); err != nil {
				return err
			}
			if !numbered {
				a, b = r.node(part, cells[r.ends[0]]), r.node(part, cells[r.ends[1]])
			}
		}
		// Loops keep their nodes in the graph, and are dropped from it later.
		if a != b && weight != part.weights.first || weight == 0 {
			if linked, err := part.weights.admit(weight, number); err != nil {
				return err
			} else if !linked {
				part.edges, a = append(part.edges, estimate.Edge{a, a}), b
			}
		}
		// Lines that differ from this edge's only in their nodes are edges too.
		if part.edges = append(part.edges, estimate.Edge{a, b}); numbered && a != b && bytes.Equal(rest, lastRest) {
			part.edges = table.Pairs(part.edges, r.Dialect, &block, rest, 0, mostNumbers)
		}
		lastRest = rest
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
	if value, plain := r.Float(name); plain && value >= 0 && value < mostNumbers {
		whole := math.Round(value)
		if math.Abs(value-whole) <= 1e-14*whole && !isCode(name) {
			return int32(whole)
		}
	}
	if bytes.IndexByte(name, noBreakSpace[0]) >= 0 {
		name = bytes.ReplaceAll(name, []byte(noBreakSpace), []byte(" "))
	}
	part.names, part.hashes = append(part.names, name), append(part.hashes, r.index.hash(name))
	return -int32(len(part.names))
}

// isCode reports a number that is spelt as no program writes a node's: 007, or 1e5 with no sign after the e.
func isCode(number []byte) bool {
	if e := max(bytes.IndexByte(number, 'e'), bytes.IndexByte(number, 'E')); e >= 0 {
		return number[e+1] != '+' && number[e+1] != '-'
	}
	return len(number) > 1 && number[0] == '0' && !bytes.ContainsAny(number, ".,")
}

// gather keeps list, which is a copy of the part's edges.
func (r *edgeReader) gather(ctx context.Context, part *edgePart, list []estimate.Edge) error {
	if len(part.names) > 0 && !r.named { // from now on numbers are names too
		for _, earlier := range r.lists {
			if r.name(earlier, nil); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		r.named = true
	}
	if r.named {
		r.name(list, part)
	} else {
		r.used.add(list)
	}
	r.lists, r.listed = append(r.lists, list), r.listed+len(list)
	return cmp.Or(r.weights.join(part.weights), estimate.CheckGraphSize(float64(len(r.index.ends)), float64(r.listed)))
}

// name replaces the nodes of a list by their places in the index.
func (r *edgeReader) name(list []estimate.Edge, part *edgePart) {
	var digits []byte
	for e := range list {
		for side, node := range list[e] {
			if node < 0 {
				list[e][side] = r.index.number(part.names[^node], part.hashes[^node])
			} else {
				digits = strconv.AppendInt(digits[:0], int64(node), 10)
				list[e][side] = r.index.number(digits, r.index.hash(digits))
			}
		}
	}
}
