package estimate

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
)

// listed returns each node's neighbours as a sweep is given them.
func listed(t *testing.T, g *Graph, err error) [][]int32 {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	lists := make([][]int32, g.Nodes())
	if _, err := g.sweepEdges(t.Context(), 0, func(lo, hi int, neighbours []int32, _ []float64) {
		for i := lo; i < hi; i++ {
			lists[i] = slices.Clone(g.around(i, lo, neighbours))
		}
	}); err != nil {
		t.Fatal(err)
	}
	return lists
}

func TestEveryWayToBuildAGraphGivesSortedDistinctNeighbours(t *testing.T) {
	rng := random.Seed(1).Rand()
	for _, c := range []struct{ nodes, edges int }{{1, 3}, {64, 40}, {700, 150_000}, {1024, 60_000}, {300_000, 50_000}} {
		edges, want := make([]Edge, c.edges), make([][]int32, c.nodes)
		for k := range edges {
			i, j := rng.Int32N(int32(c.nodes)), int32(float64(c.nodes)*math.Pow(rng.Float64(), 3)) // low nodes are hubs
			if edges[k] = (Edge{i, j}); i != j {
				want[i], want[j] = append(want[i], j), append(want[j], i)
			}
		}
		for i := range want {
			slices.Sort(want[i])
			want[i] = slices.Compact(want[i])
		}
		check := func(g *Graph, err error) {
			t.Helper()
			if !slices.EqualFunc(listed(t, g, err), want, slices.Equal) {
				t.Errorf("%+v: the neighbours differ", c)
			}
		}
		check(NewGraph(t.Context(), c.nodes, slices.Collect(slices.Chunk(edges, 7000))...))
		var sorted []Edge
		for i, neighbours := range want {
			later, _ := slices.BinarySearch(neighbours, int32(i))
			for _, j := range neighbours[later:] {
				sorted = append(sorted, Edge{int32(i), j})
			}
		}
		if check(NewGraph(t.Context(), c.nodes, sorted)); c.nodes > 2000 {
			continue
		}
		m, _ := model.NewSymmetric(c.nodes)
		for _, e := range edges {
			m.Upper(int(min(e[0], e[1])))[max(e[0]-e[1], e[1]-e[0])] = 2
		}
		check(GraphOf(t.Context(), m))
		check(bitsOf(t.Context(), m))
		knot := []int32{int32(c.nodes) / 2, 0, int32(c.nodes) / 100}
		for _, i := range knot {
			want[i] = slices.DeleteFunc(want[i], func(j int32) bool { return slices.Contains(knot, j) })
		}
		knot = slices.Compact(knot)
		for _, build := range []func(context.Context, *model.Symmetric) (*Graph, error){GraphOf, bitsOf} {
			g, err := build(t.Context(), m)
			check(g.withoutEdgesAmong(knot), err)
		}
	}
}

func TestHubsGetNearlyTheBeliefsOfStoredMessages(t *testing.T) {
	if testing.Short() {
		t.Skip("a million edges are sampled")
	}
	const n, coupling = 1600, 0.03
	rng := random.Seed(2).Rand()
	var edges []Edge
	for i := range int32(n) {
		for j := range i {
			if rng.Float64() < 0.7*(1+coupling*float64(1-(i+j)%2*2)) {
				edges = append(edges, Edge{i, j})
			}
		}
	}
	g, err := NewGraph(t.Context(), n, edges)
	if err != nil {
		t.Fatal(err)
	}
	start := &walk{in: make([]float64, n), value: math.Inf(1)}
	for i := range start.in {
		start.in[i] = 0.5 - float64(i%2)
	}
	hubs := &beliefs{Graph: g, power: 1 / (1 - 0.7), coupling: coupling, volume: 0.5, share: 0.5}
	stored := new(*hubs)
	for _, b := range []*beliefs{hubs, stored} {
		if err := b.believe(t.Context(), start, 1, 0); err != nil || len(b.messages) > 0 {
			t.Fatal(err, len(b.messages))
		}
	}
	stored.held, stored.messages = g.starts, slices.Repeat([][2]float32{{1, 1}}, g.ends())
	for range 6 {
		for _, b := range []*beliefs{hubs, stored} {
			if _, err := b.pass(t.Context(), 0.1); err != nil {
				t.Fatal(err)
			}
		}
	}
	// The reaction that the messages take out is at most βλ²d times the log-odds, and is right to 1/d of that.
	bound, worst := hubs.power*coupling*coupling*slices.Max(stored.logOdds), 0.0
	for i, logOdds := range stored.logOdds {
		worst = max(worst, math.Abs(hubs.logOdds[i]-logOdds))
	}
	if !(worst > 0 && worst < bound) {
		t.Errorf("the log-odds differ by %v, and may by %v", worst, bound)
	}
	t.Log(worst, bound)
}
