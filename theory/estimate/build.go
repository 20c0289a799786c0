package estimate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/theory/model"
)

// CheckGraphSize returns a LimitError if a graph of this size cannot be estimated here.
func CheckGraphSize(nodes, edges float64) error {
	if nodes > math.MaxInt32 {
		return errs.Limit("the graph has %.0f nodes, and the limit is %d: take a part of it", nodes, math.MaxInt32)
	}
	return memory.Require(100*nodes+32*edges, fmt.Sprintf("a graph of %.0f nodes and %.0f edges", nodes, edges), "take a part of it")
}

// NewGraph returns the graph of the listed edges. Direction, repeats and loops are dropped.
func NewGraph(ctx context.Context, nodes int, lists ...[]Edge) (*Graph, error) {
	listed := 0.0
	for _, list := range lists {
		listed += float64(len(list))
	}
	if err := cmp.Or(errs.AtLeast("the number of nodes", nodes, 0), CheckGraphSize(float64(nodes), listed)); err != nil {
		return nil, err
	}
	// A counting sort: starts[i] is first where node i's neighbours end, and moves back as they are put in place.
	g := &Graph{starts: make([]int, nodes+1), neighbours: make([]int32, 2*int(listed))}
	for _, list := range lists {
		for _, e := range list {
			if max(uint(e[0]), uint(e[1])) >= uint(nodes) {
				return nil, errs.Input("an edge joins nodes %d and %d: number them from 0 to %d", e[0], e[1], nodes-1)
			}
			g.starts[e[0]]++
			g.starts[e[1]]++
		}
	}
	for i := range nodes {
		g.starts[i+1] += g.starts[i]
	}
	for _, list := range lists {
		for _, e := range list {
			for end, node := range e {
				g.starts[node]--
				g.neighbours[g.starts[node]] = e[1-end]
			}
		}
	}
	g.prune(func(i int, j int32) bool { return i == int(j) })
	return g, ctx.Err()
}

// GraphOf returns the graph with an edge for each entry of m off the diagonal that is not 0.
func GraphOf(ctx context.Context, m *model.Symmetric) (*Graph, error) {
	n := m.Dim()
	eachEnd := func(visit func(node, neighbour int)) {
		for i := 0; i < n && ctx.Err() == nil; i++ {
			for k, entry := range m.Upper(i) {
				if k > 0 && entry != 0 {
					visit(i, i+k)
					visit(i+k, i)
				}
			}
		}
	}
	g := &Graph{starts: make([]int, n+1)}
	eachEnd(func(node, _ int) { g.starts[node+1]++ })
	for i := range n {
		g.starts[i+1] += g.starts[i]
	}
	if err := CheckGraphSize(float64(n), float64(g.Edges())); err != nil {
		return nil, err
	}
	g.neighbours = make([]int32, g.ends())
	next := slices.Clone(g.starts)
	eachEnd(func(node, neighbour int) {
		g.neighbours[next[node]] = int32(neighbour)
		next[node]++
	})
	return g, ctx.Err()
}

// prune sorts each node's neighbours, and removes repeats and those that are unwanted.
func (g *Graph) prune(unwanted func(i int, j int32) bool) {
	kept := g.neighbours[:0]
	for i := range g.Nodes() {
		slices.Sort(g.around(i))
		own := slices.Compact(g.around(i))
		g.starts[i] = len(kept)
		kept = append(kept, slices.DeleteFunc(own, func(j int32) bool { return unwanted(i, j) })...)
	}
	g.starts[g.Nodes()], g.neighbours = len(kept), kept
}
