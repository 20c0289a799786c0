package datafile

import (
	"bytes"
	"context"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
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

	filler *filler // of the matrix, while it is read
}

// ReadData reads a matrix or a graph: .npy, Matrix Market, a table of numbers, or a list of edges.
func ReadData(ctx context.Context, path string, options DataOptions) (*Data, error) {
	return read(ctx, path, func(s source) (*Data, error) {
		data, err := s.data(ctx, options)
		if err != nil || data.filler == nil {
			return data, err
		}
		if data.Matrix, err = data.filler.finish(); err != nil || options.Kind == AsMatrix {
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

// adjacency turns a matrix whose entries off the diagonal are 0 and one other value into its graph.
func (d *Data) adjacency(ctx context.Context, options DataOptions) error {
	if err := checkUnweighted(ctx, d.Matrix, options.IgnoreWeights); err != nil {
		if options.Kind == AsGraph {
			return err
		}
		return ctx.Err()
	}
	g, err := estimate.GraphOf(ctx, d.Matrix)
	if n := d.Size(); err == nil && (options.Kind == AsGraph || g.Edges() > 0 && g.Edges() < n*(n-1)/2) {
		d.Matrix, d.filler, d.Graph, d.Notes = nil, nil, g, append(d.Notes, "the matrix was read as the adjacency matrix of a graph")
	}
	return err
}

// checkUnweighted names the first entry off the diagonal that is negative or, unless weights are ignored, a second weight.
func checkUnweighted(ctx context.Context, m *model.Symmetric, ignoreWeights bool) error {
	var weight float32
	for i := 0; i < m.Dim() && weight == 0; i++ {
		if j := slices.IndexFunc(m.Upper(i)[1:], func(entry float32) bool { return entry != 0 }); j >= 0 {
			weight = m.Upper(i)[1+j]
		}
	}
	return parallel.For(ctx, m.Dim(), func(i int) error {
		for j, entry := range m.Upper(i)[1:] {
			// One product tests for 0 and the weight, with no branch on which it is.
			if entry < 0 || !ignoreWeights && entry*(entry-weight) != 0 {
				return errs.Input("row %d, column %d is %.6g, so the edges have weights: give --as matrix to use them, or --ignore-weights if none is negative",
					i+1, i+j+2, m.At(i, i+j+1))
			}
		}
		return nil
	})
}

// Size returns the number of rows or nodes.
func (d *Data) Size() int {
	if d.Graph != nil {
		return d.Graph.Nodes()
	}
	return d.Matrix.Dim()
}
