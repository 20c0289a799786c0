package golden_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func ExampleLookup() {
	entry, _, _ := golden.Lookup("bernoulli:0.02")
	fmt.Println(entry.Thresholds.RS[:32])
	// Output: 0.001236166537547455756577669969
}

func storedEntry(t *testing.T, recipe golden.Recipe) golden.Entry {
	t.Helper()
	entry, found, err := golden.Lookup(recipe.Prior)
	if err != nil || !found {
		t.Fatalf("%s is not in the table (%v): run go generate ./golden", recipe.Prior, err)
	}
	return entry
}

// audit compares float64 values with the table, and keeps the worst relative error under each heading.
type audit struct {
	*testing.T
	worst  map[string]float64
	values int
}

func (a *audit) compare(place string, accuracy float64, exact []twin.Decimal, got []float64, headings ...string) {
	a.Helper()
	want := make([]float64, len(exact))
	for i, value := range exact {
		want[i] = golden.Float64(value)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(accuracy, 0), cmpopts.EquateEmpty()); diff != "" {
		a.Errorf("%s, %s (-golden +float64):\n%s", place, headings[0], diff)
		return
	}
	a.values += len(want)
	for i, x := range want {
		if x == 0 || math.IsInf(x, 1) {
			continue
		}
		value, _ := new(big.Float).SetPrec(200).SetString(string(exact[i]))
		miss, _ := value.Sub(value, big.NewFloat(got[i])).Float64()
		for _, heading := range headings {
			a.worst[heading] = max(a.worst[heading], math.Abs(miss/x))
		}
	}
}

// signalStrength names the regime of γ by how far apart, in units of noise, it puts the outermost atoms.
func signalStrength(p *prior.Prior, snr float64) string {
	switch apart := math.Sqrt(snr) * p.Gap(len(p.Components)-1, 0); {
	case apart < 0.1:
		return "weak signal"
	case apart <= 10:
		return "moderate signal"
	}
	return "strong signal"
}

// With -v this prints the figures of docs/methods/accuracy.md.
func TestTheFloat64CodeMatchesTheWholeTable(t *testing.T) {
	a := &audit{T: t, worst: map[string]float64{}}
	for _, recipe := range golden.Recipes() {
		entry := storedEntry(t, recipe)
		curve, exact := must(replica.Analyse(t.Context(), prior.MustParse(entry.Prior))), entry.Thresholds
		if len(curve.Turns) != exact.TurningPoints {
			t.Errorf("%s has %d turning points, want %d", entry.Prior, len(curve.Turns), exact.TurningPoints)
		}
		got := []float64{curve.Thresholds.AMP, curve.Thresholds.RS, curve.Thresholds.Spinodal, curve.Thresholds.Spectral}
		for _, transition := range curve.Transitions {
			got = append(got, transition.Delta)
		}
		want := append([]twin.Decimal{exact.AMP, exact.RS, exact.Spinodal, exact.Spectral}, exact.Transitions...)
		a.compare(entry.Prior, replica.ThresholdAccuracy, want, got, entry.Regime+": thresholds")

		for _, row := range entry.Channel {
			snr := row.SNR.Float64()
			point, exact := curve.At(snr), []twin.Decimal{row.MMSE, row.Overlap, row.Information}
			for i, got := range []float64{point.MMSE, point.Overlap, curve.Information(snr)} {
				name := []string{": mmse", ": overlap", ": information"}[i]
				a.compare(fmt.Sprint(entry.Prior, " at γ = ", row.SNR), replica.Accuracy, exact[i:i+1], []float64{got},
					entry.Regime+name, signalStrength(curve.Prior, snr)+name)
			}
		}
		for _, row := range entry.Solutions {
			want, got = nil, nil
			for _, point := range row.Points {
				want = append(want, point.E, point.Potential)
			}
			for _, point := range must(curve.Solve(row.Delta.Float64())).Stationary {
				got = append(got, point.MMSE, point.Potential)
			}
			a.compare(fmt.Sprint(entry.Prior, " at Δ = ", row.Delta), replica.ThresholdAccuracy, want, got, entry.Regime+": stationary points")
		}
	}
	t.Logf("%d values on %d priors", a.values, len(golden.Recipes()))
	for _, heading := range slices.Sorted(maps.Keys(a.worst)) {
		t.Logf("%-50s %.1e", heading, a.worst[heading])
	}
}

func TestTheTableFollowsItsRecipes(t *testing.T) {
	for _, recipe := range golden.Recipes() {
		entry := storedEntry(t, recipe)
		stored := golden.Recipe{Prior: entry.Prior, Regime: entry.Regime}
		for _, row := range entry.Channel {
			stored.SNRs = append(stored.SNRs, string(row.SNR))
		}
		for _, row := range entry.Solutions {
			stored.Deltas = append(stored.Deltas, string(row.Delta))
		}
		if diff := cmp.Diff(recipe, stored, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("run go generate ./golden (-recipe +table):\n%s", diff)
		}
	}
}

func TestRecomputedEntriesAreTheStoredOnes(t *testing.T) {
	sample := []string{"community:0.05", "bernoulli:0.04139156"}
	if !testing.Short() {
		sample = append(sample, "bernoulli:1e-10", "sparse-rademacher:0.09", "atoms:1000=0.3,1001=0.7")
	}
	recipes := golden.Recipes()
	for _, text := range sample {
		recipe := recipes[slices.IndexFunc(recipes, func(r golden.Recipe) bool { return r.Prior == text })]
		fresh := must(recipe.Compute(t.Context(), golden.Digits))
		if diff := cmp.Diff(must(json.Marshal(storedEntry(t, recipe))), must(json.Marshal(fresh))); diff != "" {
			t.Errorf("%s (-stored +recomputed):\n%s", text, diff)
		}
	}
}
