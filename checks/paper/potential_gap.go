package paper

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// gapVersion says up to which threshold the gap is positive.
type gapVersion = func(replica.Thresholds) float64

func potentialGap() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "potential-gap", Source: "Section 4",
			Title:     "The potential gap closes at Δ_RS",
			Statement: "Below the spinodal, the potential gap is positive exactly for Δ < Δ_RS.",
			Formula:   `\inf_{E \notin \mathcal{V}(E_{\mathrm{good}})} i_{\mathrm{RS}}(E;\Delta) - i_{\mathrm{RS}}(E_{\mathrm{good}};\Delta) > 0 \iff \Delta < \Delta_{\mathrm{RS}}`,
			Method: "The basin of E_good ends where a step of state evolution first points away from it. The potential is minimised on a grid inside and outside the basin, " +
				"at values of Δ across the hard phase and up to the spinodal, two of them within 1e-8 of Δ_RS.",
			Assumptions: []string{"A1"},
		},
		Uses:   checks.Delta,
		Fixed:  onPriors(sparsePrior, communityPrior, "bernoulli:1e-6", "sparse-rademacher:0.08", twoJumpPrior),
		Domain: checks.Domain{Priors: checks.JumpingPriors},
		Models: inEveryModel("", ""),
		Check: checks.Against(func(t replica.Thresholds) float64 { return t.RS }, []checks.Decoy[gapVersion]{
			{Name: "positive up to the spinodal", Version: func(t replica.Thresholds) float64 { return t.Spinodal }},
			{Name: "positive only up to Δ_AMP", Version: func(t replica.Thresholds) float64 { return t.AMP }},
		}, checkPotentialGap),
	}
}

func checkPotentialGap(_ context.Context, t *checks.Trial) (checks.Compare[gapVersion], error) {
	c, limits := t.Curve, t.Curve.Thresholds
	if !c.Jumps() {
		return nil, checks.NotApplicable("the minimiser never jumps, so there is no spinodal and no second basin")
	}
	if t.Delta >= limits.Spinodal {
		t.Notef("Δ = %g is not below the spinodal, %.6g, so the claim does not speak of it. Only the check's own values of Δ are used.", t.Delta, limits.Spinodal)
	}
	var deltas []float64
	for _, delta := range []float64{t.Delta, (limits.AMP + limits.RS) / 2, limits.RS * (1 - closestApproach), limits.RS * (1 + closestApproach), (limits.RS + limits.Spinodal) / 2} {
		if delta > 0 && delta < limits.Spinodal {
			deltas = append(deltas, delta)
		}
	}
	candidates, err := stationarySNRs(c, deltas...)
	if err != nil {
		return nil, err
	}
	for _, turn := range c.Turns {
		candidates = append(candidates, turn.SNR)
	}
	profile := newPotentialProfile(c, candidates...)
	return func(threshold gapVersion) (checks.Comparisons, error) {
		positive := evidence.Comparison{Name: "potential gap below the threshold", Relation: evidence.AtLeast, Axis: "Δ", Origin: potentialAccuracy, Key: true}
		negative := evidence.Comparison{Name: "potential gap above the threshold", Relation: evidence.AtMost, Axis: "Δ", Origin: potentialAccuracy, Key: true}
		for _, delta := range deltas {
			gap, tolerance := measureGap(c, profile, delta)
			if delta < threshold(limits) {
				positive.Add(delta, gap, 0, tolerance)
			} else {
				negative.Add(delta, gap, 0, tolerance)
			}
		}
		return checks.Comparisons{positive, negative}, nil
	}, nil
}

// measureGap goes down in γ from the end of the good branch, where a step of SE points up, to the first
// γ at which it no longer does: the edge of the basin. The gap is +∞ if there is none.
func measureGap(c *replica.Curve, profile potentialProfile, delta float64) (gap, tolerance float64) {
	spinodal, edge := c.Branches[len(c.Branches)-1].Start.SNR, -1.0
	for _, snr := range profile.snr {
		if overlap, _ := c.Overlap(snr); snr < spinodal && c.Gain(overlap, delta).SNR <= snr*(1+2*gainError(c, overlap, delta)) {
			edge = snr
		}
	}
	good := profile.least(delta, spinodal, math.Inf(1))
	tolerance = potentialError(c, good, delta)
	if math.Abs(delta/c.Thresholds.RS-1) < replica.ThresholdAccuracy {
		tolerance += tieError(c, replica.Solution{Delta: delta})
	}
	return profile.least(delta, 0, edge) - good, tolerance
}
