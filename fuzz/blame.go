package fuzz

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/agreement"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Cause is what a counterexample is evidence against.
type Cause string

// The causes.
const (
	Statement   Cause = "statement"   // the numbers are right, so the claim, as checked, is false
	Check       Cause = "check"       // the claim's own code panicked, failed or made a NaN
	Numerics    Cause = "numerics"    // spikecheck computed something wrong, or failed to
	Unconfirmed Cause = "unconfirmed" // the twin could not tell
)

// blame finds what is at fault in a failure, by asking the twin whether the numbers behind it are right.
func (s *search) blame(ctx context.Context, failed trial) (cause Cause, confirmation string) {
	panicked, isPanic := errors.AsType[*errs.PanicError](failed.fault)
	switch {
	case failed.failure != nil:
		return Numerics, "the prior could not be analysed"
	case isPanic && inNumerics(panicked.Function):
		return Numerics, "a computation of spikecheck panicked"
	case isPanic:
		return Check, "the claim's own check panicked"
	case s.targets[failed.target].invariant:
		return Numerics, "an invariant fails only if a number is wrong"
	}
	cause, confirmation = askTwin(ctx, failed.specimen)
	if cause == Statement && failed.verdict == faulted {
		return Check, "the case ended without a verdict, although " + confirmation
	}
	return cause, confirmation
}

// inNumerics reports whether a function belongs to the packages that compute.
func inNumerics(function string) bool {
	module := strings.TrimSuffix(reflect.TypeFor[Cause]().PkgPath(), "fuzz")
	folder, _, _ := strings.Cut(strings.TrimPrefix(function, module), "/")
	return folder == "numerics" || folder == "theory" || folder == "golden"
}

func askTwin(ctx context.Context, one specimen) (cause Cause, confirmation string) {
	for _, check := range []checks.Check{checks.Against(agreement.Spoiled{}, nil, agreement.Prepare), checks.Plain(agreement.StationaryPoints)} {
		witness := checks.Claim{About: evidence.About{ID: "the high-precision twin"}, Uses: checks.Delta, Check: check}
		witness.Models = map[spike.Kind]checks.InModel{one.Curve.Model.Kind: {}}
		result, err := witness.Try(ctx, one.Curve, evidence.Setting{Delta: one.Delta}, checks.Options{})
		if err != nil {
			return Unconfirmed, err.Error()
		}
		switch verdict, reason := result.Outcome(); verdict {
		case evidence.Violated:
			return Numerics, "the high-precision twin disagrees: " + reason
		case evidence.Inconclusive, evidence.NotApplicable:
			return Unconfirmed, reason
		case evidence.Holds:
		}
	}
	return Statement, "the high-precision twin confirms the channel, the thresholds and the stationary points"
}
