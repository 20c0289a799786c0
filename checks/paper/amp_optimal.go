package paper

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// optimalityVersion returns the range of Δ, open at both ends, in which AMP is said to miss the MMSE.
type optimalityVersion func(replica.Thresholds) (low, high float64)

func ampOptimal() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "amp-optimal", Source: "Corollary 8",
			Title:     "AMP is optimal outside the hard phase",
			Statement: "AMP reaches the MMSE for Δ < Δ_AMP and for Δ > Δ_RS, and misses it in between.",
			Formula:   `\lim_{t\to\infty} E^{(t)} = \operatorname*{argmin}_E\, i_{\mathrm{RS}}(E;\Delta) \iff \Delta \notin [\Delta_{\mathrm{AMP}}, \Delta_{\mathrm{RS}}]`,
			Method: "At a Δ in each phase, state evolution is iterated to rest and its limit set against the potential's global minimiser. " +
				"Where Δ is far enough from Δ_AMP for a finite instance to behave, AMP itself runs on lazy matrices until state evolution has settled, but not where it would stay at x = 0. " +
				"Its final error, with the better sign, is averaged without the eighth of the runs at either end, since a few may stick or escape. " +
				"In the hard phase the error must exceed the MMSE by the width of the unstable branch.",
			Assumptions: []string{"A1", "A3"},
		},
		Uses: checks.Delta | checks.N | checks.Runs, NeedsA3: true,
		Fixed:  onPriors(sparsePrior, communityPrior, "mixture:0=0.7,normal(1,0.25)=0.3"),
		Domain: checks.Domain{Priors: checks.AnyPriors},
		Check: checks.Against[optimalityVersion](func(t replica.Thresholds) (float64, float64) { return t.AMP, t.RS }, []checks.Decoy[optimalityVersion]{
			{Name: "optimal at every Δ", Gross: true, Version: func(replica.Thresholds) (float64, float64) { return 0, 0 }},
			{Name: "suboptimal up to the spinodal", Version: func(t replica.Thresholds) (float64, float64) { return t.AMP, t.Spinodal }},
			{Name: "optimal only above Δ_RS", Version: func(t replica.Thresholds) (float64, float64) { return 0, t.RS }},
		}, checkOptimality),
	}
}

// finalError is where AMP ends at one Δ, by state evolution or by running it.
type finalError struct {
	replica.Solution
	evidence.Estimate
	allowance float64
}

func checkOptimality(ctx context.Context, t *checks.Trial) (checks.Compare[optimalityVersion], error) {
	if slices.ContainsFunc(t.Curve.Edges(), func(edge float64) bool { return math.Abs(t.Delta/edge-1) < closestApproach }) {
		return nil, checks.NotApplicable("Δ = %v is at a threshold, and the claim speaks only of either side", t.Delta)
	}
	deltas := []float64{t.Delta}
	if t.Delta == 0 {
		deltas = deltasOf(inEachPhase(t.Curve))
	}
	iterated, err := iterateAtEach(t.Curve, deltas)
	if err != nil {
		return nil, err
	}
	var sampled []finalError
	if t.Effort > checks.Quick || t.N != 0 {
		if sampled, err = sampleFinalErrors(ctx, t); err != nil {
			return nil, err
		}
		figure, err := errorsFigure(ctx, t, slices.Concat(iterated, sampled), sampled)
		if err != nil {
			return nil, err
		}
		t.Figures = append(t.Figures, figure)
	}
	return func(version optimalityVersion) (checks.Comparisons, error) {
		limits := compareWithMMSE(t, version, iterated, "the limit of state evolution", "the distance that the iteration could still travel")
		runs := compareWithMMSE(t, version, sampled, "AMP's final error", sampling.FiniteSizeOrigin+", and what state evolution had left to go")
		return append(limits, runs...), nil
	}, nil
}

func iterateAtEach(c *replica.Curve, deltas []float64) (results []finalError, err error) {
	for _, delta := range deltas {
		solution, err := c.Solve(delta)
		if err != nil {
			return nil, err
		}
		rest, err := strideToRest(c, delta)
		if err != nil {
			return nil, err
		}
		// The solver's error is a share of its overlap, which is at most v.
		allowance := rest.uncertainty + replica.ThresholdAccuracy*c.Prior.V
		results = append(results, finalError{solution, evidence.Estimate{Value: c.Prior.V - rest.overlap}, allowance})
	}
	return results, nil
}

// compareWithMMSE asks for equality outside the version's range, and inside it for an excess. AMP is then on a branch
// before the last and the minimiser on the last, so their γ differ by the width of the unstable branch at least.
func compareWithMMSE(t *checks.Trial, version optimalityVersion, errors []finalError, subject, origin string) checks.Comparisons {
	outside := evidence.Comparison{Name: subject + " against the MMSE", Relation: evidence.Equal, Axis: "Δ", Origin: origin, Key: true}
	inside := evidence.Comparison{Name: subject + " against the MMSE plus the least gap", Relation: evidence.AtLeast, Axis: "Δ", Origin: origin, Key: true}
	low, high := version(t.Curve.Thresholds)
	for _, e := range errors {
		comparison, predicted := &outside, e.Best.MMSE
		if low < e.Delta && e.Delta < high {
			comparison, predicted = &inside, predicted+leastGap(t.Curve, e.Delta)
		}
		if e.DegreesOfFreedom == 0 {
			comparison.Add(e.Delta, e.Value, predicted, e.allowance)
			continue
		}
		comparison.AddEstimate(e.Delta, e.Estimate, predicted, e.allowance)
		comparison.Resolution = evidence.Number(t.P0.Variance / 3)
	}
	return checks.Comparisons{outside, inside}
}

