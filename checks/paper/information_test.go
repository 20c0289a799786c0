package paper

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// tryQuickly runs a claim at the least effort, on the curve of a setting after change has had its way with it.
func tryQuickly(t *testing.T, claim *checks.Claim, setting evidence.Setting, change func(*replica.Curve)) (evidence.Verdict, string) {
	t.Helper()
	curve, err := checks.Analyse(t.Context(), setting)
	if err != nil {
		t.Fatal(err)
	}
	if change != nil {
		changed := *curve
		curve, changed.Transitions = &changed, slices.Clone(curve.Transitions)
		change(curve)
	}
	result, err := claim.Try(t.Context(), curve, setting, checks.Options{Seed: 1, Effort: checks.Quick, SkipDecoys: true})
	if err != nil {
		t.Fatal(err)
	}
	return result.Outcome()
}

func TestAMisplacedJumpIsViolatedByTheMeasurementAlone(t *testing.T) {
	moveTo := func(place func(replica.Thresholds) float64) func(*replica.Curve) {
		return func(curve *replica.Curve) {
			curve.Thresholds.RS = place(curve.Thresholds)
			curve.Transitions[0].Delta = curve.Thresholds.RS
		}
	}
	toAMP, toSpinodal := moveTo(func(t replica.Thresholds) float64 { return t.AMP }), moveTo(func(t replica.Thresholds) float64 { return t.Spinodal })
	for _, c := range []struct {
		claim   *checks.Claim
		setting evidence.Setting
		move    func(*replica.Curve)
	}{
		{mutualInformation(), evidence.Setting{Prior: "community:0.02", Delta: 2}, toAMP},
		{mutualInformation(), evidence.Setting{Prior: "community:0.02", Delta: 3.19}, toSpinodal},
		{mmseFormula(), evidence.Setting{Prior: "community:0.02", Delta: 2}, toAMP},
		{mmseFormula(), evidence.Setting{Prior: "rademacher", Model: "tensor:3", Delta: 0.305}, toSpinodal},
		{thresholdLocation(), evidence.Setting{Prior: communityPrior}, toAMP},
		{thresholdLocation(), evidence.Setting{Prior: "rademacher", Model: "tensor:3"}, toSpinodal},
	} {
		if verdict, reason := tryQuickly(t, c.claim, c.setting, c.move); verdict != evidence.Violated {
			t.Errorf("%s on %v is %s: %s", c.claim.ID, c.setting, verdict, reason)
		}
	}
}

func TestExactSumsAreNotExtrapolatedBeforeTheExpansionSetsIn(t *testing.T) {
	for _, setting := range []evidence.Setting{
		{Prior: "rademacher", Delta: 0.5, N: 16}, {Prior: "rademacher", Delta: 0.25, N: 16},
		{Prior: sparsePrior, Delta: 0.0012, N: 16}, {Prior: "atoms:-1=0.499,1=0.501", Delta: 0.05, N: 16},
	} {
		for _, claim := range []*checks.Claim{mutualInformation(), informationCorrection()} {
			if verdict, reason := tryQuickly(t, claim, setting, nil); verdict != evidence.Inconclusive || !strings.Contains(reason, "has not set in") {
				t.Errorf("%s on %v is %s: %s", claim.ID, setting, verdict, reason)
			}
		}
	}
}

func TestTooSparseAPriorIsInconclusiveNotViolated(t *testing.T) {
	for _, claim := range []*checks.Claim{mutualInformation(), mmseFormula(), areaBound(), thresholdLocation(), finiteIdentities(), coupledInformation()} {
		if result := verifyQuickly(t, claim, "bernoulli:1e-6"); result.Verdict != evidence.Inconclusive {
			t.Errorf("%s is %s: %s", claim.ID, result.Verdict, result.Reason)
		}
	}
}

func TestARareFarAtomContradictsNoExactSum(t *testing.T) {
	for _, text := range []string{"atoms:0=0.5,1=0.499,5=1e-3", "atoms:0=0.5,1=0.4999,20=1e-4"} {
		if result := verifyQuickly(t, replicaBound(), text); result.Verdict != evidence.Holds {
			t.Errorf("%s is %s: %s", text, result.Verdict, result.Reason)
		}
	}
}

func verifyQuickly(t *testing.T, claim *checks.Claim, text string) evidence.Claim {
	t.Helper()
	file, err := checks.Verify(t.Context(), checks.Request{
		Options: checks.Options{Seed: 1, Effort: checks.Quick}, Claims: []*checks.Claim{claim}, Given: evidence.Setting{Prior: text},
	})
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims[0]
}

func TestBetweenTwoJumpsOnlyTheBracketIsChecked(t *testing.T) {
	setting := evidence.Setting{Prior: "atoms:0=0.998998,1=0.001,8=2e-06", Delta: 5e-5}
	for _, claim := range []*checks.Claim{mutualInformation(), mmseFormula()} {
		if verdict, reason := tryQuickly(t, claim, setting, nil); verdict != evidence.NotApplicable {
			t.Errorf("%s is %s: %s", claim.ID, verdict, reason)
		}
	}
}

func TestScalingThePriorChangesNoVerdict(t *testing.T) {
	if testing.Short() {
		t.Skip("it samples twelve cases")
	}
	for _, claim := range []*checks.Claim{mutualInformation(), areaBound(), mmseFormula(), finiteIdentities(), informationCorrection(), coupledInformation()} {
		for _, atom := range []string{"1e-50", "1e50"} {
			if verdict, reason := tryQuickly(t, claim, evidence.Setting{Prior: "atoms:0=0.7," + atom + "=0.3"}, nil); verdict != evidence.Holds {
				t.Errorf("%s at %s is %s: %s", claim.ID, atom, verdict, reason)
			}
		}
	}
}

func TestTheRunsThatARemedyAsksForSettleTheCaseWithoutWaste(t *testing.T) {
	given := evidence.Setting{Prior: "community:0.3", Delta: 0.44, N: 4000, Runs: 2}
	_, advice, _ := strings.Cut(verifyOne(t, mutualInformation(), given).Reason, "about --runs ")
	if _, err := fmt.Sscan(advice, &given.Runs); err != nil || given.Runs > 1000 {
		t.Fatalf("the advice is %q", advice)
	}
	if result := verifyOne(t, mutualInformation(), given); result.Verdict != evidence.Holds {
		t.Errorf("%d runs: %s", given.Runs, result.Reason)
	}
}
