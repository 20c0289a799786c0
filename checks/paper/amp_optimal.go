package paper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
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
				"Where Δ is far enough from Δ_AMP for a finite instance to behave, AMP itself runs on lazy instances of two sizes until state evolution has settled, but not where it would stay at x = 0. " +
				"Its final error, with the better sign, is averaged without the eighth of the runs at either end, since a few may stick or escape. " +
				"In the hard phase the error must exceed the MMSE by the width of the unstable branch.",
			Assumptions: []string{"A1", "A3"},
		},
		Uses: checks.Delta | checks.N | checks.Runs, NeedsA3: true,
		Fixed:  onPriors(sparsePrior, communityPrior, "mixture:0=0.7,normal(1,0.25)=0.3"),
		Models: inEveryModel("", ""),
		Domain: checks.Domain{Priors: checks.AnyPriors},
		Check: checks.Against[optimalityVersion](func(t replica.Thresholds) (float64, float64) { return t.AMP, t.RS }, []checks.Decoy[optimalityVersion]{
			{Name: "optimal at every Δ", Gross: true, Version: func(replica.Thresholds) (float64, float64) { return 0, 0 }},
			{Name: "suboptimal up to the spinodal", Version: func(t replica.Thresholds) (float64, float64) { return t.AMP, t.Spinodal }},
			{Name: "optimal only above Δ_RS", Version: func(t replica.Thresholds) (float64, float64) { return 0, t.RS }},
		}, checkOptimality),
	}
}

// mmseReach says, of one Δ, what AMP's final error should be to the MMSE.
type mmseReach struct {
	relation  evidence.Relation
	predicted float64
	against   string
}

// reach asks for equality outside the version's range, and inside it for an excess.
func (version optimalityVersion) reach(c *replica.Curve, s replica.Solution) mmseReach {
	if low, high := version(c.Thresholds); low < s.Delta && s.Delta < high {
		return mmseReach{evidence.AtLeast, s.Best.MMSE + leastGap(c), " against the MMSE plus the least gap"}
	}
	return mmseReach{evidence.Equal, s.Best.MMSE, " against the MMSE"}
}

// leastGap is how far a suboptimal AMP lies above the MMSE at least. It is then on a branch before the last and the
// minimiser on the last, so the unstable branch lies between them. A curve without one has no such bound of its own,
// and a claim of suboptimality is then taken to mean a tenth of Var S.
func leastGap(c *replica.Curve) float64 {
	last := len(c.Branches) - 1
	if last == 0 {
		return c.Prior.Variance / 10
	}
	return c.At(c.Branches[last].Start.SNR).Overlap - c.At(c.Branches[last-1].End.SNR).Overlap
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
	var sampled []finalRuns
	if t.Effort > checks.Quick || t.N != 0 {
		if sampled, err = sampleFinalErrors(ctx, t); err != nil {
			return nil, err
		}
		figure, err := errorsFigure(ctx, t, slices.Max(deltas), sampled)
		if err != nil {
			return nil, err
		}
		t.Figures = append(t.Figures, figure)
	}
	return func(version optimalityVersion) (comparisons checks.Comparisons, _ error) {
		for _, end := range iterated {
			comparisons = append(comparisons, end.compare(t.Curve, version, len(sampled) == 0))
		}
		for _, runs := range sampled {
			comparisons = append(comparisons, runs.compare(t, version))
		}
		return comparisons, nil
	}, nil
}

// finalState is where state evolution ends at one Δ.
type finalState struct {
	replica.Solution
	rest limit
}

func iterateAtEach(c *replica.Curve, deltas []float64) (ends []finalState, err error) {
	for _, delta := range deltas {
		solution, err := c.Solve(delta)
		if err != nil {
			return nil, err
		}
		rest, err := strideToRest(c, delta)
		if err != nil {
			return nil, err
		}
		ends = append(ends, finalState{solution, rest})
	}
	return ends, nil
}

func (end finalState) compare(c *replica.Curve, version optimalityVersion, key bool) evidence.Comparison {
	reach := version.reach(c, end.Solution)
	comparison := evidence.Comparison{
		Name: "the limit of state evolution" + reach.against, Relation: reach.relation, Axis: "Δ", Key: key && end.Best.SNR > 0,
		Origin: "the distance that the iteration could still travel, and the solver's accuracy, 1e-10 v",
	}
	comparison.Add(end.Delta, c.Prior.V-end.rest.overlap, reach.predicted, end.rest.uncertainty+replica.ThresholdAccuracy*c.Prior.V)
	return comparison
}

