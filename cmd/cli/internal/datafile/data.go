package datafile

import (
	"context"
	"errors"
	"os"
	"slices"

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
	AsTable  Kind = "table"
	AsGraph  Kind = "graph"
)

// DataOptions settle what a file leaves open.
type DataOptions struct {
	Kind          Kind
	IgnoreWeights bool // take every edge of non-zero weight as one plain edge
}

func (o DataOptions) isAuto() bool { return o.Kind == Auto || o.Kind == "" }

// wantsTable reports whether numbers of a known shape are samples by features.
func (o DataOptions) wantsTable(square bool) bool { return o.Kind == AsTable || o.isAuto() && !square }

// Data is one of a symmetric matrix, a table of samples by features, and a graph.
type Data struct {
	Matrix *model.Symmetric
	Table  *model.Rectangular
	Graph  *estimate.Graph

	IDs, ColumnIDs IDs
	Notes          []string // what was skipped, merged or guessed
}

// ReadData reads .npy, Matrix Market, GML, GraphML, a table of numbers or a list of edges, packed by gzip or not.
func ReadData(ctx context.Context, path string, options DataOptions) (*Data, error) {
	data, err := read(ctx, path, func(s source) (*Data, error) { return s.data(options) })
	// Only its end shows that a text is not square. Reading it again spares every matrix a copy of both triangles.
	if errors.As(err, new(*notSquareError)) && options.isAuto() {
		if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() {
			data, err = read(ctx, path, func(s source) (*Data, error) { return s.data(DataOptions{Kind: AsTable}) })
		}
	}
	if err == nil && options.isAuto() && data.Table != nil {
		data.Notes = append(data.Notes, "the numbers are not square, and were read as a table of samples by features: for a list of edges give --as graph")
	}
	return data, err
}

func (s source) data(options DataOptions) (data *Data, err error) {
	switch {
	case s.isNPY():
		data, err = s.npyData(options)
	case s.startsLike(marketStart):
		data, err = s.market(options)
	case s.startsLike(gmlStart):
		data, err = s.gml(options)
	case s.startsLike(graphMLStart):
		data, err = s.graphML(options)
	default:
		data, err = s.textData(options)
	}
	switch {
	case err != nil:
		return nil, err
	case data.Graph != nil && (options.Kind == AsMatrix || options.Kind == AsTable):
		return nil, errs.Input("the file holds a graph, and no %s: give --as graph", options.Kind)
	case data.Matrix != nil && options.Kind != AsMatrix:
		return data, data.adjacency(s.ctx, options)
	}
	return data, nil
}

// adjacency turns a matrix whose entries off the diagonal are 0 and one other value into its graph.
func (d *Data) adjacency(ctx context.Context, options DataOptions) error {
	if err := checkUnweighted(d.Matrix, options.IgnoreWeights); err != nil {
		if options.Kind == AsGraph {
			return err
		}
		return nil
	}
	g, err := estimate.GraphOf(ctx, d.Matrix)
	if n := d.Size(); err == nil && (options.Kind == AsGraph || g.Edges() > 0 && g.Edges() < n*(n-1)/2) {
		loops := 0
		for i := range n {
			if d.Matrix.At(i, i) != 0 {
				loops++
			}
		}
		d.Matrix, d.Graph = nil, g
		d.Notes = appendCount(append(d.Notes, "the matrix was read as the adjacency matrix of a graph"), "dropped %s", loops, "loop")
	}
	return err
}

// checkUnweighted names the first entry off the diagonal that is negative or, unless weights are ignored, a second weight.
func checkUnweighted(m *model.Symmetric, ignoreWeights bool) error {
	if m.Offset != 0 {
		return errs.Input("the entries all lie near %.6g, so they are no graph: give --as matrix", m.Offset)
	}
	var weight float32
	for i := range m.Dim() {
		row := m.Upper(i)[1:]
		if weight == 0 && len(row) > 0 {
			weight = max(0, slices.Max(row))
		}
		for j, entry := range row {
			// One product tests for 0 and the weight, with no branch on which it is.
			if entry < 0 || !ignoreWeights && entry*(entry-weight) != 0 {
				return errs.Input("row %d, column %d is %.6g, so the edges have weights: give --as matrix to use them, or --ignore-weights if none is negative",
					i+1, i+j+2, m.At(i, i+j+1))
			}
		}
	}
	return nil
}

// Size returns the number of rows or nodes.
func (d *Data) Size() int {
	switch {
	case d.Graph != nil:
		return d.Graph.Nodes()
	case d.Table != nil:
		rows, _ := d.Table.Dims()
		return rows
	}
	return d.Matrix.Dim()
}
