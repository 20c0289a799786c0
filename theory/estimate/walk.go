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

// walker is a graph with the constants of its walk.
type walker struct {
	*Graph
	density, excess float64 // see [Graph.crowding]
	bulk            float64 // the radius of the noise
}

func newWalker(ctx context.Context, g *Graph) (*walker, error) {
	const mostDensity = 0.95
	density, excess, err := g.crowding(ctx)
	density = min(density, mostDensity)
	return &walker{g, density, excess, math.Sqrt(g.branching() * (1 - density))}, err
}

// standsOut applies a Tracy–Widom bound to a walk's growth, with 5% for a walk that has not settled.
func (s *walker) standsOut(w *walk) bool {
	return math.Abs(w.value)/s.bulk > 1.05+2/math.Cbrt(float64(s.Nodes())) && !s.dueToHubs(w)
}

// dueToHubs reports whether the degrees alone can make a negative eigenvalue. Hubs cannot share the many edges that
// their degrees ask for, so they seem to prefer the other nodes. If they hold the share h of the edges' ends and lack
// the share e of all edges, then λ = −e/(h(1 − h)), and the eigenvalue is λ times the branching.
func (s *walker) dueToHubs(w *walk) bool {
	const leastShare = 0.05 // h
	return w.value < 0 && -w.value/s.branching() < s.excess/(leastShare*(1-leastShare))
}

// walk iterates the operator plus shift for at most the given steps, with other projected out if it is set.
// Its start is random but fixed, so that a graph has one answer.
func (s *walker) walk(ctx context.Context, shift float64, steps int, other *walk) (*walk, error) {
	seed := random.Seed(0).Named("walk")
	if other != nil {
		seed = seed.Named("second") // without its part along other, the first start may have little left of an equal eigenvalue
	}
	n := s.Nodes()
	w, next, narrow := &walk{in: make([]float64, n), out: make([]float64, n)}, make([]float64, n), make([]float32, n)
	seed.FillNormal(narrow)
	for i, z := range narrow {
		w.in[i] = float64(z) * math.Sqrt(s.degree(i))
	}
	s.project(w, other)
	var logGrowth []float64
	for length := floats.Norm(w.in, 2); len(logGrowth) < steps && !w.settled; {
		if !(length > 1e-9) { // every walk has come to an end
			return &walk{in: w.in, out: w.out}, nil
		}
		kernel.Rescale(narrow, w.in, 1/length)
		_, err := s.sweep(ctx, 0, func(lo, hi int, _ []float64) {
			for i := lo; i < hi; i++ {
				var sum float32
				for _, j := range s.around(i) {
					sum += narrow[j]
				}
				in, out := w.in[i]/length, w.out[i]/length
				next[i], w.out[i] = float64(sum)-out+(s.loop(i)+shift)*in, (s.degree(i)-1)*(1-s.density)*in+shift*out
			}
		})
		if err != nil {
			return nil, err
		}
		w.in, next = next, w.in
		s.project(w, other)
		along := floats.Dot(w.in, next) / length
		length = math.Sqrt(floats.Dot(w.in, w.in))
		logGrowth = append(logGrowth, math.Log(length))
		late := logGrowth[len(logGrowth)/2:]
		w.value = math.Copysign(math.Exp(floats.Sum(late)/float64(len(late))), along) - shift
		// One step of a slow rotation also keeps the direction, so the growth must be steady too.
		const steadyLogGrowth, leastCosineSquared = 0.01, 1 - 1e-3
		steady := len(logGrowth) > 3 && math.Abs(logGrowth[len(logGrowth)-1]-logGrowth[len(logGrowth)-3]) < steadyLogGrowth
		w.settled = steady && along*along > leastCosineSquared*length*length
		if w.settled {
			w.value = along - shift
		}
	}
	return w, nil
}

// project takes the uniform message out of w, and the eigenvector other if it is set.
func (s *walker) project(w, other *walk) {
	uniform := floats.Sum(w.in) / float64(s.ends())
	for i := range w.in {
		w.in[i], w.out[i] = w.in[i]-uniform*s.degree(i), w.out[i]-uniform*s.degree(i)*(1-s.density)
	}
	if other != nil {
		// The left eigenvector is (in, −out/μ) for an eigenvalue μ.
		share := (floats.Dot(other.in, w.in) - floats.Dot(other.in, w.out)/other.value) /
			(floats.Dot(other.in, other.in) - floats.Dot(other.in, other.out)/other.value)
		floats.AddScaled(w.in, -share, other.in)
		floats.AddScaled(w.out, -share, other.out)
	}
}
