package golden_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/golden"
)

func ExampleLookup() {
	entry, _, _ := golden.Lookup(golden.Subject{Prior: "bernoulli:0.02"})
	fmt.Println(entry.Thresholds.RS[:32])
	// Output: 0.001236166537547455756577669969
}

func storedEntry(t *testing.T, recipe golden.Recipe) golden.Entry {
	t.Helper()
	entry, found, err := golden.Lookup(recipe.Subject)
	if err != nil || !found {
		t.Fatalf("%s is not in the table (%v): run go generate ./golden", recipe.Prior, err)
	}
	return entry
}

func TestTheTableFollowsItsRecipes(t *testing.T) {
	for _, recipe := range golden.Recipes() {
		entry := storedEntry(t, recipe)
		stored := golden.Recipe{Subject: entry.Subject, Regime: entry.Regime}
		for _, row := range entry.Channel {
			stored.SNRs = append(stored.SNRs, string(row.SNR))
		}
		for _, row := range entry.Solutions {
			stored.Deltas = append(stored.Deltas, string(row.Delta))
		}
		for _, row := range entry.Corrections {
			stored.Corrections = append(stored.Corrections, string(row.Delta))
		}
		for _, row := range entry.Evolutions {
			stored.Evolutions = append(stored.Evolutions, string(row.Delta))
		}
		for _, row := range entry.Rings {
			stored.Rings = append(stored.Rings, row.Ring)
		}
		for _, row := range entry.Finite {
			stored.FiniteDeltas = append(stored.FiniteDeltas, string(row.Delta))
		}
		if diff := cmp.Diff(recipe, stored, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("run go generate ./golden (-recipe +table):\n%s", diff)
		}
	}
}

func TestRecomputedEntriesAreTheStoredOnes(t *testing.T) {
	sample := []golden.Subject{{Prior: "bernoulli:0.04139156"}, {Prior: "gaussian"}}
	if !testing.Short() {
		sample = append(sample, golden.Subject{Prior: "bernoulli:1e-10"}, golden.Subject{Prior: "atoms:1000=0.3,1001=0.7"},
			golden.Subject{Prior: "rademacher", Model: "tensor:3"}, golden.Subject{Prior: "bernoulli:0.01", Model: "rectangular:2", ColumnPrior: "gaussian"})
	}
	recipes := golden.Recipes()
	for _, subject := range sample {
		recipe := recipes[slices.IndexFunc(recipes, func(r golden.Recipe) bool { return r.Subject == subject })]
		fresh := must(recipe.Compute(t.Context(), golden.Digits))
		if diff := cmp.Diff(must(json.Marshal(storedEntry(t, recipe))), must(json.Marshal(fresh))); diff != "" {
			t.Errorf("%v (-stored +recomputed):\n%s", subject, diff)
		}
	}
}
