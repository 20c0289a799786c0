package posterior

import (
	"math"
	"slices"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func TestStrataTogetherHaveTheLawOfThePrior(t *testing.T) {
	const n, draws = 2, 100_000
	p := prior.MustParse("atoms:-1=0.15,0=0.45,1=0.32,2=0.07999,3=1e-5")
	s, rng, signal := newStrata(p, n), random.Seed(1).Rand(), make([]float64, n)
	if s.rare() != 3 || s.blank() {
		t.Fatalf("%d atoms are rare", s.rare())
	}
	// The estimate of a signal's probability, and the sum of squares that bounds its variance.
	sums, squares := map[[n]float64]float64{}, map[[n]float64]float64{}
	add := func(weight float64) {
		sums[[n]float64(signal)] += weight / draws
		squares[[n]float64(signal)] += weight * weight / draws / draws
	}
	for range draws {
		weight := s.drawRare(signal, rng)
		add(weight)
		s.drawUsual(signal, rng)
		add(1 - weight)
	}
	for _, a := range p.Components {
		for _, b := range p.Components {
			pair, want := [n]float64{a.Mean, b.Mean}, a.Mass*b.Mass
			if want > 1e-9 && !(math.Abs(sums[pair]-want) < 4*math.Sqrt(squares[pair]) && math.Sqrt(squares[pair]) < 0.05*want) {
				t.Errorf("%v has the probability %v ± %v, want %v", pair, sums[pair], math.Sqrt(squares[pair]), want)
			}
		}
	}
}

func TestEachRareAtomIsMetInAFairShareOfTheRuns(t *testing.T) {
	s := newStrata(prior.MustParse("atoms:0=0.989999999,1=0.01,8=1e-9"), 10)
	if !s.blank() || math.Abs(s.picked[0]-0.25) > 1e-6 || math.Abs(s.picked[1]-0.75) > 1e-6 {
		t.Errorf("the strata are picked with %v", s.picked)
	}
}

func TestTheCompositionOfUsualSignalsHasItsMoments(t *testing.T) {
	// Without the far atom, S²/4 is 1/4 or 9/4, with odds of 3 to 1.
	mean, variance := newStrata(prior.MustParse("atoms:-1=0.749925,3=0.249975,50=0.0001"), 10).usualSquares(2)
	if math.Abs(mean-0.75) > 1e-12 || math.Abs(variance-0.75) > 1e-12 {
		t.Errorf("mean %v and variance %v", mean, variance)
	}
}

func TestARareFarAtomNeitherBiasesNorEscapesTheEstimate(t *testing.T) {
	// One variable is seen through s² + √Δ z, which is the scalar channel of the squared atoms.
	for text, squared := range map[string]string{
		"atoms:0=0.5,1=0.4999,20=1e-4": "atoms:0=0.5,1=0.4999,400=1e-4",
		"atoms:0=0.5,1=0.499,5=1e-3":   "atoms:0=0.5,1=0.499,25=1e-3",
	} {
		want := replica.NewChannel(prior.MustParse(squared)).Information(1)
		for _, runs := range []int{399, 400, 4000} {
			for seed := range random.Seed(4) {
				values, err := gaussianModel(text, 1, 1).Information(t.Context(), runs, seed)
				if got, spread := meanAndError(values); err != nil || !(math.Abs(got-want) < 4*spread && spread < 0.1*want) {
					t.Errorf("%s, %d runs, seed %d: %v ± %v, want %v; %v", text, runs, seed, got, spread, want, err)
				}
			}
		}
	}
}

func TestEveryControlHasMeanZero(t *testing.T) {
	for _, text := range []string{"atoms:-2=0.1,-1=0.3,1=0.4,3=0.2", "atoms:1=0.5,2=0.499,30=1e-3"} {
		sums, err := gaussianModel(text, 5, 20).Sums(t.Context(), 3000, 1)
		if err != nil {
			t.Fatal(err)
		}
		for k := range sums[0].appendControls(nil) {
			var values []float64
			for _, s := range sums {
				values = append(values, s.appendControls(nil)[k])
			}
			if mean, spread := meanAndError(values); !(math.Abs(mean) < 4*spread) {
				t.Errorf("%s: control %d has the mean %v ± %v", text, k, mean, spread)
			}
		}
	}
}

func TestNoRunMeetsCoefficientsThatWereFittedToIt(t *testing.T) {
	// The first half has the slope 2 on one control, and the second the slope 5.
	sums, values := make([]Sum, leastControlledRuns), make([]float64, leastControlledRuns)
	rng, slopes := random.Seed(1).Rand(), [2]float64{2, 5}
	for r := range sums {
		sums[r].noise[3], sums[r].composition[0] = rng.NormFloat64(), rng.NormFloat64()
		values[r] = 7 + slopes[2*r/len(sums)]*sums[r].noise[3] - sums[r].composition[0]
	}
	if few := Controlled(sums[1:], slices.Clone(values[1:])); !slices.Equal(few, values[1:]) {
		t.Error("too few runs were corrected")
	}
	for r, got := range Controlled(sums, values) {
		half := 2 * r / len(sums)
		if want := 7 + (slopes[half]-slopes[1-half])*sums[r].noise[3]; math.Abs(got-want) > 1e-6 {
			t.Fatalf("run %d: %v, want %v", r, got, want)
		}
	}
}
