package coupled

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/band"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// chain is the fixed-point equation M = m(K·M/Δ) for the overlaps M_i = v − E_i. The blocks outside
// the seed form an open chain whose profile is symmetric, so only the half from the seed to the middle is kept.
//
// At a fold the Jacobian I − D·K, with D = m′/Δ, is singular. So one overlap on the moving front is
// pinned, and ln Δ takes its place as an unknown. What is left of the Jacobian is then similar to a
// positive definite band matrix.
type chain struct {
	channel *replica.Channel
	free    int       // blocks outside the seed
	window  int       // w
	weights []float64 // Λ at distances −w…w

	padded   []float64 // a vector with the seed before it and its mirror image after
	residual []float64 // m(γ) − M
	gain     []float64 // D
	drift    []float64 // m′·γ = −∂m/∂ln Δ

	// The Jacobian, as last factored:
	factor   *band.Matrix
	pin      int
	pinGain  float64
	scale    []float64 // √(D·c), where c is how many blocks an entry stands for
	response []float64 // the solution for the right-hand side drift
	schur    float64
}

// unpinned holds Δ fixed instead of an overlap, which is possible on a stable profile.
const unpinned = -1

// point is a profile with its Δ. Its overlaps are never changed once it is solved.
type point struct {
	overlaps []float64
	delta    float64
}

func newChain(channel *replica.Channel, weights []float64, free int) *chain {
	half, window := (free+1)/2, len(weights)-1
	vector := func() []float64 { return make([]float64, half) }
	c := &chain{
		channel: channel, free: free, window: window, padded: make([]float64, half+2*window), factor: band.New(half, window),
		residual: vector(), gain: vector(), drift: vector(), scale: vector(), response: vector(),
	}
	for distance := -window; distance <= window; distance++ {
		c.weights = append(c.weights, weights[max(distance, -distance)])
	}
	return c
}

// pad prepares x for [chain.average], with the given value on the seed.
func (c *chain) pad(x []float64, seed float64) {
	copy(c.padded[c.window:], x)
	for k := range c.window {
		c.padded[k], c.padded[c.window+len(x)+k] = seed, seed
		if mirror := c.free - 1 - len(x) - k; mirror >= 0 {
			c.padded[c.window+len(x)+k] = x[mirror]
		}
	}
}

func (c *chain) average(i int) float64 { return floats.Dot(c.weights, c.padded[i:i+len(c.weights)]) }

// copies is the number of blocks that entry i stands for: two, but for the middle of an odd chain.
func (c *chain) copies(i int) float64 {
	if 2*i == c.free-1 {
		return 1
	}
	return 2
}

// evaluate fills the residual and its derivatives at p, and returns the largest |residual|/(M + floor).
func (c *chain) evaluate(p point, floor float64) float64 {
	c.pad(p.overlaps, c.channel.Prior.V)
	worst := 0.0
	for i, overlap := range p.overlaps {
		snr := c.average(i) / p.delta
		next, slope := c.channel.Overlap(snr)
		c.residual[i], c.gain[i], c.drift[i] = next-overlap, max(slope/p.delta, 1e-30), slope*snr
		worst = max(worst, math.Abs(c.residual[i])/(math.Abs(overlap)+floor))
	}
	return worst
}

// linearise factors the Jacobian, plus shift·I, at the point last evaluated. It fails if that is unstable in spite of the pin.
func (c *chain) linearise(ctx context.Context, pin int, shift float64) bool {
	for i, gain := range c.gain {
		c.scale[i] = math.Sqrt(gain * c.copies(i))
	}
	if c.pin = pin; pin != unpinned {
		c.scale[pin], c.pinGain = 0, c.gain[pin]
	}
	for i, scale := range c.scale {
		row, first := c.factor.Row(i)
		for k := range row {
			// K_ij/c_j, which is symmetric: the mean of the weights to j and to its mirror image.
			coupling := c.weights[c.window+first+k-i]
			if across := c.free - 1 - first - k - i; across <= c.window {
				coupling += c.weights[c.window+across]
			}
			row[k] = -scale * coupling / 2 * c.scale[first+k]
		}
		row[i-first] += 1 + shift
	}
	if !c.factor.Factor(ctx) {
		return false
	}
	if pin != unpinned {
		copy(c.response, c.drift)
		c.schur = c.drift[pin] + c.solvePinned(c.response)
	}
	return true
}

// solvePinned replaces r by the x with (I − D·K)·x = r off the pin and x = 0 on it, and returns (D·K·x) at the pin.
func (c *chain) solvePinned(r []float64) float64 {
	for i, scale := range c.scale {
		if i != c.pin {
			r[i] *= c.copies(i) / scale
		}
	}
	c.factor.Solve(r)
	for i, scale := range c.scale {
		r[i] *= scale / c.copies(i)
	}
	if c.pin == unpinned {
		return 0
	}
	c.pad(r, 0)
	return c.pinGain * c.average(c.pin)
}

// solve replaces r by the x with (I − D·K)·x + drift·λ = r and x = 0 on the pin, and returns λ = δ ln Δ.
func (c *chain) solve(r []float64) (lambda float64) {
	if c.pin == unpinned {
		return c.solvePinned(r)
	}
	atPin := r[c.pin]
	lambda = (atPin + c.solvePinned(r)) / c.schur
	floats.AddScaled(r, -lambda, c.response)
	return lambda
}

// residualTolerance is relative. The step taken from such a residual leaves Δ more accurate still.
const residualTolerance = 1e-12

// correct moves p, which it owns, onto the branch by Newton's method with the given pin, and returns
// the tangent there: d M/d M_pin and d ln Δ/d M_pin. A Jacobian is reused while it converges fast.
func (c *chain) correct(ctx context.Context, p *point, pin int, floor float64) (tangent []float64, slope float64, ok bool) {
	const maxIterations = 16
	previous := math.Inf(1)
	for iteration := range maxIterations {
		size := c.evaluate(*p, floor)
		converged := size <= residualTolerance
		if !(size < 4*previous) {
			break
		}
		if (iteration == 0 || size > previous/10) && !c.linearise(ctx, pin, 0) {
			break
		}
		p.delta *= math.Exp(c.solve(c.residual))
		floats.Add(p.overlaps, c.residual)
		if previous = size; converged {
			return c.tangent(ctx, pin)
		}
	}
	return nil, 0, false
}

func (c *chain) tangent(ctx context.Context, pin int) (tangent []float64, slope float64, ok bool) {
	if !c.linearise(ctx, pin, 0) {
		return nil, 0, false
	}
	tangent = make([]float64, len(c.gain))
	if pin == unpinned { // along falling Δ
		copy(tangent, c.drift)
		c.solve(tangent)
		return tangent, -1, true
	}
	tangent[pin] = 1
	c.pad(tangent, 0)
	for i := max(0, pin-c.window); i < min(len(tangent), pin+c.window+1); i++ {
		tangent[i] = c.gain[i]*c.average(i) - tangent[i]
	}
	slope = c.solve(tangent)
	tangent[pin] = 1
	return tangent, slope, true
}
