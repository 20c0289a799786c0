package estimate

import (
	"context"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/parallel"
)

// Edge joins two nodes, numbered from 0.
type Edge [2]int32

// Graph is an undirected graph without loops or repeated edges.
type Graph struct {
	starts     []int // node i's neighbours are neighbours[starts[i]:starts[i+1]]
	neighbours []int32
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return len(g.starts) - 1 }

// Edges returns the number of distinct edges.
func (g *Graph) Edges() int { return g.ends() / 2 }

// ends returns the sum of the degrees.
func (g *Graph) ends() int { return g.starts[g.Nodes()] }

func (g *Graph) degree(i int) float64 { return float64(g.starts[i+1] - g.starts[i]) }

// loop returns the probability that the degrees alone give a loop at i. The graph has none, and that says nothing of
// the groups, so each sum over all nodes puts this share back.
func (g *Graph) loop(i int) float64 {
	return min(1, g.degree(i)*g.degree(i)/float64(g.ends()))
}

// sweep runs task on ranges of nodes with about equally many edges, and adds up the width sums that they fill.
// The ranges depend on the graph alone, so the totals have the same bits on any number of cores.
func (g *Graph) sweep(ctx context.Context, width int, task func(lo, hi int, sums []float64)) ([]float64, error) {
	const leastWork = 1 << 16
	count := 1 + g.ends()/leastWork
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

// around returns node i's neighbours, in rising order.
func (g *Graph) around(i int) []int32 { return g.neighbours[g.starts[i]:g.starts[i+1]] }

// crowding describes the number of edges d_i d_j/2m that the degrees alone give a pair of nodes. The density is its
// mean over edges, up to 1 each. The excess is the share of all edges that pairs and loops should have beyond 1.
func (g *Graph) crowding(ctx context.Context) (density, excess float64, err error) {
	ends := float64(g.ends())
	sums, err := g.sweep(ctx, 2, func(lo, hi int, sums []float64) {
		for i := lo; i < hi; i++ {
			sums[1] += max(0, g.degree(i)*g.degree(i)-ends)
			for _, j := range g.around(i) {
				product := g.degree(i) * g.degree(int(j))
				sums[0], sums[1] = sums[0]+min(ends, product), sums[1]+max(0, product-ends)
			}
		}
	})
	return sums[0] / ends / ends, sums[1] / ends / ends, err
}

// branching returns the mean number of further edges at the end of an edge.
func (g *Graph) branching() float64 {
	sum := 0.0
	for i := range g.Nodes() {
		sum += g.degree(i) * (g.degree(i) - 1)
	}
	return sum / float64(g.ends())
}

// branches reports whether an edge leads on to more than one other, without which no walk grows.
func (g *Graph) branches() bool { return g.Edges() > 0 && g.branching() > 1 }
