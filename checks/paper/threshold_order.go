package paper

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// thresholdVersion rewrites the solver's thresholds into the ones that are claimed.
type thresholdVersion func(*replica.Curve, *replica.Thresholds)

func thresholdOrder() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "threshold-order", Headline: true, Source: "Lemma 36",
			Title:     "The thresholds come in order",
			Statement: "AMP fails no later than the information-theoretic threshold, which comes no later than the spinodal: Δ_AMP ≤ Δ_RS ≤ Δ_spinodal.",
			Formula:   `\Delta_{\mathrm{AMP}} \le \Delta_{\mathrm{RS}} \le \Delta_{\mathrm{spinodal}}`,
			Method: "The solver looks for Δ_RS between the other two, so their order alone proves nothing, and each is confirmed by another route. " +
				"Δ_AMP and the spinodal are found again by brute force, as extrema of Δ(γ) on a fine grid, unless their loop is under 2e-11 deep. " +
				"State evolution is iterated from both ends on each side of Δ_AMP. " +
				"The potential is minimised over all of [0, v] on each side of Δ_RS.",
			Assumptions: []string{"A1"},
		},
		Fixed:  onPriors(sparsePrior, communityPrior, "bernoulli:1e-6", "sparse-rademacher:0.08", "sparse-rademacher:0.5", "bernoulli:0.1", twoJumpPrior),
		Models: inEveryModel("", ""),
		Check: checks.Against[thresholdVersion](func(*replica.Curve, *replica.Thresholds) {}, []checks.Decoy[thresholdVersion]{
			{Name: "the spinodal taken for Δ_AMP", Version: func(_ *replica.Curve, t *replica.Thresholds) { t.AMP = t.Spinodal }},
			{Name: "the spectral threshold taken for Δ_AMP", Version: func(_ *replica.Curve, t *replica.Thresholds) { t.AMP = t.Spectral }},
			{Name: "Δ_RS half-way from Δ_AMP to the spinodal", Version: func(_ *replica.Curve, t *replica.Thresholds) { t.RS = (t.AMP + t.Spinodal) / 2 }},
			{Name: "Δ_RS too high by one part in a million", Version: func(_ *replica.Curve, t *replica.Thresholds) { t.RS *= 1 + 1e-6 }},
			{Name: "a transition on every prior", Version: func(c *replica.Curve, t *replica.Thresholds) {
				t.RS = c.NoiseScale() // which is Δ_RS where there is one
				t.AMP = min(t.AMP, t.RS)
			}},
		}, checkThresholdOrder),
	}
}

func checkThresholdOrder(ctx context.Context, t *checks.Trial) (checks.Compare[thresholdVersion], error) {
	c := t.Curve
	amp, spinodal := surveyThresholds(c)
	hiddenAMP, hiddenSpinodal := onFaintLoop(c, c.Thresholds.AMP), onFaintLoop(c, c.Thresholds.Spinodal)
	iterated, err := iterateAroundAMPThreshold(c)
	if err != nil {
		return nil, err
	}
	certified, err := citeCertificate(ctx, t)
	if err != nil {
		return nil, err
	}
	bruteForce := func(name string, hidden bool, found, claimed float64) checks.Comparisons {
		if hidden {
			t.LeaveOut("brute force for "+name, "It lies on a loop of Δ(γ) under 2e-11 deep, which rounding hides from the grid.")
			return nil
		}
		comparison := compareThreshold(name+" by brute force", evidence.Equal, found, claimed)
		comparison.Key = true
		return checks.Comparisons{comparison}
	}
	return func(rewrite thresholdVersion) (checks.Comparisons, error) {
		claimed := c.Thresholds
		rewrite(c, &claimed)
		order := compareThreshold("Δ_AMP against Δ_RS", evidence.AtMost, claimed.AMP, claimed.RS)
		order.Key = true
		comparisons := slices.Concat(certified, iterated, checks.Comparisons{
			order, compareThreshold("Δ_RS against the spinodal", evidence.AtMost, claimed.RS, claimed.Spinodal),
		}, bruteForce("Δ_AMP", hiddenAMP, amp, claimed.AMP), bruteForce("the spinodal", hiddenSpinodal, spinodal, claimed.Spinodal))
		if !c.Jumps() {
			return append(comparisons, compareThreshold("Δ_RS by brute force, where nothing jumps", evidence.Equal, amp, claimed.RS)), nil
		}
		minimised, err := minimiseAroundJump(c, claimed.RS)
		return append(comparisons, minimised), err
	}, nil
}

