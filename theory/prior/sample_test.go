package prior_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

func TestEachEntryOfASignalHasThePriorsMoments(t *testing.T) {
	const signals, n = 20_000, 3
	p := prior.MustParse("mixture:-2=0.1,0=0.25,normal(1,0.5)=0.6,3=0.05")
	for name, sample := range map[string]func([]float64, random.Seed){"independent": p.Sample, "fixed composition": p.SampleComposition} {
		var entries [n][]float64
		for k := range signals {
			var signal [n]float64
			sample(signal[:], random.Seed(1).At(k))
			for i, s := range signal {
				entries[i] = append(entries[i], s)
			}
		}
		for i := range 4 * n {
			order := i/n + 1
			got, want := stat.MomentAbout(float64(order), entries[i%n], 0, nil), p.Moment(order)
			if math.Abs(got-want) > 5*math.Sqrt((p.Moment(2*order)-want*want)/signals) {
				t.Errorf("%s: moment %d of entry %d is %v, want %v", name, order, i%n, got, want)
			}
		}
	}
}

func TestAFixedCompositionHasItsExpectedCount(t *testing.T) {
	signal := make([]float64, 1010)
	for seed := range random.Seed(20) {
		prior.MustParse("bernoulli:0.02").SampleComposition(signal, seed)
		if ones := floats.Sum(signal); ones != 20 && ones != 21 {
			t.Errorf("seed %d: %v ones, expected 20.2", seed, ones)
		}
	}
}
