package paper

import (
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

func TestSaturationOnAGivenRingStillMeetsTheLimit(t *testing.T) {
	claim := verifyOne(t, thresholdSaturation(), evidence.Setting{Prior: sparsePrior, Window: 4, Length: 32})
	if point, _ := claim.Featured(); claim.Verdict != evidence.Holds || !strings.Contains(point.Name, "limit of the coupled threshold") || claim.Sensitivity > 1e-7 {
		t.Errorf("%s: %s; %s", claim.Verdict, claim.Power(), point)
	}
}
