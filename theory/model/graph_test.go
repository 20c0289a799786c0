package model_test

import (
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/theory/model"
)

func TestAListedGraphJoinsEachPairOfGroupsAtTheChannelsRate(t *testing.T) {
	const n = 2000
	values, signal := []float64{-0.5, 2}, make([]float64, n)
	for i := range signal {
		signal[i] = values[i%2]
	}
	channel := model.Edges{P: 0.05, Mu: 1}
	graph, err := model.NewGraph(signal, channel, 1)
	if err != nil {
		t.Fatal(err)
	}
	var edges [3]float64 // by the number of ends in the upper group
	for i := range n {
		last := i
		for _, j := range graph.AppendLater(nil, i) {
			if j <= last || j >= n {
				t.Fatalf("node %d lists %d after %d", i, j, last)
			}
			edges[i%2+j%2]++
			last = j
		}
	}
	for k, pairs := range []float64{n / 2 * (n/2 - 1) / 2, n * n / 4, n / 2 * (n/2 - 1) / 2} {
		p := channel.P + channel.Mu*values[k/2]*values[(k+1)/2]/math.Sqrt(n)
		if z := (edges[k] - pairs*p) / math.Sqrt(pairs*p*(1-p)); math.Abs(z) > 4 {
			t.Errorf("pairs of kind %d have %v edges, %.1f standard errors from %v", k, edges[k], z, pairs*p)
		}
	}
}
