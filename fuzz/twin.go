package fuzz

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// twinDigits leaves the twin's rounding, 5e-15, negligible beside replica.Accuracy.
const twinDigits = 15

// Cause is what a counterexample is evidence against.
type Cause string

// The causes.
const (
	Statement   Cause = "statement"   // the numbers are right, so the claim, as checked, is false
	Numerics    Cause = "numerics"    // spikecheck computed something wrong, or failed to
	Unconfirmed Cause = "unconfirmed" // the twin could not tell
)

// blame asks the twin whether the numbers behind a failure are right.
func blame(ctx context.Context, claimID string, failed trial) (cause Cause, confirmation string) {
	if failed.verdict == faulted {
		return Numerics, "the case ended without a verdict"
	}
	if slices.ContainsFunc(Invariants(), hasID(claimID)) {
		return Numerics, "an invariant fails only if a number is wrong"
	}
	witnesses, _ := Find("golden-agreement", "twin-agreement") // both are known
	for _, witness := range witnesses {
		var result evidence.Case
		if err := guarded(func() (err error) {
			result, err = witness.Try(ctx, failed.Curve, evidence.Setting{Delta: failed.Delta}, checks.Options{SkipDecoys: true})
			return err
		}); err != nil {
			return Unconfirmed, "the high-precision twin did not finish: " + err.Error()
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

// twinAgreement adds to golden-agreement, which covers the thresholds, what depends on Δ.
func twinAgreement() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{ID: "twin-agreement", Statement: "The float64 stationary points at any Δ are those of the high-precision twin."},
		Uses:  checks.Delta,
		Check: checks.Plain(stationaryPointsAgainstTwin),
	}
}

// stationaryPointsAgainstTwin has the twin evaluate the channel at each point's γ. That m(γ) = γΔ there is a
// backward error, which stays small beside a threshold, where the point itself is ill-conditioned.
func stationaryPointsAgainstTwin(ctx context.Context, t *checks.Trial) (checks.Comparisons, error) {
	if !t.P0.Discrete {
		return nil, checks.NotApplicable("the high-precision twin takes only discrete priors")
	}
	if t.Delta == 0 {
		t.Delta = t.Curve.NoiseScale()
	}
	solution, err := t.Curve.Solve(t.Delta)
	if err != nil {
		return nil, err
	}
	mmse, overlap, information := channelComparison("mmse"), channelComparison("overlap"), channelComparison("information")
	residual := channelComparison("γΔ against the overlap at a stationary point")
	for _, point := range solution.Stationary {
		exact, err := twin.Channel(ctx, t.P0.Spec, new(big.Rat).SetFloat64(point.SNR), twinDigits)
		if limit := new(errs.LimitError); errors.As(err, &limit) { // the mmse is far below float64's range
			mmse.Add(point.SNR, point.MMSE, 0, 0)
			continue
		}
		if err != nil {
			return nil, err
		}
		add := func(c *evidence.Comparison, measured float64, predicted twin.Decimal, accuracy float64) {
			c.Add(point.SNR, measured, predicted.Float64(), accuracy*predicted.Float64()+leastNormal)
		}
		add(&mmse, point.MMSE, exact.MMSE, replica.Accuracy)
		add(&overlap, point.Overlap, exact.Overlap, replica.Accuracy)
		add(&information, t.Curve.Information(point.SNR), exact.Information, replica.Accuracy)
		add(&residual, point.SNR*t.Delta, exact.Overlap, replica.ThresholdAccuracy)
	}
	return checks.Comparisons{mmse, overlap, information, residual}, nil
}
