package paper

import (
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

func TestThresholdOrderLeavesOutBruteForceOnlyWhereItIsBlind(t *testing.T) {
	for prior, blind := range map[string]bool{"bernoulli:0.041391565": true, "community:0.2113248": true, "bernoulli:0.04139": false} {
		claim := verifyOne(t, thresholdOrder(), evidence.Setting{Prior: prior})
		compared := slices.ContainsFunc(claim.Cases[0].Comparisons, func(c evidence.Comparison) bool { return strings.Contains(c.Name, "brute force") })
		notes := claim.Cases[0].LeftOut
		if claim.Verdict != evidence.Holds || compared == blind || (len(notes) == 2) != blind {
			t.Errorf("%s: %s (%s), compared = %v, with the notes %q", prior, claim.Verdict, claim.Reason, compared, notes)
		}
	}
}

func TestThresholdOrderHoldsWhereThereIsNoTransition(t *testing.T) {
	for _, model := range []string{"wigner", "rectangular:2", "tensor:3"} {
		if claim := verifyOne(t, thresholdOrder(), evidence.Setting{Prior: "bernoulli:0.3", Model: model}); claim.Verdict != evidence.Holds {
			t.Errorf("%s: %s (%s)", model, claim.Verdict, claim.Reason)
		}
	}
}