// finalRuns holds AMP's final errors at one Δ.
type finalRuns struct {
	replica.Solution
	errors sampling.Pair[float64]
	toGo   float64 // what state evolution had left to go after the last step
}

func (r finalRuns) compare(t *checks.Trial, version optimalityVersion) evidence.Comparison {
	reach := version.reach(t.Curve, r.Solution)
	limit := sampling.ErrorLimit("AMP's final error"+reach.against, t.P0, r.errors)
	limit.Relation, limit.Axis, limit.Key, limit.Resolution = reach.relation, "Δ", true, evidence.Number(t.P0.Variance/3)
	limit.Origin += ", and what state evolution had left to go"
	// Trimming can drop every rare error, so the floor is that of a single run.
	limit.Mean, limit.Floor = sampling.TrimmedMean, sampling.ErrorFloor(t.P0, sampling.Size{N: t.N, Runs: 1})+r.toGo
	limit.Add(r.Delta, func(e float64) (float64, float64) { return e, reach.predicted })
	return limit.Finish(t)
}

// settledRuns picks the Δ at which a finite instance ends where the limit does: AMP moves at all, state evolution
// settles soon, and no branch that AMP would stop on ends nearby.
func settledRuns(t *checks.Trial) (plan []sampling.AMP) {
	const mostSteps, spareSteps, clearance = 16, 2, 1.15
	c, deltas := t.Curve, []float64{t.Delta}
	if t.Delta == 0 {
		deltas = deltasOf(movingCases(c))
		deltas = append(deltas, sampling.SettlingNoise(c, 1.6*slices.Max(append(c.Edges(), 1.5*deltas[0])), 1.25))
	}
	for _, delta := range deltas {
		runs := sampling.AMP{Curve: c, Delta: delta, Steps: mostSteps}
		steps, settled := runs.Settles()
		near := slices.ContainsFunc(c.Branches, func(b replica.Branch) bool {
			return b.End.SNR > 0 && delta < clearance*b.End.Delta && b.End.Delta < clearance*delta
		})
		switch {
		case sampling.StaysAtZero(c, delta):
			t.LeaveOut("AMP where it stays at 0", "At Δ = %g AMP never leaves x = 0. State evolution from a vanishing bias speaks for it.", delta)
		case !settled || near:
			t.LeaveOut("AMP near a threshold", "At Δ = %g AMP is too slow, or too near a threshold, for a finite instance to decide.", delta)
		default:
			runs.Steps = steps + spareSteps
			plan = append(plan, runs)
		}
	}
	return plan
}

// sampleFinalErrors runs AMP. If it cannot, the case is left undecided, and state evolution may still contradict the claim.
func sampleFinalErrors(ctx context.Context, t *checks.Trial) (results []finalRuns, err error) {
	plan := settledRuns(t)
	if len(plan) == 0 {
		if !sampling.StaysAtZero(t.Curve, t.Delta) {
			t.Undecided = "state evolution was checked, but AMP was not run: give a --delta further from the thresholds"
		}
		return nil, nil
	}
	// All share one size, which must suit the Δ that needs the largest.
	neediest := slices.MaxFunc(plan, func(a, b sampling.AMP) int { return cmp.Compare(a.LeastN(), b.LeastN()) })
	for _, runs := range plan {
		neediest.Steps = max(neediest.Steps, runs.Steps)
	}
	work := checks.ByEffort(t.Effort, 1e8, 6e8, 1e10) / float64(len(plan))
	sizes, err := neediest.Budget(work, checks.ByEffort(t.Effort, 24, 32, 64)).Choose(t)
	if _, overBudget := errors.AsType[*errs.ConvergenceError](err); overBudget {
		t.Undecided = err.Error()
		return nil, nil
	}
	for i := 0; err == nil && i < len(plan); i++ {
		var runs finalRuns
		runs, err = runToRest(ctx, t, plan[i], sizes)
		results = append(results, runs)
	}
	return results, err
}

func runToRest(ctx context.Context, t *checks.Trial, a sampling.AMP, sizes sampling.Sizes) (runs finalRuns, err error) {
	if runs.Solution, err = t.Curve.Solve(a.Delta); err != nil {
		return runs, err
	}
	runs.toGo = math.Abs(a.Path(a.Delta)[a.Steps].MMSE - runs.AMP.MMSE)
	runs.errors, err = sampling.AtBothSizes(sizes, func(size sampling.Size, name string) ([]float64, error) {
		traces, err := a.Experiment(size, t.Stream(fmt.Sprint(name, a.Delta))).Run(ctx)
		return sampling.Column(traces, func(trace sampling.Trace) float64 { return sampling.AlignedError(trace[a.Steps]) }), err
	})
	return runs, err
}
