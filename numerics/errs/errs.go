// Package errs holds the three kinds of error that spikecheck returns. Tell them apart with errors.As.
package errs

import (
	"fmt"
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// InputError reports a value that makes no sense. Its message names the value and the remedy.
type InputError struct{ Message string }

func (e *InputError) Error() string { return e.Message }

// LimitError reports work that was refused before it began, and what it would need.
type LimitError struct{ Message string }

func (e *LimitError) Error() string { return e.Message }

// ConvergenceError reports a computation that ended without an answer it could vouch for.
type ConvergenceError struct{ Message string }

func (e *ConvergenceError) Error() string { return e.Message }

// Input formats an *InputError.
func Input(format string, args ...any) error { return &InputError{fmt.Sprintf(format, args...)} }

// Limit formats a *LimitError.
func Limit(format string, args ...any) error { return &LimitError{fmt.Sprintf(format, args...)} }

// Convergence formats a *ConvergenceError.
func Convergence(format string, args ...any) error {
	return &ConvergenceError{fmt.Sprintf(format, args...)}
}

// Positive returns an *InputError unless 0 < value < ∞.
func Positive(name string, value float64) error {
	if value > 0 && value <= math.MaxFloat64 {
		return nil
	}
	return Input("%s is %v: give a finite number above 0", name, value)
}

// AtLeast returns an *InputError unless value ≥ least.
func AtLeast(name string, value, least int) error {
	if value >= least {
		return nil
	}
	return Input("%s is %d: give %d or more", name, value, least)
}

// Unknown returns the *InputError for a name that is not among the known ones, and offers the nearest.
func Unknown(kind, name string, known []string) error {
	nearest, least := "", math.MaxInt
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance < least {
			nearest, least = candidate, distance
		}
	}
	return Input("unknown %s %.60q: did you mean %q?", kind, name, nearest)
}
