package coupled

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/band"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// chain is the fixed-point equation M = m(γ(M)) for the overlaps M_i = v − E_i. The blocks outside
// the seed form an open chain whose profile is symmetric, so only the half from the seed to the middle is kept.
//
// The Jacobian is I − D·K, with D = u·m′ diagonal and K = (∂γ/∂M)/u symmetric. The unit u = g(v)/v makes K the
// paper's Λ. At a fold the Jacobian is singular. So one overlap on the moving front is pinned, and ln Δ takes its place
// as an unknown. What is left of the Jacobian is then similar to a positive definite band matrix.
type chain struct {
	coupling
	channel *replica.Channel
	free    int // blocks outside the seed

	// At the point last evaluated:
	padded   []float64 // a vector with the seed before it and its mirror image after
	snrs     []float64 // γ
	residual []float64 // m(γ) − M
	gain     []float64 // D
	// For each pool, g, and g′ and −∂g/∂ln Δ over u.
	poolSNR, poolSlope, poolDrift []float64

	// The Jacobian, as last factored:
	factor   *band.Matrix
	pin      int
	row      []float64 // scratch for a row of K
	rowSum   []float64 // of K
	pinRow   []float64 // of D·K
	drift    []float64 // −∂m/∂ln Δ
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

func newChain(channel *replica.Channel, k coupling, free int) *chain {
	half := (free + 1) / 2
	blocks := func() []float64 { return make([]float64, half) }
	pools := func() []float64 { return make([]float64, half+len(k.spread)-1) }
	return &chain{
		coupling: k, channel: channel, free: free, padded: make([]float64, half+2*k.window), factor: band.New(half, k.window),
		snrs: blocks(), residual: blocks(), gain: blocks(), rowSum: blocks(), drift: blocks(), scale: blocks(), response: blocks(),
		poolSNR: pools(), poolSlope: pools(), poolDrift: pools(), row: make([]float64, 2*k.window+1), pinRow: make([]float64, 2*k.window+1),
	}
}

// pad lays x out between the seed, which has the given value, and its own mirror image.
func (c *chain) pad(x []float64, seed float64) {
	copy(c.padded[c.window:], x)
	for k := range c.window {
		c.padded[k], c.padded[c.window+len(x)+k] = seed, seed
		if mirror := c.free - 1 - len(x) - k; mirror >= 0 {
			c.padded[c.window+len(x)+k] = x[mirror]
		}
	}
}

// gather sets each sums[i] to a quantity of the pools as block i weighs them.
func (c *chain) gather(sums, ofPools []float64) {
	clear(sums)
	for i := 0; i < len(sums); i += kernel.StridedBlock {
		kernel.SubtractStrided(sums[i:min(i+kernel.StridedBlock, len(sums))], c.spread, ofPools[i:], 1, len(c.spread))
	}
	floats.Scale(-1, sums)
}

// applyRow multiplies row i of a band matrix with the vector last padded.
func (c *chain) applyRow(row []float64, i int) float64 {
	return floats.Dot(row, c.padded[i:i+len(row)])
}

// copies is the number of blocks that entry i stands for: two, but for the middle of an odd chain.
func (c *chain) copies(i int) float64 {
	if 2*i == c.free-1 {
		return 1
	}
	return 2
}

// evaluate fills the residual and its derivatives at p, and returns the largest |residual|/(M + floor).
func (c *chain) evaluate(p point, floor float64) float64 {
	v := c.channel.Prior.V
	unit := c.channel.Gain(v, p.delta).SNR / v
	perUnit := 1 / unit
	c.pad(p.overlaps, v)
	for i := range c.poolSNR {
		g := c.channel.Gain(c.poolMean(c.padded, i), p.delta)
		c.poolSNR[i], c.poolSlope[i], c.poolDrift[i] = g.SNR, g.Slope*perUnit, g.Drift*perUnit
	}
	c.gather(c.snrs, c.poolSNR)
	const leastGain = 1e-30 // the Jacobian is scaled by the gains, so none may be 0
	worst := 0.0
	for i, overlap := range p.overlaps {
		next, slope := c.channel.Overlap(c.snrs[i])
		c.residual[i], c.gain[i] = next-overlap, math.Abs(slope*unit)+leastGain
		if miss, size := math.Abs(next-overlap), math.Abs(overlap)+floor; miss > worst*size || math.IsNaN(miss) {
			worst = miss / size
		}
	}
	return worst
}

// linearise factors the Jacobian, plus shift·I, at the point last evaluated. It fails if that is unstable in spite of the pin.
func (c *chain) linearise(ctx context.Context, pin int, shift float64) bool {
	c.gather(c.drift, c.poolDrift)
	c.gather(c.rowSum, c.poolSlope)
	for i, gain := range c.gain {
		c.scale[i], c.drift[i] = math.Sqrt(gain*c.copies(i)), gain*c.drift[i]
	}
	c.pin = pin
	if pin != unpinned {
		c.scale[pin] = 0
		c.sensitivities(c.pinRow, c.poolSlope[pin:])
		floats.Scale(c.gain[pin], c.pinRow)
	}
	for i := range c.scale {
		c.fillColumn(i, shift)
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

// fillColumn sets column i of the symmetric form of the Jacobian. There K_ij/c_j stands for K_ij: the mean of the
// sensitivities to block j and to its mirror image.
func (c *chain) fillColumn(i int, shift float64) {
	ahead, column := c.row[:c.window+1], c.factor.Column(i)
	c.sensitivitiesAhead(ahead, c.poolSlope[i:])
	own, scales := -c.scale[i]/2, c.scale[i:][:len(column)]
	for d, weight := range ahead[:len(column)] {
		column[d] = own * weight * scales[d]
	}
	mirror := c.free - 1 - 2*i // the distance from block i to its own image
	for d := max(0, mirror-c.window); d < len(column); d++ {
		column[d] += own * ahead[mirror-d] * scales[d]
	}
	column[0] += 1 + shift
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
	return c.applyRow(c.pinRow, c.pin)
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
		previous = size
		if converged {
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
		c.sensitivities(c.row, c.poolSlope[i:])
		tangent[i] = c.gain[i]*c.applyRow(c.row, i) - tangent[i]
	}
	slope = c.solve(tangent)
	tangent[pin] = 1
	return tangent, slope, true
}
