package replica_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"
	"testing"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// setting is a model and a prior, as the command line would give them.
type setting struct{ model, prior, columns string }

func (s setting) analyse(t testing.TB) *replica.Curve {
	t.Helper()
	curve, err := replica.AnalyseModel(t.Context(), spike.MustParse(s.model, s.columns), prior.MustParse(s.prior))
	if err != nil {
		t.Fatalf("%v: %v", s, err)
	}
	return curve
}

func solve(t testing.TB, curve *replica.Curve, delta float64) replica.Solution {
	t.Helper()
	solution, err := curve.Solve(delta)
	if err != nil {
		t.Fatalf("%v, %v at Δ = %v: %v", curve.Model, curve.Prior, delta, err)
	}
	return solution
}

// reference is one row of testdata/models.json, whose 25 digits come from FLINT.
type reference map[string]any

func references(t *testing.T, table string) []reference {
	t.Helper()
	text, err := os.ReadFile("testdata/models.json")
	var tables map[string][]reference
	if err != nil || json.Unmarshal(text, &tables) != nil || len(tables[table]) == 0 {
		t.Fatalf("no table %s: %v", table, err)
	}
	return tables[table]
}

func (r reference) setting() setting {
	s := setting{prior: fmt.Sprint(r["prior"])}
	switch r["model"] {
	case "tensor":
		s.model = fmt.Sprint("tensor:", r["order"])
	case "rectangular":
		s.model, s.columns = fmt.Sprint("rectangular:", r["aspect"]), fmt.Sprint(r["column_prior"])
	}
	return s
}

// numbers reads null as +∞.
func (r reference) numbers(keys ...string) (values []float64) {
	for _, key := range keys {
		value, err := strconv.ParseFloat(fmt.Sprint(r[key]), 64)
		if err != nil {
			value = math.Inf(1)
		}
		values = append(values, value)
	}
	return values
}

func TestThresholdsOfEveryModelMatchTheReference(t *testing.T) {
	for _, r := range references(t, "thresholds") {
		curve := r.setting().analyse(t)
		got := curve.Thresholds
		near(t, r.setting(), replica.Accuracy, r.numbers("delta_amp", "delta_rs", "delta_spinodal", "delta_spectral", "turning_points"),
			[]float64{got.AMP, got.RS, got.Spinodal, got.Spectral, float64(len(curve.Turns))})
	}
}

func TestSolutionsOfEveryModelMatchTheReference(t *testing.T) {
	for _, r := range references(t, "solve") {
		got := solve(t, r.setting().analyse(t), r.numbers("delta")[0])
		near(t, r.setting(), replica.Accuracy, r.numbers("mutual_information", "vector_mmse", "amp_mse"),
			[]float64{got.Best.Potential, got.Best.MMSE, got.AMP.MMSE})
	}
}

func TestTheCorrectionMatchesTheReference(t *testing.T) {
	for _, r := range references(t, "correction") {
		got := solve(t, r.setting().analyse(t), r.numbers("delta")[0])
		correction, _ := got.Correction()
		near(t, r.setting(), replica.Accuracy, r.numbers("mutual_information", "information_correction"), []float64{got.Best.Potential, correction.Kappa})
	}
}
