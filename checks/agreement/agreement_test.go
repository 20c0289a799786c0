package agreement_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/spikecheck/spikecheck/checks/agreement"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExampleTopic_Compare() {
	entry, _, _ := golden.Lookup(golden.Subject{Prior: "bernoulli:0.02"})
	curve, _ := replica.Analyse(context.Background(), prior.MustParse(entry.Prior))
	comparisons, _ := agreement.Rings.Compare(context.Background(), curve, entry)
	fmt.Printf("%s: %.10g against %.10g\n", comparisons[0].Name, comparisons[0].Measured[0], comparisons[0].Predicted[0])
	// Output: coupled threshold at w = 1 and L = 16: 0.001240550099 against 0.001240550099
}

// With -v this prints the figures of docs/methods/accuracy.md.
func TestTheFloat64CodeMatchesTheWholeTable(t *testing.T) {
	topics := []string{
		agreement.Channel: "channel", agreement.Thresholds: "thresholds", agreement.Solutions: "stationary points",
		agreement.Corrections: "κ", agreement.Trajectories: "trajectories", agreement.Rings: "coupled thresholds",
	}
	entries, worst, values := must(golden.Table()), map[string]float64{}, 0
	for _, entry := range entries {
		curve := must(replica.AnalyseModel(t.Context(), spike.MustParse(entry.Model, entry.ColumnPrior), prior.MustParse(entry.Prior)))
		for topic, name := range topics {
			for _, c := range must(agreement.Topic(topic).Compare(t.Context(), curve, entry)) {
				for i, got := range c.Measured {
					heading, want := entry.Regime+": "+name, c.Predicted[i]
					values++
					if got == want {
						continue
					}
					worst[heading] = max(worst[heading], math.Abs(got/want-1))
					if !(math.Abs(got-want) <= c.Tolerance[i]) {
						t.Errorf("%v, %s at %g: got %v, want %v within %.1e", entry.Subject, c.Name, c.X[i], got, want, c.Tolerance[i])
					}
				}
			}
		}
	}
	t.Logf("%d values in %d cases", values, len(entries))
	for _, heading := range slices.Sorted(maps.Keys(worst)) {
		t.Logf("%-50s %.1e", heading, worst[heading])
	}
}
