package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/random"
)

// walk is a power iteration of the graph's non-backtracking operator, with the uniform message taken out. It is
// belief propagation near the uninformed state, and its spectrum has a bulk of radius √(branching · (1 − density))
// however uneven the degrees are (Krzakala and others, 2013). Two sums a node carry it, in place of the messages.
type walk struct {
	in, out []float64 // of the messages into and out of each node
	value   float64   // the eigenvalue: its size is the growth a step
	settled bool      // the iteration has found an eigenvector
}

// walkFrom iterates from a random start, for at most the given steps. If other is set, it is projected out.
func (g *Graph) walkFrom(ctx context.Context, density float64, steps int, other *walk, seed random.Seed) (*walk, error) {
	n, ends := g.Nodes(), float64(len(g.neighbours))
	w, next, narrow := &walk{in: make([]float64, n), out: make([]float64, n)}, make([]float64, n), make([]float32, n)
	seed.FillNormal(narrow)
	for i, z := range narrow {
		w.in[i] = float64(z) * math.Sqrt(g.degree(i))
	}
	var logGrowth []float64
	for len(logGrowth) < steps && !w.settled {
		if other != nil {
			// The left eigenvector is (in, −out/μ) for an eigenvalue μ.
			share := (floats.Dot(other.in, w.in) - floats.Dot(other.in, w.out)/other.value) /
				(floats.Dot(other.in, other.in) - floats.Dot(other.in, other.out)/other.value)
			floats.AddScaled(w.in, -share, other.in)
			floats.AddScaled(w.out, -share, other.out)
		}
		uniform, length := floats.Sum(w.in)/ends, math.Sqrt(floats.Dot(w.in, w.in))
		if !(length > 1e-9) { // every walk has come to an end
			return &walk{in: w.in, out: w.out}, nil
		}
		for i := range n {
			w.in[i], w.out[i] = (w.in[i]-uniform*g.degree(i))/length, (w.out[i]-uniform*g.degree(i)*(1-density))/length
			narrow[i] = float32(w.in[i])
		}
		sums, err := g.sweep(ctx, 4, func(lo, hi int, sums []float64) {
			for i := lo; i < hi; i++ {
				var sum float32
				for _, j := range g.around(i) {
					sum += narrow[j]
				}
				next[i], w.out[i] = float64(sum)-w.out[i], (g.degree(i)-1)*(1-density)*w.in[i]
				sums[0], sums[1], sums[2], sums[3] = sums[0]+w.in[i]*w.in[i], sums[1]+w.in[i]*next[i], sums[2]+next[i]*next[i], sums[3]+next[i]
			}
		})
		if err != nil {
			return nil, err
		}
		w.in, next = next, w.in
		logGrowth = append(logGrowth, math.Log(sums[2]/sums[0])/2)
		late := logGrowth[len(logGrowth)/2:]
		w.value = math.Copysign(math.Exp(floats.Sum(late)/float64(len(late))), sums[1])
		if w.settled = sums[1]*sums[1] > (1-1e-3)*sums[0]*sums[2]; w.settled {
			w.value = sums[1] / sums[0]
		}
	}
	return w, nil
}
