package paper

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/theory/replica"
)

// The checks of the thresholds need routes to them that share nothing with the solver but the scalar
// channel and the gain: brute force over a grid of γ, and plain iteration. A grid may include the solver's own
// points. They are only candidates there, which count if the values at them bear them out.

// snrGrid returns perOctave points an octave over the range in which the curve has its shape, and the extra ones.
func snrGrid(c *replica.Curve, perOctave float64, extra ...float64) []float64 {
	low, high := c.SNRRange()
	grid := append([]float64{low, 1e3 * low}, extra...)
	for snr := 3e4 * low; snr < 2*high; snr *= math.Exp2(1 / perOctave) {
		grid = append(grid, snr)
	}
	slices.Sort(grid)
	return slices.Compact(grid)
}

// visibleDepth is the relative rise and fall of Δ(γ) that rounding cannot fake.
const visibleDepth = 4 * replica.Accuracy

// surveyTurns returns the values of Δ(γ) at its local minima and maxima on a fine grid, by rising γ.
func surveyTurns(c *replica.Curve) (minima, maxima []float64) {
	const beside, perOctave = 1e-4, 48
	var candidates []float64
	for _, turn := range c.Turns {
		candidates = append(candidates, turn.SNR*(1-beside), turn.SNR, turn.SNR*(1+beside))
	}
	rising, extreme := false, math.Inf(1)
	if c.Centred() {
		extreme = originDelta(c)
	}
	for _, snr := range snrGrid(c, perOctave, candidates...) {
		overlap, _ := c.Overlap(snr)
		switch delta := c.DeltaFor(overlap, snr); {
		case rising == (delta > extreme):
			extreme = delta
		case math.Abs(delta/extreme-1) <= visibleDepth:
		case rising:
			maxima, rising, extreme = append(maxima, extreme), false, delta
		default:
			minima, rising, extreme = append(minima, extreme), true, delta
		}
	}
	return minima, maxima
}

// originDelta returns Δ(γ) as γ → 0, where the table extrapolates quadratures done at larger γ. It is 0 if Δ(γ) still
// falls with γ there, as a tensor's does.
func originDelta(c *replica.Curve) float64 {
	low, _ := c.SNRRange()
	at := func(snr float64) float64 {
		overlap, _ := c.Overlap(snr)
		return c.DeltaFor(overlap, snr)
	}
	if limit := at(1e-10 * low); limit > at(1e-9*low)/2 {
		return limit
	}
	return 0
}

// surveyThresholds finds Δ_AMP and the spinodal by brute force.
func surveyThresholds(c *replica.Curve) (amp, spinodal float64) {
	minima, maxima := surveyTurns(c)
	if c.Centred() {
		minima = append(minima, originDelta(c))
	}
	spinodal = math.Inf(1)
	if len(maxima) > 0 {
		spinodal = maxima[len(maxima)-1]
	}
	return slices.Min(append(minima, math.Inf(1))), spinodal
}

// onFaintLoop reports whether a threshold belongs to a loop too shallow for a survey to be sure of seeing.
func onFaintLoop(c *replica.Curve, threshold float64) bool {
	for i, branch := range c.Branches[1:] {
		top := branch.Start.Delta
		level := func(delta float64) bool { return math.Abs(delta/top-1) < 4*visibleDepth }
		if level(threshold) && (level(c.Branches[i].End.Delta) || level(branch.End.Delta)) {
			return true
		}
	}
	return false
}
