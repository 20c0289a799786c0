package replica_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
)

var benchmarkPriors = []struct{ name, text string }{
	{"2-atoms", "bernoulli:0.02"}, {"very-sparse", "bernoulli:1e-9"}, {"16-atoms", evenAtoms(16)},
	{"200-atoms", evenAtoms(200)}, {"gaussian-part", "gauss-bernoulli:0.1"},
}

func BenchmarkChannel(b *testing.B) {
	for _, p := range benchmarkPriors {
		channel := replica.NewChannel(prior.MustParse(p.text))
		b.Run(p.name, func(b *testing.B) {
			for b.Loop() {
				channel.At(7)
			}
		})
	}
}

func BenchmarkAnalyse(b *testing.B) {
	for _, model := range []string{"wigner", "tensor:3", "rectangular:2"} {
		for _, p := range benchmarkPriors {
			b.Run(model+"/"+p.name, func(b *testing.B) {
				for b.Loop() {
					setting{model: model, prior: p.text}.analyse(b)
				}
			})
		}
	}
	b.Run("rectangular:3/2-atoms-on-both-sides", func(b *testing.B) {
		for b.Loop() {
			setting{"rectangular:3", "bernoulli:0.02", "bernoulli:0.01"}.analyse(b)
		}
	})
}

// BenchmarkFamily is the job of the Numba baseline, parsing included.
func BenchmarkFamily(b *testing.B) {
	family, _ := spec.ParseFamily("bernoulli")
	rhos := floats.LogSpan(make([]float64, 2000), 1e-4, 0.04)
	for b.Loop() {
		if _, err := replica.FamilyThresholds(b.Context(), family, rhos); err != nil {
			b.Fatal(err)
		}
	}
}
