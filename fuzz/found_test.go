package fuzz_test

import (
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/fuzz"
)

func TestRectangularCasesThatOnceFailedNowHold(t *testing.T) {
	for _, found := range []struct {
		fault, claim string
		given        evidence.Setting
	}{
		{"two windows agreed by chance", "threshold-saturation", evidence.Setting{
			Prior: "atoms:-0.8=0.0017,-0.38=0.0017,-0.3=0.0013,0=0.9937,1=0.0016",
			Model: "rectangular:0.41", ColumnPrior: "atoms:-0.633=0.00372,-0.00264=0.49628,0.00264=0.49628,0.633=0.00372",
		}},
		{"a gain that had levelled off was inverted", "stationary-points", evidence.Setting{
			Prior: "atoms:1=1e-05,30=0.99999", Model: "rectangular:1", ColumnPrior: "atoms:0=0.9999383,0.125=3.29e-05,0.875=2.88e-05", Delta: 7e-8,
		}},
		{"a table's slope was integrated", "stationary-points", evidence.Setting{
			Prior: "bernoulli:0.0001", Model: "rectangular:63", ColumnPrior: "atoms:-10673.6=6.19e-06,-1187.2=4.31e-06,0=0.99998651,4995.2=2.99e-06", Delta: 0.2,
		}},
	} {
		claims, _ := paper.Suite().Find(found.claim)
		curve, err := checks.Analyse(t.Context(), found.given)
		if err != nil {
			t.Fatal(err)
		}
		result, err := claims[0].Try(t.Context(), curve, found.given, checks.Options{Effort: checks.Quick, SkipDecoys: true})
		if verdict, reason := result.Outcome(); err != nil || verdict != evidence.Holds {
			t.Errorf("%s: %s: %s, %v", found.fault, verdict, reason, err)
		}
	}
}

func TestCasesThatOnceFailedNowHold(t *testing.T) {
	for _, found := range []struct {
		fault, claim, prior string
		delta               float64
		window, length      int
	}{
		{"the equal-area integral kept the error of a larger one", "golden-agreement", "atoms:-9e-05=0.99990999795,1=9e-05,141=2e-09,370=5e-11", 0, 0, 0},
		{"one pin did not hold a wide front", "threshold-saturation", "bernoulli:3e-05", 0, 11, 77},
		{"one pin did not hold a terrace", "threshold-saturation", "atoms:-211=6.5e-09,-0.679=0.00412,-0.14=0.0356,-0.003=0.93108,0.366=0.0292,82=1.35e-07", 0, 1, 28},
		{"merged fronts left a plateau that the seed held up", "threshold-saturation", "atoms:-1.9151=4.25e-08,0.0000787=0.99985295433,0.06386=0.000147,3.8989=3.17e-09", 0, 2, 18},
		{"an overlap was flushed to 0 at an absolute size", "coupled-se-monotone", "atoms:0=0.6,3e+48=0.4", 3e192, 2, 24},
		{"the square of the solver's error was left out of a tolerance", "stationary-points", "atoms:6.7e-11=1,1=1e-45", 2e-52, 0, 0},
		{"a block that cannot move was pinned", "threshold-saturation", "mixture:0=1,normal(0,8e-12)=4e-17,-1e+07=7e-48", 0, 2, 11},
		{"adding a bias in float64 moved a narrow gap", "vanishing-bias", "atoms:-6.00000001e-06=0.695,-5.99999801e-06=0.005,1.399999999e-05=0.3", 4e-28, 0, 0},
		{"Δ on a loop of no depth had no minimum", "stationary-points", "atoms:0=0.958608434813846,0.0002=0.0413915651861542", 5.524405824948467e-18, 0, 0},
		{"a first minimum rounded to above v², which left E = v out", "se-monotone", "gauss-bernoulli:4.9e-10", 2.401e-19, 0, 0},
		{"the Δ just above Δ_AMP fell on v²", "threshold-order", "atoms:-0.0073=0.0163,0=0.9674,0.0073=0.0163", 0, 0, 0},
	} {
		t.Run(found.fault, func(t *testing.T) {
			claims, err := paper.Suite().WithInvariants().Find(found.claim)
			if err != nil {
				t.Fatal(err)
			}
			given := evidence.Setting{Prior: found.prior, Delta: found.delta, Window: found.window, Length: found.length}
			if report := search(t, fuzz.Request{Claims: claims, Cases: 1, Seed: 1, Given: given}); report.Verdict() != evidence.Holds {
				t.Errorf("%+v %+v %+v", report.Claims, report.Counterexamples, report.Undecided)
			}
		})
	}
}
