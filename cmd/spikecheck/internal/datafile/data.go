package datafile

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/spikecheck/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/estimate"
	"github.com/spikecheck/spikecheck/theory/model"
)

// Kind is what a data file is taken for.
type Kind string

// The kinds. With Auto the contents decide.
const (
	Auto     Kind = "auto"
	AsMatrix Kind = "matrix"
	AsGraph  Kind = "graph"
)

// DataOptions settle what a file leaves open.
type DataOptions struct {
	Kind          Kind
	IgnoreWeights bool // take every edge of non-zero weight as one plain edge
}

// Data is a symmetric matrix or a graph.
type Data struct {
	Matrix *model.Symmetric
	Graph  *estimate.Graph
	IDs    IDs
	Notes  []string
}

// ReadData reads a matrix or a graph: .npy, Matrix Market, a table of numbers, or a list of edges.
func ReadData(ctx context.Context, path string, options DataOptions) (*Data, error) {
	return read(path, func(s source) (*Data, error) {
		data, err := s.data(ctx, options)
		if err != nil || data.Matrix == nil || options.Kind == AsMatrix {
			return data, err
		}
		return data, data.adjacency(ctx, options)
	})
}

func (s source) data(ctx context.Context, options DataOptions) (*Data, error) {
	if s.isNPY() {
		return s.npyMatrix(ctx)
	}
	t, err := table.Open(s)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(bytes.ToLower(bytes.TrimLeft(t.First, "% ")), []byte("matrixmarket")):
		return s.market(ctx, t, options)
	case options.Kind != AsMatrix && listsEdges(t, options.Kind):
		return readEdges(ctx, t, options)
	}
	return s.textMatrix(ctx, t)
}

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

// adjacency turns a matrix whose entries off the diagonal are 0 and one other value into its graph.
func (d *Data) adjacency(ctx context.Context, options DataOptions) error {
	m, edges := d.Matrix, 0
	var weight float32
	for i := range m.Dim() {
		for j, entry := range m.Upper(i)[1:] {
			if entry == 0 {
				continue
			}
			if edges++; entry < 0 || edges > 1 && entry != weight && !options.IgnoreWeights {
				if options.Kind == AsGraph {
					return errs.Input("row %d, column %d is %.6g, so the edges have weights: give --as matrix to use them, or --ignore-weights if none is negative",
						i+1, i+j+2, m.At(i, i+j+1))
				}
				return nil
			}
			weight = entry
		}
	}
	if options.Kind != AsGraph && (edges == 0 || edges == m.Dim()*(m.Dim()-1)/2) {
		return nil
	}
	if err := estimate.CheckGraphSize(float64(m.Dim()), float64(edges)); err != nil {
		return err
	}
	lists := make([][]estimate.Edge, m.Dim())
	var list []estimate.Edge
	for i := range lists {
		list = list[:0]
		for j, entry := range m.Upper(i)[1:] {
			if entry != 0 {
				list = append(list, estimate.Edge{int32(i), int32(i + j + 1)})
			}
		}
		if lists[i] = slices.Clone(list); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	var err error
	d.Matrix, d.Notes = nil, append(d.Notes, "the matrix was read as the adjacency matrix of a graph")
	d.Graph, err = estimate.NewGraph(ctx, len(lists), lists...)
	return err
}

// Size returns the number of rows or nodes.
func (d *Data) Size() int {
	if d.Graph != nil {
		return d.Graph.Nodes()
	}
	return d.Matrix.Dim()
}

// ReadSignal reads a vector, as .npy or as one row or column of text, and returns its entry for each row or node
// of the data. If an edge list numbers its nodes, it may leave out those that have no edge.
func ReadSignal(ctx context.Context, path string, data *Data) ([]float64, error) {
	return read(path, func(s source) ([]float64, error) {
		n, numbers := data.Size(), data.IDs.numbers
		if data.Graph != nil && len(data.IDs.names.ends) > 0 {
			return nil, errs.Input("a signal's entries go by number, and the graph's nodes have names: number them, or drop the signal")
		}
		columns, err := s.columns(ctx, 10*n+1000)
		if err != nil {
			return nil, err
		}
		if len(columns) > 1 && len(columns[0]) > 1 {
			return nil, errs.Input("the table has %d columns of numbers: give one, the signal", len(columns))
		}
		signal := slices.Concat(columns...)
		if i := slices.IndexFunc(signal, func(x float64) bool { return !(math.Abs(x) <= 1e100) }); i >= 0 {
			return nil, errs.Input("entry %d is %v: give finite numbers below 1e100", i+1, signal[i])
		}
		if len(signal) > n && numbers != nil && int(numbers[n-1]) < len(signal) {
			for i, number := range numbers {
				signal[i] = signal[number]
			}
			signal = signal[:n]
		}
		if len(signal) != n {
			return nil, errs.Input("the signal has %d entries: give %d, one for each row or node", len(signal), n)
		}
		return signal, nil
	})
}

// columns returns the columns of numbers of a table or an array of at most most cells, but for labels.
func (s source) columns(ctx context.Context, most int) (values [][]float64, err error) {
	if s.isNPY() {
		return s.npyColumns(most)
	}
	t, err := table.Open(s)
	if err != nil {
		return nil, err
	}
	above, data := t.Numeric()
	if len(data) > 1 && numbersItsColumns(t.Dialect, data[0]) {
		above, data = append(above, data[0]), data[1:]
	}
	rows, columns, err := readColumns(ctx, t, above, data, most)
	for _, c := range columns {
		if err == nil && !c.isNamed(idNames) {
			values = append(values, nil)
			values[len(values)-1], err = c.values(t.Dialect, rows)
		}
	}
	return values, err
}
