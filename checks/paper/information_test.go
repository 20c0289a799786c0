package paper

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
)

func TestExactSumsAreNotExtrapolatedNearATransition(t *testing.T) {
	// A line through them misses by 5% here, which must not be taken for a violation.
	result := verifyOne(t, mutualInformation(), evidence.Setting{Prior: "rademacher", Delta: 0.5, N: 16})
	if result.Verdict != evidence.Inconclusive {
		t.Errorf("%s: %s", result.Verdict, result.Reason)
	}
}

func TestTooSparseAPriorIsInconclusiveNotViolated(t *testing.T) {
	for _, claim := range []*checks.Claim{mutualInformation(), mmseFormula(), finiteIdentities(), coupledInformation()} {
		if result := verifyOne(t, claim, evidence.Setting{Prior: "bernoulli:1e-6"}); result.Verdict != evidence.Inconclusive {
			t.Errorf("%s is %s: %s", claim.ID, result.Verdict, result.Reason)
		}
	}
}

func TestSamplingTellsTheGlobalMinimumFromAMPsWithinTwoPerCent(t *testing.T) {
	if testing.Short() {
		t.Skip("it samples at n = 2000")
	}
	result := verifyOne(t, mutualInformation(), evidence.Setting{Prior: communityPrior, Delta: 1.2})
	if result.Verdict != evidence.Holds {
		t.Fatalf("%s: %s", result.Verdict, result.Reason)
	}
	c := result.Cases[0]
	rejected := slices.ContainsFunc(result.Decoys, func(d evidence.Decoy) bool { return d.Name == "AMP's local minimum" && d.Rejected })
	if comparison := c.Comparisons[0]; !rejected || c.N < 2000 || comparison.Tolerance[0] > 0.02*comparison.Predicted[0] {
		t.Errorf("n = %d, %+v, decoys %+v", c.N, comparison, result.Decoys)
	}
}

func TestScalingThePriorChangesNoVerdict(t *testing.T) {
	for _, claim := range []*checks.Claim{mmseFormula(), finiteIdentities()} {
		for _, atom := range []string{"1e-50", "1e50"} {
			file, err := checks.Verify(t.Context(), checks.Request{
				Options: checks.Options{Seed: 1, Effort: checks.Quick}, Claims: []*checks.Claim{claim}, Given: evidence.Setting{Prior: "atoms:0=0.7," + atom + "=0.3"},
			})
			if err != nil {
				t.Fatal(err)
			}
			result := file.Claims[0]
			for _, comparison := range result.Cases[0].Comparisons {
				if result.Verdict != evidence.Holds || slices.Contains(comparison.StandardError, 0) {
					t.Fatalf("%s at %s is %s (%s), with %+v", claim.ID, atom, result.Verdict, result.Reason, comparison)
				}
			}
		}
	}
}

func TestARingOfAPriorFarFromZeroKeepsItsDiagonalTerm(t *testing.T) {
	if result := verifyOne(t, coupledInformation(), evidence.Setting{Prior: "atoms:1e9=0.5,1000000003=0.5", Delta: 2e19, N: 2, Runs: 2000}); result.Verdict != evidence.Holds {
		t.Errorf("%s: %s", result.Verdict, result.Reason)
	}
}

func TestTheRunsThatARemedyAsksForSettleTheCaseWithoutWaste(t *testing.T) {
	given := evidence.Setting{Prior: "community:0.3", Delta: 0.44, N: 400, Runs: 2}
	_, advice, _ := strings.Cut(verifyOne(t, mmseFormula(), given).Reason, "about --runs ")
	if _, err := fmt.Sscan(advice, &given.Runs); err != nil || given.Runs > 200 {
		t.Fatalf("the advice is %q", advice)
	}
	if result := verifyOne(t, mmseFormula(), given); result.Verdict != evidence.Holds {
		t.Errorf("%d runs: %s", given.Runs, result.Reason)
	}
}
