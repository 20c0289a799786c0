package checks

import (
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// Comparisons is what a check makes of one version of a claim.
type Comparisons = []evidence.Comparison

// Decoy is a wrong version of a claim: a wrong prediction or a wrong experiment.
type Decoy[V any] struct {
	Name string
	// Gross marks a dropped term or a factor of 2. Unless it is rejected, or is no different from the truth in the
	// cases at hand, the claim is inconclusive.
	Gross   bool
	Version V
}

// Compare sets one version against the experiment. It returns nothing for a decoy that has no meaning in the case.
type Compare[V any] func(version V) (Comparisons, error)

// Check turns a trial into comparisons, for the claim and for each of its decoys.
type Check struct {
	decoys []evidence.Decoy
	// prepare runs what all versions share. Version 0 is the claim, and version k is decoy k − 1.
	prepare func(context.Context, *Trial) (Compare[int], error)
}

// Against builds a check from the true version of a claim and its decoys. prepare runs the part of the
// experiment that they share, and cannot tell which version it is later handed.
func Against[V any](truth V, decoys []Decoy[V], prepare func(context.Context, *Trial) (Compare[V], error)) Check {
	var check Check
	versions := []V{truth}
	for _, decoy := range decoys {
		check.decoys = append(check.decoys, evidence.Decoy{Name: decoy.Name, Gross: decoy.Gross})
		versions = append(versions, decoy.Version)
	}
	check.prepare = func(ctx context.Context, t *Trial) (Compare[int], error) {
		compare, err := prepare(ctx, t)
		return func(k int) (Comparisons, error) { return compare(versions[k]) }, err
	}
	return check
}

// Plain builds a check without decoys.
func Plain(compare func(context.Context, *Trial) (Comparisons, error)) Check {
	return Check{prepare: func(ctx context.Context, t *Trial) (Compare[int], error) {
		return func(int) (Comparisons, error) { return compare(ctx, t) }, nil
	}}
}

type notApplicableError struct{ reason string }

func (e *notApplicableError) Error() string { return e.reason }

// NotApplicable is the error by which a check says that the claim does not speak of its case. To say
// that it could not decide, a check returns an *errs.ConvergenceError.
func NotApplicable(format string, args ...any) error {
	return &notApplicableError{fmt.Sprintf(format, args...)}
}
