package judge

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/amp"
)

// unknown stands for the correct codes that have no name. Each of its runs is a code from drawUnknown.
var unknown = code{cause: "unknown", detail: "any start and damping"}

const (
	heaviestDamping = 0.95
	// The size of most unknown starts is log-uniform between these multiples of √v.
	smallestStart, largestStart = 1e-3, 3
)

// drawUnknown returns a correct code with a random start, damping and way to record.
func (j *Judge) drawUnknown(rng *rand.Rand) code {
	oneIn := func(n int) bool { return rng.IntN(n) == 0 }
	c := code{damping: &damping{}, flipped: j.signMatters() && oneIn(4)}
	if !oneIn(4) {
		fields := oneIn(2)
		c.damping = &damping{share: heaviestDamping * rng.Float64(),
			fields: fields, fromZero: oneIn(2), estimate: !fields || oneIn(4), variance: oneIn(3), reaction: oneIn(3)}
	}
	size := math.Sqrt(j.Prior.V) * smallestStart * math.Pow(largestStart/smallestStart, rng.Float64())
	if oneIn(3) { // U(0,1), N(0,1) and their like, whatever the prior's size
		size = 1.5 * rng.Float64()
	}
	switch {
	case j.hasOutlier() && j.Prior.Centred && oneIn(3):
		c.start = []starter{withoutMemory, bareEigenvector(size), bareEigenvector(math.Sqrt(j.Prior.V))}[rng.IntN(3)]
	case j.Metric == Moments: // the start is the trace's own
	case oneIn(5): // part of the signal, and about the noise that brings the error back to Var S
		aligned := rng.Float64() * rng.Float64()
		c.start = noisy((1-aligned)*j.Prior.Mean, aligned, 2*rng.Float64()*math.Sqrt(aligned*(2-aligned)*j.Prior.Variance))
	case oneIn(2):
		mean := size*rng.Float64() + j.Prior.Mean*float64(rng.IntN(2))
		c.start = noisy(mean, 0, size*rng.Float64())
	}
	if j.Metric != Moments && oneIn(6) {
		c.shift = 1
	}
	return c
}

// noisy starts from mean + aligned·s + deviation·N(0,1).
func noisy(mean, aligned, deviation float64) starter {
	return func(_ context.Context, run *amp.Run) error {
		rng := run.Seed.Rand()
		for i, s := range run.Signal {
			run.Estimate[i] = mean + aligned*s + deviation*rng.NormFloat64()
		}
		return nil
	}
}

// withoutMemory is the spectral start with no Onsager term in the step that follows it.
func withoutMemory(ctx context.Context, run *amp.Run) error {
	err := starts[Spectral](ctx, run)
	run.Onsager = 0
	return err
}

// bareEigenvector starts from the top eigenvector itself, with entries of the given size.
func bareEigenvector(size float64) starter {
	return func(ctx context.Context, run *amp.Run) error {
		err := withoutMemory(ctx, run)
		floats.ScaleTo(run.Estimate, size*math.Sqrt(float64(len(run.Field)))/floats.Norm(run.Field, 2), run.Field)
		return err
	}
}