// iterateAroundAMPThreshold runs state evolution from both ends. Just below Δ_AMP the two must meet.
// Just above, if a loop begins there and is wide enough for iteration, the loop must keep them apart.
func iterateAroundAMPThreshold(c *replica.Curve) (checks.Comparisons, error) {
	// Iteration takes about 1/margin steps near a threshold.
	const margin = 2e-3
	const origin = "the distance that the two iterations could still travel"
	below := evidence.Comparison{Name: "distance between the limits of SE below Δ_AMP", Relation: evidence.Equal, Axis: "Δ", Origin: origin}
	above := evidence.Comparison{Name: "distance between the limits of SE above Δ_AMP", Relation: evidence.AtLeast, Axis: "Δ", Origin: origin}
	add := func(comparison *evidence.Comparison, delta, predicted float64) error {
		uninformed, err := iterateToRest(c, uninformedOverlap(c, delta), delta)
		if err != nil {
			return err
		}
		informed, err := iterateToRest(c, c.Prior.V, delta)
		comparison.Add(delta, informed.overlap-uninformed.overlap, predicted, informed.uncertainty+uninformed.uncertainty)
		return err
	}
	threshold := c.Thresholds.AMP
	if math.IsInf(threshold, 1) {
		return nil, nil
	}
	delta := threshold * (1 + margin)
	if threshold == 0 { // a centred tensor has no side below
		delta = margin * c.Edges()[0]
	} else if err := add(&below, threshold*(1-margin), 0); err != nil {
		return nil, err
	}
	for _, edge := range c.Edges() { // another threshold may lie just there, and would slow the iteration without bound
		if math.Abs(delta/edge-1) < margin/4 {
			delta = edge * (1 + margin/4)
		}
	}
	for i, branch := range c.Branches[1:] {
		bottom, top := c.Branches[i].End, branch.Start
		if bottom.Delta == threshold && top.Delta > delta*(1+margin) {
			if err := add(&above, delta, c.At(top.SNR).Overlap-c.At(bottom.SNR).Overlap); err != nil {
				return nil, err
			}
		}
	}
	return checks.Comparisons{below, above}, nil
}

// minimiseAroundJump splits [0, v] at the end of the good branch. The least potential must lie on the
// good side just below the claimed Δ_RS, and on the other side just above it.
func minimiseAroundJump(c *replica.Curve, threshold float64) (evidence.Comparison, error) {
	comparison := evidence.Comparison{
		Name: "least potential on the side that should win, against the other side", Relation: evidence.AtMost, Axis: "Δ",
		Origin: "the accuracy of two potentials, 1e-12 relative each",
	}
	below, above := threshold*(1-closestApproach), threshold*(1+closestApproach)
	candidates, err := stationarySNRs(c, below, above)
	if err != nil {
		return comparison, err
	}
	split := c.Branches[len(c.Branches)-1].Start.SNR
	profile := newPotentialProfile(c, append(candidates, split)...)
	good, rest := profile.least(below, split, math.Inf(1)), profile.least(below, 0, split)
	comparison.Add(below, good, rest, 2*replica.Accuracy*good)
	good, rest = profile.least(above, split, math.Inf(1)), profile.least(above, 0, split)
	comparison.Add(above, rest, good, 2*replica.Accuracy*good)
	return comparison, nil
}
