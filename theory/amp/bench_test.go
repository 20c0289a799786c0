package amp

import (
	"testing"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

func BenchmarkExperiment(b *testing.B) {
	sparse, dense := prior.MustParse("bernoulli:0.02"), prior.MustParse("bernoulli:0.3")
	for name, e := range map[string]Experiment{
		"lazy":        {Prior: sparse, Delta: 0.0009, N: 1_000_000, Steps: 30, Runs: 1},
		"stored":      {Prior: sparse, Delta: 0.0009, N: 20_000, Steps: 30, Runs: 1, Stored: true},
		"many":        {Prior: dense, Delta: 0.06, N: 40_000, Steps: 14, Runs: 100},
		"rectangular": {Model: spike.MustParse("rectangular:1", "bernoulli:0.3"), Prior: dense, Delta: 0.06, N: 20_000, Steps: 14, Runs: 100},
		"tensor":      {Model: spike.MustParse("tensor:3", ""), Prior: dense, Delta: 0.008, N: 40_000, Steps: 14, Runs: 100},
		"spectral":    {Prior: prior.MustParse("rademacher"), Delta: 0.5, N: 100_000, Steps: 10, Runs: 4, FixedComposition: true},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := e.Run(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkCoupledExperiment(b *testing.B) {
	r, err := ring.New(1, 16)
	for err == nil && b.Loop() {
		_, err = CoupledExperiment{Prior: prior.MustParse("bernoulli:0.02"), Ring: r, Delta: 0.0011, N: 50_000, Steps: 30, Runs: 1}.Run(b.Context())
	}
	if err != nil {
		b.Fatal(err)
	}
}
