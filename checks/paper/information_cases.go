package paper

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Where the claims about the information look. The prediction chooses these places, and nothing that is found there.

// For each other model, the information is measured on a prior with a hard phase and on one without.
var (
	rectangularInformationPriors = []string{"community:0.02", "bernoulli:0.3"}
	tensorInformationPriors      = []string{"rademacher", "bernoulli:0.3"}
)

// easyNoise returns a Δ below every threshold, at which state evolution rests in a few steps with an error left to measure.
func easyNoise(c *replica.Curve) float64 {
	const mostFeedback, stride, mostStrides = 0.45, 0.85, 20
	delta := 0.8 * min(slices.Min(append(c.Edges(), c.NoiseScale())), c.NoiseScale())
	for range mostStrides {
		if solution, err := c.Solve(delta); err != nil || feedback(c, solution) <= mostFeedback {
			break
		}
		delta *= stride
	}
	return sampling.ShortDecimal(0.96*delta, 1.04*delta)
}

// weakNoise returns a Δ above every threshold, at which little is learnt.
func weakNoise(c *replica.Curve) float64 {
	delta := 2.2 * slices.Max(append(c.Edges(), c.NoiseScale()))
	return sampling.ShortDecimal(delta, 1.1*delta)
}

// hardNoise returns a Δ a third of the way from Δ_AMP to Δ_RS, if there is room between them.
func hardNoise(c *replica.Curve) (delta float64, exists bool) {
	const leastRoom = 1.02
	high := c.Thresholds.RS
	low := max(c.Thresholds.AMP, high/2) // a centred tensor has Δ_AMP = 0
	return sampling.ShortDecimal(0.72*low+0.28*high, 0.6*low+0.4*high), c.Jumps() && high > leastRoom*low
}

// feedback is the slope T′ of state evolution at the minimiser. As it nears 1, AMP and Gibbs chains slow down.
func feedback(c *replica.Curve, s replica.Solution) float64 {
	return s.Best.Slope * c.Gain(s.Best.Overlap, s.Delta).Slope
}

// onEitherSide plans one case in which much is learnt, in the hard phase if there is one, and one in which little is.
func onEitherSide(c *replica.Curve) []evidence.Setting {
	informative, hard := hardNoise(c)
	if !hard {
		informative = easyNoise(c)
	}
	return []evidence.Setting{{Delta: informative}, {Delta: weakNoise(c)}}
}

// budgetsToTellApart returns how many budgets it takes to tell the two outer minima apart, as far as a few go, if one
// safely resolves a given share of I/n.
func budgetsToTellApart(s replica.Solution, resolved float64) float64 {
	const mostBudgets = 8
	gap := math.Abs(s.Good.Potential - s.AMP.Potential)
	if gap == 0 {
		return 1
	}
	closeness := resolved * s.Best.Potential / gap
	return min(mostBudgets, max(1, closeness*closeness))
}

// checkOutsideJumps says so where neither start reaches the equilibrium.
func checkOutsideJumps(t *checks.Trial) error {
	if information.BetweenJumps(t.Curve, t.Delta) {
		return checks.NotApplicable("A3 fails, and Δ lies between two jumps, on a branch that neither start reaches: only area-bound can be checked there")
	}
	return nil
}

// planDelta fills in the trial's Δ, if it has none, from the first case of a plan.
func planDelta(t *checks.Trial, plan func(*replica.Curve) []evidence.Setting) {
	if t.Delta == 0 {
		t.Delta = plan(t.Curve)[0].Delta
	}
}
