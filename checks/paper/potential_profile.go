package paper

import (
	"math"

	"github.com/spikecheck/spikecheck/theory/replica"
)

// potentialProfile is i_RS on a grid that covers 0 ≤ E ≤ v. The information is computed once for every Δ.
type potentialProfile struct {
	curve            *replica.Curve
	snr, information []float64
}

func newPotentialProfile(c *replica.Curve, candidates ...float64) potentialProfile {
	profile := potentialProfile{curve: c, snr: snrGrid(c, 1.5, append(candidates, 0)...)}
	for _, snr := range profile.snr {
		profile.information = append(profile.information, c.Information(snr))
	}
	return profile
}

// least returns the least potential over the grid's points with low ≤ γ ≤ high. The gain maps [0, v] onto an interval of γ.
// A point beyond that interval stands for its end, where the information is lower or higher, and so counts only if rounding
// could have put it there.
func (p potentialProfile) least(delta, low, high float64) float64 {
	c, least := p.curve, math.Inf(1)
	low, high = max(low, c.Gain(0, delta).SNR*(1-replica.ThresholdAccuracy)), min(high, c.Gain(c.Prior.V, delta).SNR*(1+replica.ThresholdAccuracy))
	for i, snr := range p.snr {
		if low <= snr && snr <= high {
			least = min(least, c.Interaction(c.Prior.V-p.overlapAt(snr, delta), delta)+p.information[i])
		}
	}
	return least
}

// overlapAt returns an m whose gain is snr. Where the gain has levelled off a wide range of m fits, within rounding, and
// a search could end anywhere in it. So the channel's own overlap at snr is tried first.
func (p potentialProfile) overlapAt(snr, delta float64) float64 {
	if overlap, _ := p.curve.Overlap(snr); math.Abs(p.curve.Gain(overlap, delta).SNR-snr) <= replica.Accuracy*snr {
		return overlap
	}
	return overlapFor(p.curve, snr, delta)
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
