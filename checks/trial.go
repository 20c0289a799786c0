package checks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

const (
	// FalseAlarmRate bounds the chance that noise alone makes a whole run report a violation.
	FalseAlarmRate = 1e-3
	// MaxSampledCases is the most cases in one run that draw at random. Each has an equal share of the
	// rate, whatever else runs, so that a case repeated alone has the same tolerance.
	MaxSampledCases = 50
	// leastRuns gives a standard error.
	leastRuns = 2
)

// Options apply to every case of a run.
type Options struct {
	Seed   uint64
	Effort Effort
	// SkipDecoys saves their cost when only contradictions are sought. Read the result with [evidence.Case.Outcome].
	SkipDecoys bool
}

// Try runs the claim on one setting, whose prior is the curve's. It returns an error only if ctx
// ends or the setting is bad input; whatever else goes wrong is in the evidence.
func (c *Claim) Try(ctx context.Context, curve *replica.Curve, setting evidence.Setting, options Options) (evidence.Case, error) {
	setting.Prior = curve.Prior.String()
	result := evidence.Case{Setting: c.relevant(setting), Seed: options.Seed}
	t := &Trial{Case: &result, P0: curve.Prior, Curve: curve, Effort: options.Effort, claimID: c.ID}
	err := c.perform(ctx, t, options)
	var (
		inapplicable *notApplicableError
		unconverged  *errs.ConvergenceError
	)
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case errors.As(err, &inapplicable):
		result.NotApplicable = err.Error()
	case errors.As(err, &unconverged):
		result.Undecided = err.Error()
	case err != nil:
		return result, fmt.Errorf("%s: %w", c.ID, err)
	}
	if result.Remedy == "" && result.Runs > 0 && result.NotApplicable == "" {
		result.Remedy = moreRuns(&result)
	}
	result.Command = repeatCommand(c.ID, result.Setting, options)
	return result, nil
}

func (c *Claim) perform(ctx context.Context, t *Trial, options Options) error {
	if t.Delta != 0 {
		if err := t.Curve.CheckDelta(t.Delta); err != nil {
			return err
		}
	}
	if c.NeedsA3 && t.Drop == "" && !t.Curve.SatisfiesA3() {
		return NotApplicable("A3 fails: Δ(γ) has %d local maxima (--drop A3 checks the claim regardless)", len(t.Curve.Branches)-1)
	}
	if t.P0.Centred {
		t.Notef("The prior is centred, which lies outside A1. It is treated as the limit of a vanishing bias.")
	}
	if !t.P0.Discrete {
		t.Notef("The prior has a Gaussian part, which lies outside A1.")
	}
	compare, err := c.Check.prepare(ctx, t)
	if err != nil {
		return err
	}
	if t.Comparisons, err = compare(0); err != nil {
		t.Comparisons = nil
		return err
	}
	t.Comparisons = slices.DeleteFunc(t.Comparisons, func(c evidence.Comparison) bool { return len(c.X) == 0 })
	points := sampledPoints(t.Comparisons)
	setTolerances(t.Comparisons, points)
	if !options.SkipDecoys {
		c.tryDecoys(t, compare, points)
	}
	return nil
}

// tryDecoys records where each decoy does worst. It has the tolerances of a case with at least so many sampled points.
func (c *Claim) tryDecoys(t *Trial, compare Compare[int], points int) {
	for k, name := range c.Check.decoys {
		notes := t.Notes
		comparisons, err := compare(k + 1)
		if t.Notes = notes; err != nil { // the notes are about the claim
			t.Notef("The decoy %q could not be run here: %v.", name, err)
			continue
		}
		setTolerances(comparisons, max(points, sampledPoints(comparisons)))
		if worst, found := evidence.Worst(comparisons...); found {
			t.Decoys = append(t.Decoys, evidence.DecoyTrial{Name: name, Comparison: *worst.Comparison})
		}
	}
}

func sampledPoints(comparisons Comparisons) int {
	count := 0
	for _, c := range comparisons {
		count += len(c.StandardError)
	}
	return count
}

// setTolerances splits the case's share of the false-alarm rate evenly over its sampled points and
// their two tails. That is Bonferroni's bound, which holds however the points depend on each other.
func setTolerances(comparisons Comparisons, points int) {
	tail := FalseAlarmRate / MaxSampledCases / float64(points) / 2
	quantiles := map[float64]float64{}
	for k := range comparisons {
		c := &comparisons[k]
		c.Tolerance = slices.Clone(c.Tolerance) // a check may hand the same comparison to several versions
		for i, freedom := range c.DegreesOfFreedom {
			if _, known := quantiles[freedom]; !known {
				quantiles[freedom] = studentQuantile(tail, freedom)
			}
			c.Tolerance[i] = c.Allowance[i] + quantiles[freedom]*c.StandardError[i]
		}
	}
}

func studentQuantile(tail, freedom float64) float64 {
	switch {
	case freedom > 1e6:
		return -distuv.UnitNormal.Quantile(tail)
	case freedom > 0:
		return -distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(tail)
	}
	return math.Inf(1)
}

// moreRuns says how many runs would give the case its missing power, given that a standard error
// falls as their square root. It aims at half as much again as the power needed.
func moreRuns(c *evidence.Case) string {
	// Student's quantile is huge for a handful of runs, and about this from enoughRuns on.
	const enoughRuns, quantile = 32, 6
	tolerance := func(p evidence.Point) float64 {
		if len(p.Allowance) == 0 {
			return p.Tolerance[p.Index]
		}
		return min(p.Tolerance[p.Index], p.Allowance[p.Index]+quantile*p.StandardError[p.Index])
	}
	shortfall, decoyShortfall := 0.0, math.Inf(1)
	for _, comparison := range c.Comparisons {
		for i := 0; comparison.Resolution > 0 && i < len(comparison.X); i++ {
			shortfall = max(shortfall, tolerance(evidence.Point{Comparison: &comparison, Index: i})/float64(comparison.Resolution))
		}
	}
	for _, decoy := range c.Decoys {
		worst, _ := evidence.Worst(decoy.Comparison)
		if miss := worst.Deviation() * worst.Tolerance[worst.Index]; miss > 0 {
			decoyShortfall = min(decoyShortfall, tolerance(worst)/miss)
		}
	}
	if len(c.Decoys) > 0 {
		shortfall = max(shortfall, decoyShortfall)
	}
	if !(shortfall < 1e4 && (shortfall > 1 || shortfall > 0 && c.Runs < enoughRuns)) {
		return "a larger --n or --runs would give more power"
	}
	runs := max(enoughRuns, math.Ceil(2.25*shortfall*shortfall)*float64(c.Runs))
	return fmt.Sprintf("about --runs %.0f should settle it, with a larger --n if the finite-size term then leads", runs)
}
