package paper

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// sideQuantile is about the number of standard errors that the runner allows each side.
const sideQuantile = 5

// A bracket is the two integrals, and what is predicted of them.
type bracket struct {
	upper, lower information.Integral
	// least returns the least potential at a Δ.
	least func(delta float64) (float64, error)
	// width is predicted within widthError.
	width, widthError float64
	widthOrigin       string
}

// allowances are those of the upper and the lower side at their own n. A finite size that widens the bracket needs
// none. One that narrows it is allowed for twice, as in any integral.
func (b bracket) allowances() [2]float64 {
	return [2]float64{b.upper.AllowanceAtSize + 2*max(0, b.upper.FiniteSize), b.lower.AllowanceAtSize + 2*max(0, -b.lower.FiniteSize)}
}

// slowBias allows for each side whose finite-size term stands out, as it does where the smaller runs stick near Δ_AMP.
func (b bracket) slowBias() (bias float64) {
	for _, side := range []information.Integral{b.upper, b.lower} {
		if side.LedBySize() {
			bias += side.SlowBias
		}
	}
	return bias
}

// settlesWidth reports whether the instances are large enough for the width to be near its limit, and if not says why.
func (b bracket) settlesWidth(t *checks.Trial, least float64) bool {
	const (
		name            = "the width of the bracket"
		negligibleShare = 0.05 // of the information, as in [sampling.Limit]
		belowThreshold  = 0.85 // of Δ_AMP: only nearer to it may the smaller runs fail to take off
		steps           = 30
	)
	if b.slowBias() > negligibleShare*least {
		t.LeaveOut(name, "The finite-size term leads in it.")
		return false
	}
	if threshold := t.Curve.Thresholds.AMP; t.Curve.Jumps() && threshold > 0 {
		steady := sampling.AMP{Curve: t.Curve, Delta: belowThreshold * threshold, Steps: steps}.SteadyN()
		if float64(information.SizesOf(t).Small.N) < steady {
			t.LeaveOut(name, "Below n = %.2g, many runs lose their balance as they take off, which widens it.", sampling.AmpleRatio*steady)
			return false
		}
	}
	return true
}

// bracketSpending aims at a closed bracket of 0.5% of H, or of 0.1% when thorough. One that stays open needs no sharp sides.
func bracketSpending(t *checks.Trial) information.Spending {
	if t.Curve.Jumps() || !information.ReachesEntropy(t.Curve) || t.Effort == checks.Quick {
		return information.Spending{Work: checks.ByEffort(t.Effort, 0.1e9, 0.8e9, 12e9), Runs: checks.ByEffort(t.Effort, 24, 32, 64)}
	}
	const noiseShare = 0.62 // of the width; the rest is for lag, allowances and the noise in the width itself
	width := checks.ByEffort(t.Effort, 0, 0.005, 0.001) * t.P0.Entropy()
	return information.Spending{
		Work: checks.ByEffort(t.Effort, 0, 9e9, 250e9), Runs: checks.ByEffort(t.Effort, 0, 96, 768), Enough: noiseShare * width / sideQuantile,
	}
}

func plainBracket(ctx context.Context, t *checks.Trial) (bracket, error) {
	sides, err := information.Integrate(ctx, t, bracketSpending(t), information.UpperBound(t.Curve, t.Delta), information.LowerBound(t.Curve, t.Delta))
	if err != nil {
		return bracket{}, err
	}
	b := evolvedBracket(sides, func(delta float64) (float64, error) {
		solution, err := t.Curve.Solve(delta)
		return solution.Best.Potential, err
	})
	if information.ReachesEntropy(t.Curve) {
		b.width, err = potentialDrops(t.Curve)
		b.widthError += b.upper.Lag + b.lower.Lag
		if b.lower.Nudge > 0 { // it also lets AMP escape a little earlier
			b.widthError += max(0, b.width-(b.upper.Resting-b.lower.Resting))
		}
		b.widthOrigin = "what it changes to stop AMP, to start it by a faint side channel and to end the integral"
	}
	return b, err
}

// evolvedBracket predicts the width by state evolution, at the steps where AMP was stopped.
func evolvedBracket(sides []information.Integral, least func(float64) (float64, error)) bracket {
	upper, lower := sides[0], sides[1]
	return bracket{
		upper: upper, lower: lower, least: least,
		width: upper.Evolved - lower.Evolved, widthError: upper.Quadrature + lower.Quadrature, widthOrigin: "the quadrature of state evolution",
	}
}

// potentialDrops adds up what the potential at AMP's fixed point loses wherever that point jumps. Along the rest of
// the way it grows by the integral of AMP's error, from 0 to H. So the whole integral exceeds H by this sum.
func potentialDrops(c *replica.Curve) (total float64, err error) {
	for _, edge := range c.Edges() {
		above, errAbove := c.Solve(edge * (1 + closestApproach))
		below, errBelow := c.Solve(edge * (1 - closestApproach))
		if err = cmp.Or(errAbove, errBelow); err != nil {
			return 0, err
		}
		total += max(0, above.AMP.Potential-below.AMP.Potential)
	}
	return total, nil
}

func ringBracket(ctx context.Context, t *checks.Trial) (bracket, error) {
	if !hasRingBracket(t.Curve) {
		return bracket{}, checks.NotApplicable("on a ring the bracket needs a discrete prior and the paper's model: leave out --window and --length")
	}
	r, err := ringOf(t, closingWindow, closingLength)
	if err != nil {
		return bracket{}, err
	}
	upper, lower := information.RingBounds(t.Curve, r, t.Delta)
	spending := information.Spending{Work: checks.ByEffort(t.Effort, 0.3e9, 9e9, 60e9), Runs: checks.ByEffort(t.Effort, 16, 32, 96)}
	sides, err := information.Integrate(ctx, t, spending, upper, lower)
	if err != nil {
		return bracket{}, err
	}
	threshold, err := coupled.Threshold(ctx, t.Curve, r)
	if math.IsInf(threshold, 1) {
		t.Notef("The wave never sticks on this ring, so that it closes the bracket says nothing of threshold saturation.")
	} else {
		t.Notef("The wave sticks on this ring from Δ = %.5g on. The prediction is the least coupled potential with the seed pinned.", threshold)
	}
	return evolvedBracket(sides, func(delta float64) (float64, error) { return coupled.LeastPotential(ctx, t.Curve, r, delta) }), err
}

func (b bracket) describe(t *checks.Trial) {
	upper, lower := b.upper.AtSize, b.lower.AtSize
	t.Notef("At n = %d, I/n lies between %.5g and %.5g. AMP took up to %d steps.", t.N, lower.Value, upper.Value, max(b.upper.Steps, b.lower.Steps))
	if nudge := max(b.upper.Nudge, b.lower.Nudge); nudge > 0 {
		t.Notef("A side channel of precision %.2g stands for a vanishing bias, and the bracket is widened by all that it tells.", nudge)
	}
	whole, name := upper.Value, "its upper side"
	if information.ReachesEntropy(t.Curve) {
		whole, name = t.P0.Entropy(), "H"
	}
	width, allowances := upper.Value-lower.Value, b.allowances()
	tolerances := allowances[0] + allowances[1] + sideQuantile*(upper.StandardError+lower.StandardError)
	t.Notef("The bracket's width is %.2f%% of %s, and about %.2f%% with the tolerances of its sides.", 100*width/whole, name, 100*(width+tolerances)/whole)
}
