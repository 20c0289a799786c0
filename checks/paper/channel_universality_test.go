package paper

import (
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

func TestTheBiasOfAShiftedPriorIsNoViolation(t *testing.T) {
	if testing.Short() {
		t.Skip("it stores matrices")
	}
	for _, given := range []evidence.Setting{{Prior: "atoms:4=0.5,5=0.5"}, {Prior: "atoms:4=0.5,5=0.5", Delta: 1.7, N: 870}} {
		want := map[bool]evidence.Verdict{true: evidence.Holds, false: evidence.Inconclusive}[given.N == 0]
		if claim := verifyOne(t, channelUniversality(), given); claim.Verdict != want {
			t.Errorf("%v is %s: %s", given, claim.Verdict, claim.Reason)
		}
	}
}

func TestAnNThatCannotBeStoredIsNotAdvised(t *testing.T) {
	if claim := verifyOne(t, channelUniversality(), evidence.Setting{Prior: "bernoulli:0.001"}); claim.Verdict != evidence.Inconclusive || strings.Contains(claim.Reason, "--n") {
		t.Errorf("%s: %s", claim.Verdict, claim.Reason)
	}
}

func TestASpikeBeyondTheChannelsRangeIsNotBlamedOnSparsity(t *testing.T) {
	result := verifyOne(t, channelUniversality(), evidence.Setting{Prior: "bernoulli:0.3", Delta: 1e-12})
	if result.Verdict != evidence.Inconclusive || !strings.Contains(result.Reason, "take a larger Δ") {
		t.Errorf("%s: %s", result.Verdict, result.Reason)
	}
}
