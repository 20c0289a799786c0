package paper

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

func verifyOne(t *testing.T, claim *checks.Claim, given evidence.Setting) evidence.Claim {
	t.Helper()
	file, err := checks.Verify(t.Context(), checks.Request{Options: checks.Options{Seed: 1}, Claims: []*checks.Claim{claim}, Given: given})
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims[0]
}

func TestRoundingAtATinyNoiseIsNoViolation(t *testing.T) {
	for _, c := range []struct {
		claim *checks.Claim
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

func TestSizesBeyondAnyMemoryAreRefused(t *testing.T) {
	for _, claim := range slices.DeleteFunc(Suite().Claims, func(c *checks.Claim) bool { return !c.Samples() }) {
		for _, given := range []evidence.Setting{{Prior: "community:0.1", N: 1e15}, {Prior: "community:0.1", Runs: 1e15}} {
			_, err := checks.Verify(t.Context(), checks.Request{Claims: []*checks.Claim{claim}, Given: given})
			if _, refused := errors.AsType[*errs.LimitError](err); !refused {
				t.Errorf("%s for %v: %v", claim.ID, given, err)
			}
		}
	}
}

func TestRunsThatLoseTheirBalanceOnASparseTensorAreNoViolation(t *testing.T) {
	sparse := evidence.Setting{Prior: "bernoulli:0.02", Model: "tensor:3"}
	tracking := verifyOne(t, seTracksAMP(), evidence.Setting{Delta: 7e-7, N: 160_000, Runs: 400}.Over(sparse))
	if tracking.Verdict != evidence.Inconclusive || !strings.Contains(tracking.Reason, "too small") {
		t.Errorf("%s: %s", tracking.Verdict, tracking.Reason)
	}
	bracket := verifyOne(t, areaBound(), evidence.Setting{Delta: 4e-5, N: 40_000, Runs: 32}.Over(sparse))
	if bracket.Verdict == evidence.Violated || !strings.Contains(bracket.Power(), "left out: the width") {
		t.Errorf("%s: %s", bracket.Verdict, bracket.Power())
	}
}

func TestRunsThatScatterInTimeAreNoViolation(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes many runs to show the bias")
	}
	claim := verifyOne(t, seTracksAMP(), evidence.Setting{Prior: sparsePrior, Delta: 0.00085, N: 12_000, Runs: 1500})
	if claim.Verdict == evidence.Violated {
		t.Error(claim.Reason)
	}
}
