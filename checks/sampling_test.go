package checks

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func verifyOne(t *testing.T, claim *Claim, given evidence.Setting) evidence.Claim {
	t.Helper()
	file, err := Verify(t.Context(), Request{Options: Options{Seed: 1}, Claims: []*Claim{claim}, Given: given})
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims[0]
}

func TestExactSumsAreNotExtrapolatedNearATransition(t *testing.T) {
	// A line through them misses by 5% here, which must not be taken for a violation.
	result := verifyOne(t, mutualInformation(), evidence.Setting{Prior: "rademacher", Delta: 0.5, N: 16})
	if result.Verdict != evidence.Inconclusive {
		t.Errorf("%s: %s", result.Verdict, result.Reason)
	}
}

func TestTooSparseAPriorIsInconclusiveNotViolated(t *testing.T) {
	for _, claim := range []*Claim{mutualInformation(), mmseFormula(), finiteIdentities(), coupledInformation()} {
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
	for _, claim := range []*Claim{mmseFormula(), finiteIdentities()} {
		for _, atom := range []string{"1e-50", "1e50"} {
			file, err := Verify(t.Context(), Request{
				Options: Options{Seed: 1, Effort: Quick}, Claims: []*Claim{claim}, Given: evidence.Setting{Prior: "atoms:0=0.7," + atom + "=0.3"},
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
	if result := verifyOne(t, coupledInformation(), evidence.Setting{Prior: "atoms:1e9=0.5,1000000003=0.5", Delta: 2e19, N: 2, Runs: 400}); result.Verdict != evidence.Holds {
		t.Errorf("%s: %s", result.Verdict, result.Reason)
	}
}

func TestPlainAMPIsStuckOnlyBehindTheBarrierThatIsPredicted(t *testing.T) {
	curve, err := replica.Analyse(t.Context(), prior.MustParse(communityPrior))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		delta, overstated float64
		want              evidence.Verdict
	}{{1.2, 1, evidence.Holds}, {1.2, 4, evidence.Violated}, {1.001, 1, evidence.Inconclusive}} {
		setting := evidence.Setting{Delta: c.delta, N: 3700, Runs: 8, Window: 1, Length: 10}
		w, err := newWave(&Trial{Case: &evidence.Case{Setting: setting}, P0: curve.Prior, Curve: curve})
		if err != nil {
			t.Fatal(err)
		}
		w.solution.Stationary[1].SNR *= c.overstated
		if w.Comparisons, err = w.comparePlain(t.Context()); err != nil {
			t.Fatal(err)
		}
		setTolerances(w.Comparisons, 1)
		if verdict, reason := w.Outcome(); verdict != c.want {
			t.Errorf("%+v: %s (%s), with the notes %q", c, verdict, reason, w.Notes)
		}
	}
}

func TestAMPIsNotMeasuredWhereItStaysAtZero(t *testing.T) {
	result := verifyOne(t, ampOptimal(), evidence.Setting{Prior: communityPrior, Delta: 1.2})
	if result.Verdict != evidence.Holds || sampledPoints(result.Cases[0].Comparisons) > 0 {
		t.Errorf("%s (%s), with %+v", result.Verdict, result.Reason, result.Cases[0].Comparisons)
	}
}

func TestRoundingAtATinyNoiseIsNoViolation(t *testing.T) {
	for _, c := range []struct {
		claim *Claim
		given evidence.Setting
	}{
		{seTracksAMP(), evidence.Setting{Prior: "atoms:-1=0.2,0=0.3,1=0.5", Delta: 1e-24, N: 200_000, Runs: 16}},
		{seTracksAMP(), evidence.Setting{Prior: "community:0.3", Delta: 1e-90}},
		{coupledSETracksAMP(), evidence.Setting{Prior: "community:0.3", Delta: 2e-24, N: 2000, Runs: 16}},
		{coupledSETracksAMP(), evidence.Setting{Prior: "community:0.3", Delta: 1e-90}},
	} {
		if result := verifyOne(t, c.claim, c.given); result.Verdict == evidence.Violated {
			t.Errorf("%s: %s", c.claim.ID, result.Reason)
		}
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

func TestASpikeBeyondTheChannelsRangeIsNotBlamedOnSparsity(t *testing.T) {
	result := verifyOne(t, channelUniversality(), evidence.Setting{Prior: "bernoulli:0.3", Delta: 1e-12})
	if result.Verdict != evidence.Inconclusive || !strings.Contains(result.Reason, "take a larger Δ") {
		t.Errorf("%s: %s", result.Verdict, result.Reason)
	}
}

func TestSizesBeyondAnyMemoryAreRefused(t *testing.T) {
	for _, claim := range slices.DeleteFunc(Catalogue(), func(c *Claim) bool { return !c.Samples() }) {
		for _, given := range []evidence.Setting{{Prior: "community:0.3", N: 1e15}, {Prior: "community:0.3", Runs: 1e15}} {
			_, err := Verify(t.Context(), Request{Claims: []*Claim{claim}, Given: given})
			if _, refused := errors.AsType[*errs.LimitError](err); !refused {
				t.Errorf("%s for %v: %v", claim.ID, given, err)
			}
		}
	}
}
