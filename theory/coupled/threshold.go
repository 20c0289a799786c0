package coupled

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// Accuracy bounds the relative error of a coupled threshold.
const Accuracy = 1e-10

// Threshold returns Δ_AMP,w,L: the first Δ at which the limit of coupled state evolution is not
// everywhere as good as E_good. It is +∞ if the ring never gets stuck.
//
// Iterating cannot find it, since the wave slows without bound. But by monotonicity the wave is stuck
// exactly when some fixed profile lies above E_good, so the threshold is the least Δ on the branch
// of such profiles, which is followed by continuation.
func Threshold(ctx context.Context, c *replica.Curve, r ring.Ring) (float64, error) {
	if !r.Seeded {
		return uncoupledThreshold(c), nil
	}
	// The threshold converges exponentially in L, so a long ring has that of a shorter one.
	k := newCoupling(c.Model, r)
	free, shorter := r.Length-2*r.Window(), math.NaN()
	for trial := 64 * len(r.Weights); trial < free/3; trial *= 2 {
		threshold, err := chainThreshold(ctx, c, k, trial)
		if err != nil || math.Abs(threshold/shorter-1) < Accuracy/100 {
			return threshold, err
		}
		shorter = threshold
	}
	return chainThreshold(ctx, c, k, free)
}

// uncoupledThreshold is where a flat profile sticks: the least Δ at which a second branch appears.
func uncoupledThreshold(c *replica.Curve) float64 {
	least := math.Inf(1)
	for _, branch := range c.Branches[:len(c.Branches)-1] {
		least = min(least, branch.End.Delta)
	}
	return least
}

// chainThreshold tries each branch as E_good, with each worse branch as the plateau of the stuck profile.
func chainThreshold(ctx context.Context, c *replica.Curve, k coupling, free int) (float64, error) {
	if err := memory.Require(4*float64(free)*float64(k.window+40), "the coupled threshold", "take a smaller window or length"); err != nil {
		return 0, err
	}
	equation, least := newChain(c.Channel, k, free), math.Inf(1)
	goodFrom := 0.0 // a branch is the good one from here, where the better ones have ended, to its own end
	for good := len(c.Branches) - 1; good > 0 && math.IsInf(least, 1); good-- {
		spinodal := c.Branches[good].Start
		for _, plateau := range c.Branches[:good] {
			if max(goodFrom, plateau.End.Delta) >= spinodal.Delta || plateau.Start.Delta <= goodFrom {
				continue
			}
			delta, err := leastStuckDelta(ctx, c, equation, plateau, spinodal)
			if err != nil {
				return 0, err
			}
			delta = max(delta, goodFrom)
			if delta < spinodal.Delta {
				least = min(least, delta)
			}
		}
		goodFrom = max(goodFrom, spinodal.Delta)
	}
	return least, ctx.Err() // an interrupted factorisation looks like the end of a branch
}
