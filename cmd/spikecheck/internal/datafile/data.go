package datafile

import (
	"bytes"
	"context"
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
