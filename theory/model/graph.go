package model

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/random"
)

// Graph is a draw from the channel [Edges] that is listed node by node, in time proportional to its edges,
// and never stored. It is safe for concurrent use.
type Graph struct {
	signal    []float64
	channel   Edges
	low, high float64
	seed      random.Seed
}

// NewGraph returns a graph on the signal, which it keeps and does not change.
func NewGraph(signal []float64, channel Edges, seed random.Seed) (*Graph, error) {
	if err := Admits(channel, signal); err != nil {
		return nil, err
	}
	return &Graph{signal, channel, slices.Min(signal), slices.Max(signal), seed}, nil
}

// AppendLater appends the neighbours j > i of node i, in order. It skips ahead by geometric gaps at the
// node's highest probability of an edge, and keeps each candidate with the ratio of its own to that.
func (g *Graph) AppendLater(dst []int, i int) []int {
	slope := g.channel.Mu * g.signal[i] / math.Sqrt(float64(len(g.signal)))
	most := min(1, g.channel.P+max(slope*g.low, slope*g.high))
	rng, rate := g.seed.At(i).Rand(), -math.Log1p(-most)
	for j := i; ; {
		gap := rng.ExpFloat64() / rate
		if !(gap < float64(len(g.signal)-1-j)) {
			return dst
		}
		j += 1 + int(gap)
		if most*rng.Float64() < g.channel.P+slope*g.signal[j] {
			dst = append(dst, j)
		}
	}
}
