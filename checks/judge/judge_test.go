package judge_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/judge"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func Example() {
	j, _ := judge.New(judge.Setting{Prior: prior.MustParse("bernoulli:0.2"), Delta: 0.06, N: 4000}, 5)
	finding, _ := j.Judge(context.Background(), [][]float64{{0.1601, 0.1430, 0.1425, 0.1509, 0.1588, 0.1629}})
	fmt.Println(finding.Verdict, "at step", finding.FirstBadStep, "-", finding.Cause)
	// Output: violated at step 3 - no Onsager term
}

func usual(n int) plain { return plain{high: 1, rho: 0.2, delta: 0.06, n: n, steps: 5} }

// judgeOf returns a judge of p's setting, which does not know p's faults.
func judgeOf(t testing.TB, p plain, setting judge.Setting) func(runs ...[]float64) judge.Finding {
	t.Helper()
	setting.Prior, setting.Delta, setting.N = prior.MustParse(fmt.Sprintf("atoms:%v=1-%v,%v=%[2]v", p.low, p.rho, p.high)), p.delta, p.n
	j, err := judge.New(setting, p.steps)
	if err != nil {
		t.Fatal(err)
	}
	return func(runs ...[]float64) judge.Finding {
		finding, err := j.Judge(t.Context(), runs)
		if err != nil {
			t.Fatal(err)
		}
		return finding
	}
}

func TestAtMostOneCorrectTraceInAHundredIsRejected(t *testing.T) {
	sparse, exact := plain{high: 1, rho: 0.02, delta: 0.0008, n: 600, steps: 6}, plain{low: -1, high: 2, rho: 0.6, delta: 0.4, n: 600, steps: 4}
	for _, p := range []plain{usual(600), sparse, exact} {
		find, rejected := judgeOf(t, p, judge.Setting{}), 0
		runs := p.runs(100, 1)
		for _, run := range runs {
			if find(run).Verdict == evidence.Violated {
				rejected++
			}
		}
		if together := find(runs...); rejected > 1 || together.Verdict == evidence.Violated {
			t.Errorf("%+v: %d of 100 rejected; together %s: %s", p, rejected, together.Verdict, together.Reason)
		}
	}
}

func TestOneRunShowsAMissingOnsagerTerm(t *testing.T) {
	if testing.Short() {
		t.Skip("the matrix is large")
	}
	p := usual(4000)
	find := judgeOf(t, p, judge.Setting{})
	for _, run := range p.runs(4, 1) {
		if f := find(run); f.Verdict != evidence.Holds {
			t.Errorf("a correct run is %s: %s", f.Verdict, f.Reason)
		}
	}
	p.noOnsager = true
	for _, run := range p.runs(12, 2) {
		// The term first acts in the field of step 2.
		if f := find(run); f.Verdict != evidence.Violated || f.FirstBadStep < 2 {
			t.Errorf("a run without the term is %s at step %d", f.Verdict, f.FirstBadStep)
		}
	}
}

func TestEachFaultIsNamed(t *testing.T) {
	find := judgeOf(t, usual(1000), judge.Setting{})
	for _, c := range []struct {
		cause judge.Cause
		spoil func(*plain)
	}{
		{judge.NoOnsager, func(p *plain) { p.noOnsager = true }},
		{judge.RootOfDelta, func(p *plain) { p.rootInUpdates = true }},
		{judge.RootOfDelta, func(p *plain) { p.noRootInNoise = true }},
		{judge.OffByOne, func(p *plain) { p.fromStep1 = true }},
		{judge.OtherMetric, func(p *plain) { p.overlap = true }},
		{judge.OtherStart, func(p *plain) { p.informed = true }},
	} {
		p := usual(1000)
		c.spoil(&p)
		if f := find(p.runs(10, 3)...); f.Verdict != evidence.Violated || f.Cause != c.cause {
			t.Errorf("%+v: %s with cause %q, want %q", p, f.Verdict, f.Cause, c.cause)
		}
	}
}

