package replica_test

import (
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func TestAGaussianPriorsMismatchedMomentsAreThoseOfItsLinearDenoiser(t *testing.T) {
	const overlap, power, delta = 0.3, 0.7, 0.4
	strength, precision := overlap/delta, power/delta
	wantOverlap, wantPower := strength/(1+precision), (strength*strength+precision)/(1+precision)/(1+precision)
	gotOverlap, gotPower := replica.NewChannel(prior.MustParse("gaussian")).MismatchedMoments(overlap, power, delta)
	if math.Abs(gotOverlap-wantOverlap) > replica.MismatchAccuracy || math.Abs(gotPower-wantPower) > replica.MismatchAccuracy {
		t.Errorf("the moments are %v and %v, want %v and %v", gotOverlap, gotPower, wantOverlap, wantPower)
	}
}
