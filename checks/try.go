package checks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Options apply to every case of a run.
type Options struct {
	Seed   uint64
	Effort Effort
	// SkipDecoys saves their cost when only contradictions are sought. Read the result with [evidence.Case.Outcome].
	SkipDecoys bool
}

// Try runs the claim on one setting, whose priors and model are the curve's. It returns an error only if ctx
// ends, the setting is bad input, or the check panics; whatever else goes wrong is in the evidence.
// [Suite.Repeat] gives the case's command.
func (c *Claim) Try(ctx context.Context, curve *replica.Curve, setting evidence.Setting, options Options) (evidence.Case, error) {
	result := evidence.Case{Setting: c.relevant(withSubject(setting, curve)), Seed: options.Seed}
	t := &Trial{Case: &result, P0: curve.Prior, Curve: curve, Effort: options.Effort, claimID: c.ID}
	err := errs.Guard(func() error { return c.perform(ctx, t, options) })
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
	if result.Remedy == "" && result.Runs > 0 && result.NotApplicable == "" && result.Undecided == "" {
		result.Remedy = morePower(t, c.Check.decoys)
	}
	return result, nil
}

func (c *Claim) perform(ctx context.Context, t *Trial, options Options) error {
	if err := c.checkAssumptions(t); err != nil {
		return err
	}
	compare, err := c.Check.prepare(ctx, t)
	if err != nil {
		return err
	}
	comparisons, err := compare(0)
	if err != nil {
		return err
	}
	t.Comparisons = withoutEmpty(comparisons)
	points := sampledPoints(t.Comparisons)
	setTolerances(t.Comparisons, points)
	if !options.SkipDecoys {
		for k, decoy := range c.Check.decoys {
			tryDecoy(t, decoy.Name, points, func() (Comparisons, error) { return compare(k + 1) })
		}
	}
	return nil
}

func (c *Claim) checkAssumptions(t *Trial) error {
	if c.Check.prepare == nil {
		return errs.Input("the claim has no check: make one with checks.Against or checks.Plain")
	}
	if model := t.Curve.Model; !c.SpeaksOf(model.Kind) {
		return NotApplicable("the claim does not speak of the model %s", model)
	}
	if t.Delta != 0 {
		if err := t.Curve.CheckDelta(t.Delta); err != nil {
			return err
		}
	}
	if c.NeedsA3 && t.Drop == "" && !t.Curve.SatisfiesA3() {
		return NotApplicable("A3 fails: Δ(γ) has %d local maxima (--drop A3 checks the claim regardless)", len(t.Curve.Branches)-1)
	}
	if slices.Contains(c.Assumptions, "A1") {
		if t.P0.Centred {
			t.Notef("The prior is centred, which lies outside A1. It is treated as the limit of a vanishing bias.")
		}
		if !t.P0.Discrete {
			t.Notef("The prior has a Gaussian part, which lies outside A1.")
		}
	}
	return nil
}

func withoutEmpty(comparisons Comparisons) Comparisons {
	return slices.DeleteFunc(slices.Clone(comparisons), func(c evidence.Comparison) bool { return len(c.X) == 0 })
}

// tryDecoy records where a decoy does worst. It has the tolerances of a case with at least so many sampled points.
func tryDecoy(t *Trial, name string, points int, compare func() (Comparisons, error)) {
	ofClaim := *t.Case
	comparisons, err := compare()
	ofClaim.Figures = t.Figures
	*t.Case = ofClaim
	comparisons = withoutEmpty(comparisons)
	switch {
	case err != nil:
		t.Notef("The decoy %q could not be run here: %v.", name, err)
	case len(comparisons) == 0 || slices.EqualFunc(comparisons, t.Comparisons, assertSame):
		t.Coinciding = append(t.Coinciding, name)
	default:
		setTolerances(comparisons, max(points, sampledPoints(comparisons)))
		if worst, found := evidence.Worst(comparisons...); found {
			t.Decoys = append(t.Decoys, evidence.DecoyTrial{Name: name, Comparison: *worst.Comparison})
		}
	}
}

// assertSame reports whether two comparisons say the same of the same measurements.
func assertSame(a, b evidence.Comparison) bool {
	return a.Relation == b.Relation && slices.Equal(a.Measured, b.Measured) && slices.Equal(a.Predicted, b.Predicted)
}
