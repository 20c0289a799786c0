package estimate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// fewNodes is the most nodes that count as a knot, and not as a group.
func (g *Graph) fewNodes() int {
	n := float64(g.Nodes())
	return int(min(2*math.Sqrt(n), n/6))
}

// knot returns the few nodes whose edges among themselves make a walk grow, or nil if its growth is spread over
// the graph. A clique of k nodes has the eigenvalue k − 2, so a handful can outgrow two groups that span the graph.
func (s *walker) knot(w *walk) []int32 {
	// The knot is the core of the vector's largest entries in which each node has enough neighbours, beyond those that
	// the degrees give it, for this share of the growth.
	const ownShare = 0.6
	if w.value <= 0 || !s.standsOut(w) {
		return nil
	}
	sign := math.Copysign(1, floats.Max(w.in)+floats.Min(w.in))
	nodes := make([]int32, s.Nodes())
	for i := range nodes {
		nodes[i] = int32(i)
	}
	slices.SortFunc(nodes, func(i, j int32) int { return cmp.Compare(sign*w.in[j], sign*w.in[i]) })
	nodes = nodes[:s.fewNodes()]
	for size := 0; size != len(nodes); {
		core, volume := slices.Clone(nodes), 0.0
		for _, i := range core {
			volume += s.degree(int(i)) / float64(s.ends())
		}
		size, nodes = len(nodes), slices.DeleteFunc(nodes, func(i int32) bool {
			return float64(s.neighboursAmong(i, core))-s.degree(int(i))*volume < 1+ownShare*(w.value-1)
		})
	}
	if len(nodes) == 0 {
		return nil
	}
	return nodes
}

// isClique reports whether there are nodes, and each is joined to three quarters of the others.
func (g *Graph) isClique(nodes []int32) bool {
	return len(nodes) > 0 && !slices.ContainsFunc(nodes, func(i int32) bool { return 4*g.neighboursAmong(i, nodes) < 3*(len(nodes)-1) })
}

// neighboursAmong counts the given nodes that are joined to i.
func (g *Graph) neighboursAmong(i int32, nodes []int32) (count int) {
	for _, j := range nodes {
		if _, joined := slices.BinarySearch(g.around(int(i)), j); joined {
			count++
		}
	}
	return count
}

// withoutEdgesAmong returns a copy of the graph in which no two of the given nodes are joined.
func (g *Graph) withoutEdgesAmong(nodes []int32) *Graph {
	member := make([]bool, g.Nodes())
	for _, i := range nodes {
		member[i] = true
	}
	rest := &Graph{starts: slices.Clone(g.starts), neighbours: slices.Clone(g.neighbours)}
	rest.prune(func(i int, j int32) bool { return member[i] && member[j] })
	return rest
}
