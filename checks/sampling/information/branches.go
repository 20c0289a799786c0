package information

import (
	"cmp"
	"context"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// Branches are the two integrals for I/n at one Δ, by [posterior.Start]: with AMP started at the signal, and from the
// prior. Each is taken straight through any threshold, past which it comes out too large. So the lesser is I/n,
// unless Δ lies between two jumps, and nothing that is predicted of the transitions enters the choice.
type Branches struct {
	ByStart [2]Integral
	// Start is the one with the lesser integral, if the measurement tells them Apart, and otherwise the more precise one.
	Start posterior.Start
	Apart bool
}

// MeasureBranches fills in the trial's n and runs, and integrates from both starts at delta.
func MeasureBranches(ctx context.Context, t *checks.Trial, delta float64, spending Spending) (Branches, error) {
	return lesserOf(Integrate(ctx, t, spending, bothStarts(t.Curve, delta, uncoupled{t.Curve, true}, uncoupled{t.Curve, false})...))
}

// MeasureRingBranches is MeasureBranches for coupled AMP on a ring without a seed, in the paper's model.
func MeasureRingBranches(ctx context.Context, t *checks.Trial, r ring.Ring, delta float64, spending Spending) (Branches, error) {
	return lesserOf(Integrate(ctx, t, spending, bothStarts(t.Curve, delta, onRing{t.Curve, r, true}, onRing{t.Curve, r, false})...))
}

// BranchesAt is MeasureBranches outside a trial, at a given size.
func BranchesAt(ctx context.Context, c *replica.Curve, delta float64, size sampling.Size, seed random.Seed) (Branches, error) {
	if err := cmp.Or(errs.AtLeast("n", size.N, 1), errs.AtLeast("the number of runs", size.Runs, sampling.LeastRuns), checkDigits(c, delta)); err != nil {
		return Branches{}, err
	}
	if BetweenJumps(c, delta) {
		return Branches{}, errs.Convergence("Δ = %v lies between two first-order transitions, on a branch that neither start reaches: give a Δ outside them", delta)
	}
	if least := sampling.RoundUp(sampling.LeastRatio * leastSmallN(c)); float64(size.N) < least {
		return Branches{}, errs.Convergence("n = %d is too small for AMP to stand for the limit here: it needs n ≥ %.0f", size.N, least)
	}
	return lesserOf(integrateAt(ctx, bothStarts(c, delta, uncoupled{c, true}, uncoupled{c, false}), withSmaller(c, size), seed))
}

func bothStarts(c *replica.Curve, delta float64, fromSignal, fromPrior system) []Route {
	return []Route{posterior.FromSignal: signalBranch(c, fromSignal, delta), posterior.FromPrior: priorBranch(c, fromPrior, delta)}
}

func lesserOf(integrals []Integral, err error) (Branches, error) {
	if err != nil {
		return Branches{}, err
	}
	b := Branches{ByStart: [2]Integral(integrals), Start: posterior.FromSignal}
	signal, prior := b.ByStart[posterior.FromSignal], b.ByStart[posterior.FromPrior]
	if prior.Value < signal.Value {
		b.Start = posterior.FromPrior
	}
	lesser, greater := b.ByStart[b.Start], b.ByStart[b.other()]
	b.Apart = greater.Value-lesser.Value > lesser.Allowance+greater.Allowance+noiseReach(Difference(greater.Estimate, lesser.Estimate))
	if !b.Apart && greater.Reach()+greater.Lag < lesser.Reach()+lesser.Lag {
		b.Start = b.other()
	}
	return b, nil
}

func (b Branches) other() posterior.Start {
	return posterior.FromSignal + posterior.FromPrior - b.Start
}

// Doubt bounds how far the other integral may lie below the one that counts: by no more than state evolution puts
// it there, and by no more than the measurement leaves open.
func (b Branches) Doubt() float64 {
	counted, other := b.ByStart[b.Start], b.ByStart[b.other()]
	open := counted.Value + counted.Reach() - (other.Value - other.Reach() - other.Lag)
	return max(0, min(open, counted.Resting-other.Resting))
}

// Lesser returns the integral that counts, with its lag and that doubt in its allowance.
func (b Branches) Lesser() Integral {
	lesser := b.ByStart[b.Start]
	lesser.Allowance += lesser.Lag + b.Doubt()
	return lesser
}

// Jumps returns each Δ at which the potential's minimiser jumps.
func Jumps(c *replica.Curve) (deltas []float64) {
	for _, transition := range c.Transitions {
		if transition.From != transition.To {
			deltas = append(deltas, transition.Delta)
		}
	}
	return deltas
}

// BetweenJumps reports whether the minimiser jumps on both sides of delta, so that neither start reaches it smoothly.
func BetweenJumps(c *replica.Curve, delta float64) bool {
	jumps := Jumps(c)
	return len(jumps) > 1 && slices.Min(jumps) < delta && delta < slices.Max(jumps)
}
