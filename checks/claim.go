// Package checks holds the paper's claims, one file each, and the runner that turns them into evidence.
//
// [Verify] runs the [Catalogue]. A [Claim] of your own runs the same way.
package checks

import (
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Claim is a statement that a check could contradict.
type Claim struct {
	evidence.About
	// Uses lists the fields of a setting, beside the prior, that the check reads. The runner clears the
	// others. A claim that uses Runs draws at random.
	Uses Fields
	// NeedsA3 makes the claim not applicable to a prior beyond A3, unless that assumption is dropped.
	NeedsA3 bool
	// Fixed are the built-in cases. On them every decoy must be rejected, each at least once.
	Fixed []evidence.Setting
	// Plan chooses the cases for a user's prior; the runner fills in Prior. If nil there is one case.
	// Sizes that it leaves at zero are the check's to choose.
	Plan func(*replica.Curve) []evidence.Setting
	// Check is made by [Against], or by [Plain] for a claim without decoys.
	Check Check
}

// Fields is a set of the fields of a setting.
type Fields uint

// The fields that a user can set.
const (
	Delta Fields = 1 << iota
	N
	Runs
	Coupling // Window and Length
)

// Samples reports whether the claim draws at random.
func (c *Claim) Samples() bool { return c.Uses&Runs != 0 }

// Effort scales the sizes that a check chooses for itself.
type Effort int

// The levels of effort. A repeat command cannot ask for Quick, so Quick may differ from Standard only in
// what it writes into the trial's setting, or by leaving work out.
const (
	Quick Effort = iota - 1 // property tests and fuzzing
	Standard
	Thorough
)

// ByEffort picks the value for an effort.
func ByEffort[T any](effort Effort, quick, standard, thorough T) T {
	return [...]T{quick, standard, thorough}[effort-Quick]
}

// Trial is one case in progress. A check writes the sizes it chooses into the setting's zero fields,
// before it draws, so that the recorded command repeats it. It may add Notes and Figures, set Remedy,
// and set Undecided if its comparisons can contradict the claim but not support it.
type Trial struct {
	*evidence.Case
	P0     *prior.Prior
	Curve  *replica.Curve
	Effort Effort

	claimID string
}

// Stream returns a random stream that belongs to this claim, this setting and the name alone.
func (t *Trial) Stream(name string) random.Seed {
	return random.Seed(t.Seed).Named(fmt.Sprint(t.claimID, " ", t.Prior, t.Delta, t.N, t.Window, t.Length)).Named(name)
}

// Notef adds a note to the evidence. One made while a decoy is compared is dropped.
func (t *Trial) Notef(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// remarkf records a place where the paper's wording needs care.
func (t *Trial) remarkf(title, format string, args ...any) {
	t.Remarks = append(t.Remarks, evidence.Remark{Title: title, Text: fmt.Sprintf(format, args...)})
}

// Comparisons is what a check makes of one version of a claim.
type Comparisons = []evidence.Comparison

// Decoy is a wrong version of a claim: a wrong prediction or a wrong experiment.
type Decoy[V any] struct {
	Name    string
	Version V
}

// Compare sets one version against the experiment. It returns nothing for a decoy that has no meaning in the case.
type Compare[V any] func(version V) (Comparisons, error)

// Check turns a trial into comparisons, for the claim and for each of its decoys.
type Check struct {
	decoys []string
	// prepare runs what all versions share. Version 0 is the claim, and version k is decoy k − 1.
	prepare func(context.Context, *Trial) (Compare[int], error)
}

// Against builds a check from the true version of a claim and its decoys. prepare runs the part of the
// experiment that they share, and cannot tell which version it is later handed.
func Against[V any](truth V, decoys []Decoy[V], prepare func(context.Context, *Trial) (Compare[V], error)) Check {
	var check Check
	versions := []V{truth}
	for _, decoy := range decoys {
		check.decoys, versions = append(check.decoys, decoy.Name), append(versions, decoy.Version)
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
