package estimate

import (
	"math"
	"slices"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
)

func TestEveryWayToBuildAGraphGivesSortedDistinctNeighbours(t *testing.T) {
	rng := random.Seed(1).Rand()
	for _, c := range []struct{ nodes, edges int }{{1, 3}, {64, 40}, {700, 150_000}} {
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
			succeed(t, err)
			for i := range want {
				if !slices.Equal(g.around(i), want[i]) {
					t.Fatalf("%+v: the neighbours of %d differ", c, i)
				}
			}
		}
		check(NewGraph(t.Context(), c.nodes, slices.Collect(slices.Chunk(edges, 7000))...))
		m, _ := model.NewSymmetric(c.nodes)
		for _, e := range edges {
			m.Upper(int(min(e[0], e[1])))[max(e[0]-e[1], e[1]-e[0])] = 2
		}
		g, err := GraphOf(t.Context(), m)
		check(g, err)
		knot := []int32{int32(c.nodes) / 2, 0, int32(c.nodes) / 100}
		for _, i := range knot {
			want[i] = slices.DeleteFunc(want[i], func(j int32) bool { return slices.Contains(knot, j) })
		}
		check(g.withoutEdgesAmong(knot), nil)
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
