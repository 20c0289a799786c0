package paper

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/roots"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Plain iteration of state evolution, as a route to its limits that shares nothing with the solver.

// limit is where state evolution came to rest, as an overlap v − E.
type limit struct{ overlap, uncertainty float64 }

// atRest judges the step that led to an overlap. Where the map has slope 1 − slack, a step of size d and an
// error e in the map leave the true limit within (d + e)/slack; twice that allows for curvature.
func atRest(overlap, step, slack, negligible float64) (rest limit, reached bool) {
	if overlap < negligible { // a centred prior's limit may be 0, which no relative test would ever find reached
		return limit{overlap, negligible}, true
	}
	noise := replica.Accuracy * overlap
	return limit{overlap, 2 * (step + noise) / slack}, step <= noise && slack > 0
}

// stepOnTable returns m(g(m)) and its slope.
func stepOnTable(c *replica.Curve, overlap, delta float64) (next, slope float64) {
	gain := c.Gain(overlap, delta)
	next, slope = c.Overlap(gain.SNR)
	return next, slope * gain.Slope
}

// iterateToRest runs m ← m(g(m)) on the table.
func iterateToRest(c *replica.Curve, overlap, delta float64) (limit, error) {
	const maxSteps = 2_000_000
	negligible := replica.Accuracy * uninformedOverlap(c, delta)
	for range maxSteps {
		next, slope := stepOnTable(c, overlap, delta)
		if rest, reached := atRest(next, math.Abs(next-overlap), 1-slope, negligible); reached {
			return rest, nil
		}
		overlap = next
	}
	return limit{}, errs.Convergence("state evolution at Δ = %g was still moving after %d steps: take a Δ further from the thresholds", delta, maxSteps)
}

// strideToRest finds the limit of state evolution from E = v without the solver. Near Δ = v² a centred prior would
// take some 1/|Δ/v² − 1| steps, so where the steps are short they are lengthened: to half of Newton's step,
// which cannot pass a fixed point while the map is convex, and to no more than 1/64 of the overlap.
func strideToRest(c *replica.Curve, delta float64) (limit, error) {
	const maxStrides = 100_000
	// A vanishing bias must be small beside the closest approach to a threshold.
	overlap := closestApproach * uninformedOverlap(c, delta)
	negligible := overlap / 2
	for range maxStrides {
		next, slope := stepOnTable(c, overlap, delta)
		step, slack := math.Abs(next-overlap), 1-slope
		if rest, reached := atRest(next, step, slack, negligible); reached {
			return rest, nil
		}
		const mostStride = 1. / 64
		overlap += math.Copysign(max(step, min(mostStride*overlap, step/math.Abs(2*slack))), next-overlap)
	}
	return limit{}, errs.Convergence("state evolution at Δ = %g was still moving after %d strides: take a Δ further from the thresholds", delta, maxStrides)
}

// uninformedOverlap is where state evolution starts from E = v, with a vanishing bias if the prior is centred.
func uninformedOverlap(c *replica.Curve, delta float64) float64 {
	if !c.Centred() {
		return 0
	}
	snr, _ := c.SNRRange()
	if len(c.Turns) > 0 {
		snr = min(snr, c.Turns[0].SNR/100)
	}
	overlap := overlapFor(c, snr, delta)
	if c.OriginDelta() == 0 { // E = v is stable at every Δ, and the bias must lie within its basin
		for next, _ := stepOnTable(c, overlap, delta); next > overlap/2; next, _ = stepOnTable(c, overlap, delta) {
			overlap /= 10
		}
	}
	return overlap
}

// overlapFor inverts the gain: it returns the m in [0, v] whose g(m) is nearest to snr.
func overlapFor(c *replica.Curve, snr, delta float64) float64 {
	excess := func(overlap float64) (value, slope float64) {
		gain := c.Gain(overlap, delta)
		return gain.SNR - snr, gain.Slope
	}
	v := c.Prior.V
	least, _ := excess(0)
	most, _ := excess(v)
	switch {
	case least >= 0:
		return 0
	case most <= 0:
		return v
	}
	guess := v * math.Pow(snr/(snr+most), 1/float64(c.Model.Order()-1)) // exact where g is a power of m
	overlap, err := roots.NewtonFrom(excess, roots.Bracket{A: 0, B: v, FA: least, FB: most}, guess, 4*epsilon)
	if err != nil {
		return math.NaN()
	}
	return overlap
}
