package fuzz_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/fuzz"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// atMost returns the claim that a quantity never exceeds a bound.
func atMost(bound float64, uses checks.Fields, quantity func(*checks.Trial) float64) []*checks.Claim {
	return []*checks.Claim{{
		About: evidence.About{ID: "conjecture"}, Uses: uses,
		Check: checks.Plain(func(_ context.Context, t *checks.Trial) (checks.Comparisons, error) {
			c := evidence.Comparison{Name: "quantity", Relation: evidence.AtMost}
			c.Add(0, quantity(t), bound, 1e-9)
			return checks.Comparisons{c}, nil
		}),
	}}
}

func components(t *checks.Trial) float64 { return float64(len(t.P0.Components)) }

func search(t *testing.T, request fuzz.Request) *fuzz.Report {
	t.Helper()
	report, err := fuzz.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func onlyCounterexample(t *testing.T, request fuzz.Request) fuzz.Finding {
	t.Helper()
	report := search(t, request)
	if len(report.Counterexamples) != 1 || report.Verdict() != evidence.Violated {
		t.Fatalf("%s with %+v, want one counterexample", report.Verdict(), report.Counterexamples)
	}
	return report.Counterexamples[0]
}

func TestAReportIsTheSameOnAnyNumberOfCores(t *testing.T) {
	request := fuzz.Request{Claims: atMost(4, checks.Delta, components), Cases: 40, Seed: 7}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := search(t, request)
	runtime.GOMAXPROCS(5)
	if diff := cmp.Diff(alone, search(t, request), cmpopts.IgnoreFields(fuzz.Report{}, "Seconds"), cmpopts.IgnoreUnexported(fuzz.Report{})); diff != "" {
		t.Error(diff)
	}
	request.Seed++
	if cmp.Equal(alone.Classes, search(t, request).Classes) {
		t.Error("another seed drew the same cases")
	}
}

func TestACounterexampleShrinksToFewAtomsAndShortDecimals(t *testing.T) {
	found := onlyCounterexample(t, fuzz.Request{Cases: 100, Priors: draw.Discrete, Claims: atMost(0, checks.Delta|checks.Coupling, func(t *checks.Trial) float64 {
		return min(components(t)-3, float64(t.Window-2), float64(t.Length-20))
	})})
	if len(prior.MustParse(found.Prior).Components) != 4 || len(found.Prior) > 60 || len(chance.SimplerDeltas(found.Delta)) > 0 || found.Window != 3 || found.Length != 21 {
		t.Errorf("%s shrank to %s", found.Drawn, found.Setting)
	}
	if found.Cause != fuzz.Statement || found.Command != "" {
		t.Errorf("cause %s (%s), command %q", found.Cause, found.Confirmation, found.Command)
	}
}

func TestTheTwinTellsWrongNumbersFromAWrongStatement(t *testing.T) {
	found := onlyCounterexample(t, fuzz.Request{Cases: 1, Priors: func(draw.Source) string { return "bernoulli:0.02" }, Claims: atMost(0, 0, func(t *checks.Trial) float64 {
		t.Curve.Thresholds.RS *= 1 + 1e-8 // as a fault in the solver would
		return 1
	})})
	if found.Cause != fuzz.Numerics {
		t.Errorf("cause %s (%s)", found.Cause, found.Confirmation)
	}
	found = onlyCounterexample(t, fuzz.Request{Cases: 1, Given: evidence.Setting{Prior: "gaussian"}, Claims: atMost(0, 0, components)})
	if found.Cause != fuzz.Statement {
		t.Errorf("a Gaussian prior has cause %s (%s)", found.Cause, found.Confirmation)
	}
}

func TestAPanicOrANaNIsAFindingAndTheSearchGoesOn(t *testing.T) {
	for reason, quantity := range map[string]func(*checks.Trial) float64{
		"panic in fuzz_test.": func(t *checks.Trial) float64 { return []float64{0, 0, 0}[len(t.P0.Components)] },
		"NaN in quantity":     func(t *checks.Trial) float64 { return math.Sqrt(2 - components(t)) },
	} {
		report := search(t, fuzz.Request{Cases: 12, Claims: atMost(9, 0, quantity)})
		found := report.Counterexamples[0]
		if tally := report.Claims[0]; tally.Faults == 0 || tally.Holds == 0 || tally.Faults+tally.Holds != 12 {
			t.Errorf("%+v", tally)
		}
		if !strings.HasPrefix(found.Reason, reason) || found.Cause != fuzz.Check || len(prior.MustParse(found.Prior).Components) != 3 {
			t.Errorf("%+v, want %q on three atoms", found, reason)
		}
	}
}

func TestAStatisticalAlarmCountsOnlyIfFreshSeedsRepeatIt(t *testing.T) {
	sampled := func(alarms func(seed uint64) bool) fuzz.Request {
		return fuzz.Request{Cases: 4, Claims: atMost(0, checks.Runs, func(t *checks.Trial) float64 {
			t.Runs = 2
			if alarms(t.Seed) {
				return 1
			}
			return 0
		})}
	}
	report := search(t, sampled(func(seed uint64) bool { return seed == 2 }))
	if tally := report.Claims[0]; tally.FalseAlarms != 1 || tally.Holds != 3 || report.Verdict() != evidence.Holds {
		t.Errorf("%s: %+v", report.Verdict(), tally)
	}
	onlyCounterexample(t, sampled(func(uint64) bool { return true }))
}

func TestAnInterruptedSearchKeepsWhatItFound(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	report, err := fuzz.Run(ctx, fuzz.Request{For: time.Hour, Claims: atMost(2, 0, components), Found: func(fuzz.Finding) { interrupt() }})
	if !errors.Is(err, context.Canceled) || !report.Interrupted || report.Cases == 0 || len(report.Counterexamples) != 1 {
		t.Errorf("%v: %+v", err, report)
	}
}

func TestASearchThatDecidesNothingIsInconclusive(t *testing.T) {
	claims, _ := paper.Suite().Find("vanishing-bias") // which speaks only of centred priors
	if report := search(t, fuzz.Request{Cases: 2, Claims: claims, Given: evidence.Setting{Prior: "bernoulli:0.3"}}); report.Verdict() != evidence.Inconclusive {
		t.Errorf("%s: %+v", report.Verdict(), report.Claims)
	}
}

func TestEachInvariantNoticesACurveOfAnotherPrior(t *testing.T) {
	for _, claim := range paper.Suite().Invariants {
		curve := analyse(t, "bernoulli:0.02")
		curve.Prior = prior.MustParse("bernoulli:0.020000001")
		result, err := claim.Try(t.Context(), curve, evidence.Setting{Delta: 0.001}, checks.Options{})
		if verdict, _ := result.Outcome(); verdict != evidence.Violated {
			t.Errorf("%s: %s, %v", claim.ID, verdict, err)
		}
	}
}

func BenchmarkDefaultSearch(b *testing.B) {
	const cases = 400
	for b.Loop() {
		if _, err := fuzz.Run(b.Context(), fuzz.Request{Suite: paper.Suite(), Cases: cases, Seed: 1}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(cases*b.N)/b.Elapsed().Seconds(), "cases/s")
}
