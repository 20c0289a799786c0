package chance

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/theory/replica"
)

// Noise places Δ among the thresholds of whichever prior it is given, so that it follows a prior that shrinks.
type Noise func(*replica.Curve) float64

// AnyNoise draws Δ inside a phase, up to six decades outside all thresholds, or beside a threshold:
// from a hundredth of it to rounding error away, or exactly on it.
func AnyNoise(s Source) Noise {
	if !OneIn(s, 2) {
		return inPhase(s, Between(s, 0, 1), Pick(s, 0.5, 1, mostDecades))
	}
	which, offset := Between(s, 0, 1), Sign(s)*Decades(s, Pick(s, -2, -6.0), Pick(s, -8, -15.0))
	if OneIn(s, 16) {
		offset = 0
	}
	return func(c *replica.Curve) float64 {
		edges := landmarks(c)
		return edges[int(which*float64(len(edges)))] * (1 + offset)
	}
}

// ClearNoise draws Δ well inside a phase, where finite n blurs the thresholds least.
func ClearNoise(s Source) Noise { return inPhase(s, Between(s, 0.4, 0.6), 0.6) }

// inPhase picks a stretch between landmarks, and goes a share of the way through it in ln Δ. The two outer
// stretches are reach decades long.
func inPhase(s Source, share, reach float64) Noise {
	which := Between(s, 0, 1)
	return func(c *replica.Curve) float64 {
		edges, outer := landmarks(c), math.Pow(10, reach)
		edges = append(append([]float64{edges[0] / outer}, edges...), edges[len(edges)-1]*outer)
		i := int(which * float64(len(edges)-1))
		return edges[i] * math.Pow(edges[i+1]/edges[i], share)
	}
}

// mostDecades is how far outside the landmarks a Δ may lie.
const mostDecades = 6

// landmarks leaves out the thresholds that lie past the limit on Δ, as Δ_AMP of a nearly centred tensor can.
func landmarks(c *replica.Curve) []float64 {
	outOfReach := func(edge float64) bool { return c.CheckDelta(edge/math.Pow10(mostDecades)) != nil }
	if edges := slices.DeleteFunc(c.Edges(), outOfReach); len(edges) > 0 {
		return edges
	}
	return []float64{c.NoiseScale()}
}

// SNR draws γ evenly in its logarithm, over the range in which a prior's channel has its shape and a little beyond.
func SNR(s Source) func(*replica.Curve) float64 {
	share := Between(s, 0, 1)
	return func(c *replica.Curve) float64 {
		low, high := c.SNRRange()
		low, high = 1e3*low, 30*high
		return Rounded(low*math.Pow(high/low, share), 3)
	}
}

// Coupling draws a window w from 1 to 12, and a length L from the least, 2w + 1, to about 40 times that.
func Coupling(s Source) (window, length int) {
	window = 1 + s.IntN(Pick(s, 1, 2, 4, 12))
	return window, int(float64(2*window+1) * Decades(s, 0, 1.6))
}
