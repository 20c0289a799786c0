package estimate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

// Edge joins two nodes, numbered from 0.
type Edge [2]int32

// Graph is an undirected graph without loops or repeated edges.
type Graph struct {
	starts     []int // node i's neighbours are neighbours[starts[i]:starts[i+1]]
	neighbours []int32
}

// NewGraph returns the graph of the listed edges. Direction, repeats and loops are dropped.
func NewGraph(ctx context.Context, nodes int, lists ...[]Edge) (*Graph, error) {
	listed := 0.0
	for _, list := range lists {
		listed += float64(len(list))
	}
	if err := CheckGraphSize(float64(nodes), listed); err != nil {
		return nil, err
	}
	ends := make([]int, nodes+1)
	for _, list := range lists {
		for _, e := range list {
			if min(e[0], e[1]) < 0 || int(max(e[0], e[1])) >= nodes {
				return nil, errs.Input("an edge joins nodes %d and %d: number them from 0 to %d", e[0], e[1], nodes-1)
			}
			if e[0] != e[1] {
				ends[e[0]]++
				ends[e[1]]++
			}
		}
	}
	for i := range nodes {
		ends[i+1] += ends[i]
	}
	// Filling each node's list from its end leaves the starts behind.
	g := &Graph{starts: ends, neighbours: make([]int32, ends[nodes])}
	err := parallel.For(ctx, 2, func(half int) error {
		for _, list := range lists {
			for _, e := range list {
				for side, node := range e {
					if (int(node) < nodes/2) == (half == 0) && e[0] != e[1] {
						g.starts[node]--
						g.neighbours[g.starts[node]] = e[1-side]
					}
				}
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return g, g.dropRepeats(ctx)
}

// CheckGraphSize returns a LimitError if a graph of this size cannot be estimated here.
func CheckGraphSize(nodes, edges float64) error {
	if nodes > math.MaxInt32 {
		return errs.Limit("the graph has %.0f nodes, and the limit is %d: take a part of it", nodes, math.MaxInt32)
	}
	return memory.Require(100*nodes+32*edges, fmt.Sprintf("a graph of %.0f nodes and %.0f edges", nodes, edges), "take a part of it")
}

func (g *Graph) dropRepeats(ctx context.Context) error {
	distinct := make([]int32, g.Nodes())
	_, err := g.sweep(ctx, 0, func(lo, hi int, _ []float64) {
		for i := lo; i < hi; i++ {
			slices.Sort(g.around(i))
			distinct[i] = int32(len(slices.Compact(g.around(i))))
		}
	})
	kept := 0
	for i, count := range distinct {
		copy(g.neighbours[kept:], g.around(i)[:count])
		g.starts[i], kept = kept, kept+int(count)
	}
	if g.starts[len(distinct)] = kept; kept < len(g.neighbours)*3/4 {
		g.neighbours = slices.Clone(g.neighbours[:kept])
	}
	g.neighbours = g.neighbours[:kept]
	return err
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return len(g.starts) - 1 }

// Edges returns the number of distinct edges.
func (g *Graph) Edges() int { return len(g.neighbours) / 2 }

func (g *Graph) around(i int) []int32 { return g.neighbours[g.starts[i]:g.starts[i+1]] }

func (g *Graph) degree(i int) float64 { return float64(g.starts[i+1] - g.starts[i]) }

// loop returns the probability that the degrees alone give a loop at i. The graph has none, and that says nothing of
// the groups, so each sum over all nodes puts this share back.
func (g *Graph) loop(i int) float64 {
	return min(1, g.degree(i)*g.degree(i)/float64(len(g.neighbours)))
}

// sweep runs task on ranges of nodes with about equally many edges, and adds up the width sums that they fill.
// The ranges depend on the graph alone, so the totals have the same bits on any number of cores.
func (g *Graph) sweep(ctx context.Context, width int, task func(lo, hi int, sums []float64)) ([]float64, error) {
	const leastWork = 1 << 16
	count := 1 + len(g.neighbours)/leastWork
	bound := func(k int) int {
		if k == count {
			return g.Nodes()
		}
		node, _ := slices.BinarySearch(g.starts, k*leastWork)
		return node
	}
	parts, err := parallel.Map(ctx, count, func(k int) ([]float64, error) {
		sums := make([]float64, width)
		task(bound(k), bound(k+1), sums)
		return sums, nil
	})
	totals := make([]float64, width)
	for _, part := range parts {
		for k, sum := range part {
			totals[k] += sum
		}
	}
	return totals, err
}

// density returns the mean over edges of the probability d_i d_j/2m that the degrees alone give them.
func (g *Graph) density(ctx context.Context) (float64, error) {
	ends := float64(len(g.neighbours))
	sums, err := g.sweep(ctx, 1, func(lo, hi int, sums []float64) {
		for i := lo; i < hi; i++ {
			for _, j := range g.around(i) {
				sums[0] += min(ends, g.degree(i)*g.degree(int(j)))
			}
		}
	})
	return sums[0] / ends / ends, err
}

// branching returns the mean number of further edges at the end of an edge.
func (g *Graph) branching() float64 {
	sum := 0.0
	for i := range g.Nodes() {
		sum += g.degree(i) * (g.degree(i) - 1)
	}
	return sum / float64(len(g.neighbours))
}
