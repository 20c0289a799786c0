package paper

import (
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

func TestAMPIsNotMeasuredWhereItStaysAtZero(t *testing.T) {
	result := verifyOne(t, ampOptimal(), evidence.Setting{Prior: communityPrior, Delta: 1.2})
	if result.Verdict != evidence.Holds || result.Cases[0].Runs > 0 {
		t.Errorf("%s (%s), with %+v", result.Verdict, result.Reason, result.Cases[0].Comparisons)
	}
}
