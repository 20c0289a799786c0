package paper

import (
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

func TestTrackingDoesNotHoldWhereAMPWithoutItsOnsagerTermPassesToo(t *testing.T) {
	claim := verifyOne(t, seTracksAMP(), evidence.Setting{Prior: "bernoulli:0.3", N: 1000, Runs: 8})
	if claim.Verdict != evidence.Inconclusive || !strings.Contains(claim.Power(), "survived: “"+noOnsagerDecoy) {
		t.Errorf("%s: %s", claim.Verdict, claim.Power())
	}
}

func TestACentredTensorIsTrackedFromTheSignal(t *testing.T) {
	claim := verifyOne(t, seTracksAMP(), evidence.Setting{Prior: "rademacher", Model: "tensor:3", Delta: 0.2, N: 5000, Runs: 32})
	if point, _ := claim.Featured(); claim.Verdict != evidence.Holds || !(point.Predicted[point.Index] < 0.5) {
		t.Errorf("%s (%s): %s", claim.Verdict, claim.Reason, point)
	}
}
