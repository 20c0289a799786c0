package replica_test

import (
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func TestAMatchedStepIsStateEvolution(t *testing.T) {
	for _, text := range []string{"bernoulli:0.02", "community:0.05", "gauss-bernoulli:0.1", "atoms:1000=0.5,1001=0.3,1009=0.2"} {
		c := replica.NewChannel(prior.MustParse(text))
		for _, snr := range []float64{0, 0.01, 1, 30, 1e3, 1e4, 1e5, 2e6, 1e8} {
			got, want := c.MismatchedStep(3*snr, 3*snr, 3), c.At(snr).MMSE
			if !(math.Abs(got-want) <= replica.MismatchAccuracy*(c.Prior.Variance+want)) {
				t.Errorf("%s at γ = %v: got %v, want %v", text, snr, got, want)
			}
		}
	}
}

func TestAMismatchedStepHasTheGaussianClosedForm(t *testing.T) {
	const strength, precision = -1.5, 4.0
	// η = B/(1 + A), so η − S = ((strength − 1 − A) S + √A Z)/(1 + A).
	const bias, shrink = strength - 1 - precision, 1 / (1 + precision)
	want := (bias*bias + precision) * shrink * shrink
	if got := replica.NewChannel(prior.MustParse("gaussian")).MismatchedStep(strength/2, precision/2, 0.5); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}
