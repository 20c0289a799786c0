package main

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/numerics/random"
)

func TestEveryFaultStillHasItsLine(t *testing.T) {
	for _, f := range append(faults, withoutCertificates) {
		if _, err := f.apply("../.."); err != nil {
			t.Error(err)
		}
	}
}

func TestAnAuditOfNoSeedsDoesNotPass(t *testing.T) {
	if err := (seedsCommand{}).Run(t.Context()); err == nil {
		t.Error("it passed")
	}
}

func TestCalibrationCatchesAStandardErrorThatIsTooSmall(t *testing.T) {
	for understated, honest := range map[float64]bool{1: true, 1.6: false} {
		var spreads calibration
		for seed := range random.Seed(200) {
			rng, runs := seed.Rand(), make([]float64, 8)
			for i := range runs {
				runs[i] = 0.3 + rng.NormFloat64()
			}
			estimate, comparison := evidence.MeanOf(runs), evidence.Comparison{Relation: evidence.Equal}
			estimate.StandardError /= understated
			comparison.AddEstimate(0, estimate, 0, 0.3)
			spreads.add(evidence.Claim{Cases: []evidence.Case{{Comparisons: checks.Comparisons{comparison}}}})
		}
		if summary := spreads.summaries()[0]; summary.honest() != honest {
			t.Errorf("understated %v times: %+v", understated, summary)
		}
	}
}

func TestStandardisedDeviationsHaveTheSpreadThatTolerancesAssume(t *testing.T) {
	if testing.Short() {
		t.Skip("runs every sampling claim under several seeds")
	}
	var spreads calibration
	for _, claim := range paper.Suite().Claims {
		for seed := uint64(1); claim.Samples() && seed <= 8; seed++ {
			given := evidence.Setting{Prior: "community:0.3"}
			file, err := checks.Verify(t.Context(), checks.Request{
				Claims: []*checks.Claim{claim}, Given: given, Options: checks.Options{Seed: seed, Effort: checks.Quick, SkipDecoys: true},
			})
			if err != nil {
				t.Fatal(err)
			}
			spreads.add(file.Claims[0])
		}
	}
	var squares, count float64
	for _, s := range spreads.summaries() {
		if !s.honest() || s.worst > 1 {
			t.Errorf("%+v", s)
		}
		if !math.IsNaN(s.spread) {
			squares, count = squares+s.spread*s.spread, count+1
		}
	}
	// Nine independent claims with 7 degrees of freedom each: χ²/63 lies within [0.5, 1.7] but once in 1,000.
	if variance := squares / count; count < 20 || variance < 0.5 || variance > 1.7 {
		t.Errorf("%v comparisons have a mean variance of %v", count, variance)
	}
}

func TestALineHasAMutantForEachOperatorConstantAndIndex(t *testing.T) {
	mutants, err := mutantsOf("f.go", "package p\nfunc f() {\n\tif err != nil {\n\t\tsum += x[i] * 0.25 / 2\n\t}\n}\n")
	var got []string
	for _, m := range mutants {
		got = append(got, strings.TrimPrefix(m.name, "f.go: "))
	}
	want := []string{
		"sum -= x[i] * 0.25 / 2", "sum += x[i] * 0.25 * 2", "sum += x[i] / 0.25 / 2",
		"sum += x[i+1] * 0.25 / 2", "sum += x[i] * 0.500000000000000 / 2", "sum += x[i] * 0.25 / 3",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestOnlyAChangeBeyondRoundingChangesAResult(t *testing.T) {
	for other, same := range map[string]bool{
		`{"e":0.25000000000001,"seconds":9}`: true, `{"e":0.2500001,"seconds":1}`: false, `{"e":null,"seconds":1}`: false, `{"e":-0.25,"seconds":1}`: false,
	} {
		if sameBeyondRounding(`{"e":0.25,"seconds":1}`, other) != same {
			t.Errorf("%s: want %v", other, same)
		}
	}
}

func TestAnAuditResumesFromItsLedger(t *testing.T) {
	path, calls := filepath.Join(t.TempDir(), "ledger.jsonl"), 0
	for _, key := range []string{"a", "b", "a"} {
		kept, err := openLedger[int](path)
		if err != nil {
			t.Fatal(err)
		}
		got, err := kept.get(key, func() (int, error) { calls++; return calls, nil })
		if want := map[string]int{"a": 1, "b": 2}[key]; err != nil || got != want {
			t.Errorf("%s: %d, %v", key, got, err)
		}
	}
}