func TestOtherCorrectCodesHoldOnceDescribed(t *testing.T) {
	if testing.Short() {
		t.Skip("each code needs simulations of its own")
	}
	for _, c := range []struct {
		setting judge.Setting
		change  func(*plain)
	}{
		{judge.Setting{}, func(p *plain) { p.exactComposition = true }},
		{judge.Setting{Metric: judge.Overlap}, func(p *plain) { p.overlap = true }},
		{judge.Setting{Start: judge.Signal}, func(p *plain) { p.informed = true }},
		{judge.Setting{Damping: 0.3}, func(p *plain) { p.damping = 0.3 }},
	} {
		p := usual(1000)
		c.change(&p)
		if f := judgeOf(t, p, c.setting)(p.runs(20, 4)...); f.Verdict != evidence.Holds {
			t.Errorf("%+v: %s: %s", c.setting, f.Verdict, f.Reason)
		}
	}
}

func TestANaNIsViolatedAtItsStep(t *testing.T) {
	p := usual(300)
	runs := p.runs(2, 1)
	runs[1][4], runs[1][5] = math.NaN(), math.Inf(1)
	if f := judgeOf(t, p, judge.Setting{})(runs...); f.Verdict != evidence.Violated || f.FirstBadStep != 4 || !strings.Contains(f.Reason, "run 2 is NaN") {
		t.Errorf("%s at step %d: %s", f.Verdict, f.FirstBadStep, f.Reason)
	}
}

func TestALongTraceIsJudgedToItsEnd(t *testing.T) {
	if testing.Short() {
		t.Skip("the simulations are long")
	}
	p := usual(100)
	p.steps = 42
	find, run := judgeOf(t, p, judge.Setting{}), p.runs(1, 1)[0]
	for _, step := range []int{41, 3} {
		if run[step] = math.NaN(); find(run).FirstBadStep != step {
			t.Errorf("a NaN at step %d is found at step %d", step, find(run).FirstBadStep)
		}
	}
}

func TestTooLittlePowerIsInconclusive(t *testing.T) {
	short := usual(1000)
	short.steps = 1
	for _, p := range []plain{usual(200), short} {
		if f := judgeOf(t, p, judge.Setting{})(p.runs(1, 1)...); f.Verdict != evidence.Inconclusive || f.Power > 0.5 {
			t.Errorf("%+v: %s with power %v", p, f.Verdict, f.Power)
		}
	}
}

func TestAHugeNIsJudgedFromASmallerOneAndRoundingIsForgiven(t *testing.T) {
	if testing.Short() {
		t.Skip("the simulations are large")
	}
	p := usual(1e9)
	p.steps = 3
	find, channel := judgeOf(t, p, judge.Setting{}), replica.NewChannel(prior.MustParse("bernoulli:0.2"))
	limit := func(delta, unit float64) (trace []float64) {
		for _, point := range channel.Evolve(0, delta, p.steps) {
			trace = append(trace, math.Round(point.MMSE*unit)/unit)
		}
		return trace
	}
	for _, unit := range []float64{1e9, 1e2} {
		if f := find(limit(p.delta, unit)); f.Verdict != evidence.Holds || f.SimulatedN > 1e5 {
			t.Errorf("state evolution, rounded to %v, is %s at n = %d: %s", 1/unit, f.Verdict, f.SimulatedN, f.Reason)
		}
	}
	off := limit(1.05*p.delta, 1e9)
	off[p.steps] = math.NaN() // spares the search for a cause
	if f := find(off); f.FirstBadStep < 1 || f.FirstBadStep == p.steps {
		t.Errorf("a Δ that is 5%% off shows at step %d", f.FirstBadStep)
	}
}

func BenchmarkJudge(b *testing.B) {
	runs := usual(4000).runs(1, 1)
	for b.Loop() {
		judgeOf(b, usual(4000), judge.Setting{})(runs...)
	}
}
