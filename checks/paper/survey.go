package paper

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// The checks of the thresholds need routes to them that share nothing with the solver but the scalar
// channel: brute force over a grid of γ, and plain iteration. A grid may include the solver's own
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

// surveyTurns returns the values of Δ(γ) = m(γ)/γ at its local minima and maxima on a fine grid, by rising γ.
func surveyTurns(c *replica.Curve) (minima, maxima []float64) {
	var candidates []float64
	for _, turn := range c.Turns {
		candidates = append(candidates, turn.SNR*(1-1e-4), turn.SNR, turn.SNR*(1+1e-4))
	}
	rising, extreme := false, math.Inf(1)
	if c.Prior.Centred {
		extreme = originDelta(c)
	}
	for _, snr := range snrGrid(c, 48, candidates...) {
		overlap, _ := c.Overlap(snr)
		switch delta := overlap / snr; {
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

// originDelta returns Δ(γ) as γ → 0, where the table extrapolates quadratures done at larger γ.
func originDelta(c *replica.Curve) float64 {
	low, _ := c.SNRRange()
	overlap, _ := c.Overlap(1e-10 * low)
	return overlap / (1e-10 * low)
}

// surveyThresholds finds Δ_AMP and the spinodal by brute force.
func surveyThresholds(c *replica.Curve) (amp, spinodal float64) {
	minima, maxima := surveyTurns(c)
	if c.Prior.Centred {
		minima = append(minima, originDelta(c))
	}
	if spinodal = math.Inf(1); len(maxima) > 0 {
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

// limit is where state evolution came to rest, as an overlap v − E.
type limit struct{ overlap, uncertainty float64 }

// atRest judges the step that led to an overlap. Where the map has slope 1 − contraction, a step of size d and an
// error e in the map leave the true limit within (d + e)/contraction; twice that allows for curvature.
func atRest(overlap, step, contraction, negligible float64) (rest limit, reached bool) {
	if overlap < negligible { // a centred prior's limit may be 0, which no relative test would ever find reached
		return limit{overlap, negligible}, true
	}
	noise := replica.Accuracy * overlap
	return limit{overlap, 2 * (step + noise) / contraction}, step <= noise && contraction > 0
}

// iterateToRest runs m ← m(m/Δ) on the table.
func iterateToRest(c *replica.Curve, overlap, delta float64) (limit, error) {
	const maxSteps = 2_000_000
	negligible := replica.Accuracy * uninformedOverlap(c, delta)
	for range maxSteps {
		next, slope := c.Overlap(overlap / delta)
		if rest, reached := atRest(next, math.Abs(next-overlap), 1-slope/delta, negligible); reached {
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
		next, slope := c.Overlap(overlap / delta)
		step, contraction := math.Abs(next-overlap), 1-slope/delta
		if rest, reached := atRest(next, step, contraction, negligible); reached {
			return rest, nil
		}
		overlap += math.Copysign(max(step, min(overlap/64, step/math.Abs(2*contraction))), next-overlap)
	}
	return limit{}, errs.Convergence("state evolution at Δ = %g was still moving after %d strides: take a Δ further from the thresholds", delta, maxStrides)
}

// uninformedOverlap is where state evolution starts from E = v, with a vanishing bias if the prior is centred.
func uninformedOverlap(c *replica.Curve, delta float64) float64 {
	if !c.Prior.Centred {
		return 0
	}
	snr, _ := c.SNRRange()
	if len(c.Turns) > 0 {
		snr = min(snr, c.Turns[0].SNR/100)
	}
	return snr * delta
}

// potentialProfile is i_RS on a grid that covers 0 ≤ E ≤ v. The information is computed once for every Δ.
type potentialProfile struct {
	v                float64
	snr, information []float64
}

func newPotentialProfile(c *replica.Curve, candidates ...float64) potentialProfile {
	profile := potentialProfile{v: c.Prior.V, snr: snrGrid(c, 1.5, append(candidates, 0)...)}
	for _, snr := range profile.snr {
		profile.information = append(profile.information, c.Information(snr))
	}
	return profile
}

// least returns the least E²/(4Δ) + I(γ) over the grid's points with low ≤ γ ≤ high.
func (p potentialProfile) least(delta, low, high float64) float64 {
	least := math.Inf(1)
	for i, snr := range p.snr {
		if e := p.v - snr*delta; low <= snr && snr <= high {
			least = min(least, e/delta*e/4+p.information[i])
		}
	}
	return least
}

// stationarySNRs returns the γ of the solver's stationary points at each Δ.
func stationarySNRs(c *replica.Curve, deltas ...float64) ([]float64, error) {
	var snrs []float64
	for _, delta := range deltas {
		solution, err := c.Solve(delta)
		if err != nil {
			return nil, err
		}
		for _, point := range solution.Stationary {
			snrs = append(snrs, point.SNR)
		}
	}
	return snrs, nil
}
