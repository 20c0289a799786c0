package report_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// runOf holds a claim that no suite lists. It predicts 1 ± 0.1 at three points, and its decoy predicts 2.
func runOf(seed uint64, measured float64) report.Run {
	truth := evidence.Comparison{Name: "height", Relation: evidence.Equal, Axis: "step", Origin: "a ruler"}
	for step := range 3 {
		truth.Add(float64(step), measured, 1, 0.1)
	}
	wrong := truth
	wrong.Predicted = []float64{2, 2, 2}
	return report.Run{Name: fmt.Sprint("seed", seed), File: &evidence.File{
		Format: evidence.Format, Provenance: evidence.Provenance{Version: "1", Seed: seed, Processor: "abacus", FalseAlarmRate: 0.001},
		Claims: []evidence.Claim{{
			About:   evidence.About{ID: "unit-height", Statement: "The height is 1.", Source: "Theorem 99 and (7), before Lemma 5"},
			Verdict: evidence.Holds, Command: fmt.Sprint("measure --seed ", seed), Decoys: []evidence.Decoy{{Name: "twice as high"}},
			Cases: []evidence.Case{{
				Setting: evidence.Setting{Prior: "rademacher"}, Seed: seed,
				Comparisons: []evidence.Comparison{truth}, Decoys: []evidence.DecoyTrial{{Name: "twice as high", Comparison: wrong}},
			}},
		}},
	}}
}

func merged(t testing.TB, runs ...report.Run) *report.Report {
	t.Helper()
	r, err := report.Merge(runs...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func ExampleMerge() {
	r, _ := report.Merge(runOf(1, 1.05), runOf(2, 1.25))
	fmt.Println(r.Claims[0].Verdict, "-", r.Claims[0].Reason)
	// Output: violated - rademacher: height at step = 0: measured 1.25, predicted 1, tolerance 0.1
}

func TestACaseThatTwoRunsHoldCountsOnce(t *testing.T) {
	thorough := runOf(1, 1.01)
	thorough.Provenance.Thorough = true
	r := merged(t, runOf(1, 1), runOf(2, 1), runOf(1, 1), thorough)
	if claim := r.Claims[0]; len(r.Runs) != 4 || len(claim.Cases) != 3 || len(claim.Decoys) != 1 || !claim.Decoys[0].Rejected || claim.Verdict != evidence.Holds {
		t.Errorf("got %+v", r)
	}
}

func TestRunsMustAgreeToTheBitOnOneProcessorAndWithinToleranceOnTwo(t *testing.T) {
	elsewhere := func(measured float64) report.Run {
		run := runOf(1, measured)
		run.Provenance.Processor = "slide rule"
		return run
	}
	reworded, otherDecoy := runOf(2, 1), runOf(1, 1)
	reworded.Claims[0].Statement = "The height is 2."
	otherDecoy.Claims[0].Cases[0].Decoys[0].Comparison.Predicted[0] = 3
	merged(t, runOf(1, 1), elsewhere(1.01))
	for _, c := range []struct {
		second report.Run
		cause  string
	}{{runOf(1, 1+1e-15), "height"}, {elsewhere(1.5), "height"}, {elsewhere(1.15), "the outcome"}, {otherDecoy, "the decoys"}, {reworded, "differently"}} {
		c.second.Name = "b.json"
		_, err := report.Merge(runOf(1, 1), c.second)
		if !errors.As(err, new(*errs.InputError)) || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), `"seed1" and "b.json"`) {
			t.Errorf("got %v, want an input error with both names and %q", err, c.cause)
		}
	}
}

func TestFiguresGetDistinctPlainFileNames(t *testing.T) {
	run := runOf(1, 1)
	run.Claims[0].ID = "../My Claim"
	run.Claims[0].Cases[0].Figures = []evidence.Figure{{Name: "a/b"}, {Name: "A-b"}, {Name: "a-b-2"}, {}}
	var stems []string
	for _, figure := range merged(t, run, runOf(1, 1)).Figures() {
		stems = append(stems, figure.Stem)
	}
	if want := []string{"my-claim-a-b", "my-claim-a-b--2", "my-claim-a-b-2", "my-claim", "unit-height-comparison"}; !slices.Equal(stems, want) {
		t.Errorf("got %v, want %v", stems, want)
	}
}

func TestAGrossDecoyThatSurvivesStaysGrossInAMerge(t *testing.T) {
	run := runOf(1, 1)
	run.Claims[0].Decoys = append(run.Claims[0].Decoys, evidence.Decoy{Name: "no height", Gross: true})
	if claim := merged(t, runOf(2, 1), run).Claims[0]; claim.Verdict != evidence.Inconclusive {
		t.Errorf("the claim %s", claim.Verdict)
	}
}

func TestAFigureGetsTheToleranceAndTheFailuresOfTheComparisonThatItShows(t *testing.T) {
	figures := merged(t, builtInAndViolated()[1]).Figures()
	if len(figures) != 2 {
		t.Fatalf("%d figures, want the violation's and the claim's own", len(figures))
	}
	for _, figure := range figures {
		band, failing := figure.Regions[0], figure.Series[len(figure.Series)-1]
		if got, want := fmt.Sprint(band.Low[0], band.High[0], failing.X, failing.Y), "0.9 1.1 [1] [1.3]"; got != want || failing.Style != evidence.Failing {
			t.Errorf("%s has %s, want %s", figure.Name, got, want)
		}
	}
}

func TestAMissTooSmallToSeeIsDrawnAsADifference(t *testing.T) {
	run := runOf(1, 1)
	c := &run.Claims[0].Cases[0].Comparisons[0]
	c.Measured, c.Predicted = []float64{1, 20.5, 40}, []float64{1, 20, 40}
	if figure := merged(t, run).Figures()[0]; figure.Y.Label != "measured − predicted" || !slices.Equal(figure.Series[0].Y, []float64{0, 0.5, 0}) {
		t.Errorf("got %+v", figure)
	}
}

func TestASampledValueFindsItsToleranceOnAnyAxisAndInAnyComparison(t *testing.T) {
	run := runOf(1, 1)
	c := &run.Claims[0].Cases[0]
	c.Comparisons = []evidence.Comparison{{Relation: evidence.Equal}, {Relation: evidence.AtMost}}
	c.Comparisons[0].AddEstimate(10, evidence.Estimate{Value: 0.7, StandardError: 0.1}, 0.5, 0.25)
	c.Comparisons[1].AddEstimate(20, evidence.Estimate{Value: 1.7, StandardError: 0.1}, 2, 0.5)
	c.Figures = []evidence.Figure{{Series: []evidence.Series{
		{Style: evidence.Points, X: []float64{0.1, 0.05}, Y: []float64{math.Nextafter(0.7, 1), 1.7}},
		{Style: evidence.Points, X: []float64{10, 20}, Y: []float64{0.71, 1.71}},
	}}}
	bands := merged(t, run).Figures()[0].Regions
	if got, want := fmt.Sprint(len(bands), bands[0].X, bands[0].Low, bands[0].High), "1 [0.05 NaN 0.1] [2 NaN 0.25] [2.5 NaN 0.75]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
