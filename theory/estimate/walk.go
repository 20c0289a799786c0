package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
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

// rightmost returns the walk's largest positive eigenvalue, with other projected out if it is set. Hubs, and graphs
// with two sides, give a negative one that can be larger, and a shift then moves that out of the way.
func (g *Graph) rightmost(ctx context.Context, density float64, steps int, other *walk, seed random.Seed) (*walk, error) {
	w, err := g.walk(ctx, density, 0, steps, other, seed)
	if bulk := math.Sqrt(g.branching() * (1 - density)); err == nil && w.value < -bulk && (w.settled || w.value < -1.02*bulk) {
		return g.walk(ctx, density, -w.value/2, 2*steps, other, seed)
	}
	return w, err
}

// walk iterates the operator plus shift from a random start, for at most the given steps.
func (g *Graph) walk(ctx context.Context, density, shift float64, steps int, other *walk, seed random.Seed) (*walk, error) {
	n := g.Nodes()
	w, next, narrow := &walk{in: make([]float64, n), out: make([]float64, n)}, make([]float64, n), make([]float32, n)
	seed.FillNormal(narrow)
	for i, z := range narrow {
		w.in[i] = float64(z) * math.Sqrt(g.degree(i))
	}
	g.project(w, density, other)
	var logGrowth []float64
	for length := floats.Norm(w.in, 2); len(logGrowth) < steps && !w.settled; {
		if !(length > 1e-9) { // every walk has come to an end
			return &walk{in: w.in, out: w.out}, nil
		}
		kernel.Rescale(narrow, w.in, 1/length)
		_, err := g.sweepEdges(ctx, 0, func(lo, hi int, neighbours []int32, _ []float64) {
			for i := lo; i < hi; i++ {
				var sum float32
				for _, j := range g.around(i, lo, neighbours) {
					sum += narrow[j]
				}
				in, out := w.in[i]/length, w.out[i]/length
				next[i], w.out[i] = float64(sum)-out+(g.loop(i)+shift)*in, (g.degree(i)-1)*(1-density)*in+shift*out
			}
		})
		if err != nil {
			return nil, err
		}
		w.in, next = next, w.in
		g.project(w, density, other)
		along := floats.Dot(w.in, next) / length
		length = math.Sqrt(floats.Dot(w.in, w.in))
		logGrowth = append(logGrowth, math.Log(length))
		late := logGrowth[len(logGrowth)/2:]
		w.value = math.Copysign(math.Exp(floats.Sum(late)/float64(len(late))), along) - shift
		// One step of a slow rotation also keeps the direction, so the growth must be steady too.
		steady := len(logGrowth) > 3 && math.Abs(logGrowth[len(logGrowth)-1]-logGrowth[len(logGrowth)-3]) < 0.01
		if w.settled = steady && along*along > (1-1e-3)*length*length; w.settled {
			w.value = along - shift
		}
	}
	return w, nil
}

// project takes the uniform message out of w, and the eigenvector other if it is set.
func (g *Graph) project(w *walk, density float64, other *walk) {
	uniform := floats.Sum(w.in) / float64(g.ends())
	for i := range w.in {
		w.in[i], w.out[i] = w.in[i]-uniform*g.degree(i), w.out[i]-uniform*g.degree(i)*(1-density)
	}
	if other != nil {
		// The left eigenvector is (in, −out/μ) for an eigenvalue μ.
		share := (floats.Dot(other.in, w.in) - floats.Dot(other.in, w.out)/other.value) /
			(floats.Dot(other.in, other.in) - floats.Dot(other.in, other.out)/other.value)
		floats.AddScaled(w.in, -share, other.in)
		floats.AddScaled(w.out, -share, other.out)
	}
}
