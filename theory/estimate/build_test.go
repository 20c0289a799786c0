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
			edges[k] = (Edge{i, j})
			if i != j {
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