// leastGap is how far a suboptimal AMP lies above the MMSE at least. A curve without an unstable branch has no such
// bound of its own, and a claim of suboptimality is then taken to mean a tenth of Var S.
func leastGap(c *replica.Curve, delta float64) float64 {
	last := len(c.Branches) - 1
	if last == 0 {
		return c.Prior.Variance / 10
	}
	return (c.Branches[last].Start.SNR - c.Branches[last-1].End.SNR) * delta
}

// settledRun is a Δ at which AMP is worth running, and for how long.
type settledRun struct {
	delta float64
	steps int
}

// settledRuns picks the Δ at which a finite instance ends where the limit does: state evolution settles soon, and
// no branch that AMP would stop on ends nearby.
func settledRuns(t *checks.Trial) (runs []settledRun) {
	const mostSteps, clearance = 16, 1.15
	c, deltas := t.Curve, []float64{t.Delta}
	if t.Delta == 0 {
		deltas = deltasOf(movingCases(c))
	}
	if t.Delta == 0 && !c.Prior.Centred {
		deltas = append(deltas, sampling.SettlingNoise(c, 1.6*slices.Max(append(c.Edges(), 1.5*deltas[0])), 1.25))
	}
	for _, delta := range deltas {
		steps, settled := sampling.SettlingSteps(c, delta, mostSteps)
		near := slices.ContainsFunc(c.Branches, func(b replica.Branch) bool {
			return b.End.SNR > 0 && delta < clearance*b.End.Delta && b.End.Delta < clearance*delta
		})
		if settled && !near {
			runs = append(runs, settledRun{delta, steps + 2})
		} else {
			t.Notef("AMP was not run at Δ = %g, where it is too slow or too near a threshold for a finite instance to decide.", delta)
		}
	}
	return runs
}

// sizeSettledRuns fills in n and the runs, or says why AMP cannot be run. It returns the largest rarity of the plan.
func sizeSettledRuns(t *checks.Trial, plan []settledRun) (worstRarity float64, obstacle string) {
	if len(plan) == 0 {
		return 0, "state evolution was checked, but AMP was not run: give a --delta further from the thresholds"
	}
	work := 0.0
	for _, run := range plan {
		work, worstRarity = work+sampling.AMPWork(t.P0, run.delta, run.steps), max(worstRarity, sampling.StartRarity(t.Curve, run.delta))
	}
	size := sampling.Sizing{
		Variables: checks.ByEffort(t.Effort, 5e7, 5e8, 5e9) / work, Runs: checks.ByEffort(t.Effort, 24, 32, 64),
		LeastN: 2 * sampling.LeastEffectiveN * worstRarity, AmplyN: 10 * sampling.LeastEffectiveN * worstRarity,
	}
	if err := size.Choose(t); err != nil {
		obstacle = err.Error()
	}
	return worstRarity, obstacle
}

// sampleFinalErrors runs AMP. If it cannot, the case is left undecided, and state evolution may still contradict the claim.
func sampleFinalErrors(ctx context.Context, t *checks.Trial) (results []finalError, err error) {
	if sampling.StaysAtZero(t.Curve, cmp.Or(t.Delta, math.Inf(1))) {
		t.Notef("At Δ ≥ v² AMP never leaves x = 0, so it is not run there. State evolution from a vanishing bias speaks for it.")
		if t.Delta != 0 {
			return nil, nil
		}
	}
	plan := settledRuns(t)
	worstRarity, obstacle := sizeSettledRuns(t, plan)
	if obstacle != "" {
		t.Undecided = obstacle
		return nil, nil
	}
	for _, run := range plan {
		solution, err := t.Curve.Solve(run.delta)
		if err != nil {
			return nil, err
		}
		traces, err := amp.Experiment{
			Prior: t.P0, Delta: run.delta, N: t.N, Steps: run.steps, Runs: t.Runs, Seed: t.Stream(fmt.Sprint(run.delta)), FixedComposition: true,
		}.Run(ctx)
		if err != nil {
			return nil, err
		}
		middle := sampling.TrimmedMean(sampling.AlignedErrorsAt(traces, run.steps))
		size, spread := sampling.FiniteSize{Prior: t.P0, Rarity: worstRarity, N: t.N}, middle.StandardError*math.Sqrt(float64(t.Runs))
		last := t.Curve.Evolve(t.Curve.StartSNR(run.delta), run.delta, run.steps)[run.steps].MMSE
		// Trimming can drop every rare error, so the grain is that of a single run.
		allowance := size.Bias(spread, last, 1) + math.Abs(last-solution.AMP.MMSE)
		results = append(results, finalError{solution, middle, allowance})
	}
	return results, nil
}
