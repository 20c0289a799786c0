package amp_test

import (
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// For a Gaussian prior of variance v, mmse(γ) = 1/(1/v + γ), so state evolution is one line.
func TestASideChannelAndAStartAtTheSignalFollowStateEvolution(t *testing.T) {
	const v, delta, n = 2, 3, 100_000
	for _, e := range []amp.Experiment{{Side: 0.3}, {FromSignal: true}, {Side: 0.3, FromSignal: true}} {
		e.Prior, e.Delta, e.N, e.Steps, e.Runs = prior.MustParse("mixture:normal(0,2)=1"), delta, n, 3, 1
		want := 1 / (1./v + e.Side)
		if e.FromSignal {
			want = 0
		}
		for step, m := range must(e.Run(t.Context()))[0] {
			// The mean of n squared Gaussians spreads by √(2/n) of itself, and each step adds as much again.
			if tolerance := 4 * math.Sqrt(2*float64(step+1)/n) * want; math.Abs(m.MSE-want) > tolerance || math.Abs(m.Variance-want) > tolerance {
				t.Errorf("side %v, from the signal %v, step %d: got %+v, want an error of %v", e.Side, e.FromSignal, step, m, want)
			}
			want = 1 / (1./v + e.Side + (v-want)/delta)
		}
	}
}
