package judge_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/judge"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

func Example() {
	j, _ := judge.New(judge.Setting{Prior: prior.MustParse("bernoulli:0.2"), Delta: 0.06, N: 4000}, 5)
	finding, _ := j.Judge(context.Background(), [][]float64{{0.1601, 0.1430, 0.1425, 0.1509, 0.1588, 0.1629}})
	fmt.Println(finding.Verdict, "at step", finding.FirstBadStep, "-", finding.Cause)
	// Output: violated at step 3 - no Onsager term
}

func usual(n int) plain { return plain{high: 1, rho: 0.2, delta: 0.06, n: n, steps: 5} }

func (p plain) described(setting judge.Setting) judge.Setting {
	setting.Prior, setting.Delta, setting.N = prior.MustParse(fmt.Sprintf("atoms:%v=1-%v,%v=%[2]v", p.low, p.rho, p.high)), p.delta, p.n
	if p.columns > 0 {
		setting.Model = spike.MustParse(fmt.Sprintf("rectangular:%d/%d", p.columns, p.n), "")
	}
	return setting
}

// judgeOf returns a judge of p's setting, which does not know p's faults.
func judgeOf(t testing.TB, p plain, setting judge.Setting) func(runs ...[]float64) judge.Finding {
	t.Helper()
	j, err := judge.New(p.described(setting), p.steps)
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
	if testing.Short() {
		t.Skip("it takes 300 traces")
	}
	sparse, exact := plain{high: 1, rho: 0.02, delta: 0.0008, n: 600, steps: 6}, plain{low: -1, high: 2, rho: 0.6, delta: 0.4, n: 300, steps: 4}
	for _, p := range []plain{usual(300), sparse, exact} {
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

func TestTheZigzagShowsAMissingOnsagerTermInADozenSteps(t *testing.T) {
	if testing.Short() {
		t.Skip("the matrix is large")
	}
	p := plain{high: 1, rho: 0.15, delta: 0.025, n: 2000, steps: 11}
	find, missed, byShape := judgeOf(t, p, judge.Setting{}), 0, 0
	for _, run := range p.runs(5, 1) {
		if f := find(run); f.Verdict != evidence.Holds {
			t.Errorf("a correct run is %s: %s", f.Verdict, f.Reason)
		}
	}
	p.noOnsager = true
	for _, run := range p.runs(40, 2) {
		// The term first acts in the field of step 2.
		if f := find(run); f.Verdict != evidence.Violated || f.FirstBadStep < 2 {
			missed++
		} else if strings.Contains(f.Reason, "zigzag") {
			byShape++
		}
	}
	if missed > 1 || byShape == 0 {
		t.Errorf("%d of 40 runs without the term were missed, and %d were caught by their shape alone", missed, byShape)
	}
}

func TestAFaultIsViolatedAndAConventionIsNot(t *testing.T) {
	find := judgeOf(t, usual(1000), judge.Setting{})
	for _, c := range []struct {
		verdict evidence.Verdict
		cause   judge.Cause
		change  func(*plain)
	}{
		{evidence.Violated, judge.NoOnsager, func(p *plain) { p.noOnsager = true }},
		{evidence.Violated, judge.RootOfDelta, func(p *plain) { p.rootInUpdates = true }},
		{evidence.Violated, judge.RootOfDelta, func(p *plain) { p.noRootInNoise = true }},
		{evidence.Violated, "", func(p *plain) { p.wrongPrior = true }},
		{evidence.Inconclusive, judge.OffByOne, func(p *plain) { p.fromStep1 = true }},
		{evidence.Inconclusive, judge.OtherMetric, func(p *plain) { p.overlap = true }},
		{evidence.Inconclusive, judge.OtherStart, func(p *plain) { p.informed = true }},
		{evidence.Inconclusive, "", func(p *plain) { p.start = usualStarts[1] }},
		{evidence.Inconclusive, "", func(p *plain) { p.damping = 0.8 }},
	} {
		p := usual(1000)
		c.change(&p)
		if f := find(p.runs(10, 3)...); f.Verdict != c.verdict || f.Cause != c.cause {
			t.Errorf("%+v: %s with cause %q, want %s with %q", p, f.Verdict, f.Cause, c.verdict, c.cause)
		}
	}
}

var usualStarts = []func(rng *rand.Rand, s float64) float64{
	func(rng *rand.Rand, _ float64) float64 { return rng.Float64() },
	func(rng *rand.Rand, _ float64) float64 { return rng.NormFloat64() },
	func(rng *rand.Rand, _ float64) float64 { return rng.NormFloat64() / 100 },
	// For bernoulli:0.2 these have about the mean's error, and then zigzag.
	func(*rand.Rand, float64) float64 { return 0.3 },
	func(rng *rand.Rand, s float64) float64 { return 0.16 + 0.2*s + 0.24*rng.NormFloat64() },
}

func TestNoStartOrDampingMakesACorrectCodeViolated(t *testing.T) {
	if testing.Short() {
		t.Skip("every rival code is simulated")
	}
	for _, p := range []plain{{high: 1, rho: 0.2, delta: 0.03, n: 400, steps: 6}, {low: -1, high: 1, rho: 0.5, delta: 0.25, n: 150, steps: 6}} {
		find := judgeOf(t, p, judge.Setting{})
		for i, start := range append(slices.Clone(usualStarts), nil) {
			for k, damping := range []float64{0, 0.3, 0.9} {
				p.start, p.damping, p.dampFields = start, damping, (i+k)%2 == 0
				if f := find(p.runs(1, uint64(i))...); f.Verdict == evidence.Violated {
					t.Errorf("start %d of %+v: %s (%s)", i, p, f.Reason, f.Cause)
				}
			}
		}
	}
}

// A start along the signal, with the error of the spectral one and a greater length, zigzags as a term of the wrong sign does.
func TestALongerStartIsNotTakenForAWrongSign(t *testing.T) {
	if testing.Short() {
		t.Skip("every rival code is simulated")
	}
	p := plain{low: -1, high: 1, rho: 0.5, delta: 0.5, n: 300, columns: 600, steps: 6}
	find := judgeOf(t, p, judge.Setting{})
	for _, aligned := range []float64{0.9, 1, 1.2} {
		p.start = func(rng *rand.Rand, s float64) float64 { return aligned*s + 0.42*rng.NormFloat64() }
		for _, run := range p.runs(10, 1) {
			if f := find(run); f.Verdict == evidence.Violated {
				t.Errorf("a start at %v s: %s (%s)", aligned, f.Reason, f.Cause)
			}
		}
	}
}

func TestTheGlobalSignIsNamedFromAnyStart(t *testing.T) {
	p := plain{low: -1, high: 1, rho: 0.5, delta: 0.1, n: 200, steps: 8, start: usualStarts[0], flipped: true}
	if f := judgeOf(t, p, judge.Setting{})(p.runs(1, 1)...); f.Verdict != evidence.Inconclusive || f.Cause != judge.GlobalSign {
		t.Errorf("%s with cause %q: %s", f.Verdict, f.Cause, f.Reason)
	}
}

func oneStepAhead(t *testing.T, p plain) judge.Finding {
	t.Helper()
	p.moments = true
	var overlaps, powers []float64
	for pair := range slices.Chunk(p.runs(1, 5)[0], 2) {
		overlaps, powers = append(overlaps, pair[0]), append(powers, pair[1])
	}
	f, err := judge.OneStepAhead(t.Context(), p.described(judge.Setting{}), [][]float64{overlaps}, [][]float64{powers})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestOneStepAheadDecidesFromAnyStart(t *testing.T) {
	if testing.Short() {
		t.Skip("each start needs simulations of its own")
	}
	sparse, signs := plain{high: 1, rho: 0.2, delta: 0.05, n: 600, steps: 5}, plain{low: -1, high: 1, rho: 0.5, delta: 0.5, n: 400, steps: 5}
	for i, p := range []plain{sparse, signs} {
		p.start = usualStarts[i]
		if f := oneStepAhead(t, p); f.Verdict != evidence.Holds {
			t.Errorf("%+v: %s: %s", p, f.Verdict, f.Reason)
		}
		p.noOnsager = true
		if f := oneStepAhead(t, p); f.Verdict != evidence.Violated || f.Cause != judge.NoOnsager || f.FirstBadStep < 2 {
			t.Errorf("%+v: %s at step %d with cause %q", p, f.Verdict, f.FirstBadStep, f.Cause)
		}
	}
	signs.start, signs.damping = usualStarts[1], 0.6
	if f := oneStepAhead(t, signs); f.Verdict != evidence.Inconclusive {
		t.Errorf("a damped code is %s: %s", f.Verdict, f.Reason)
	}
}

func TestACosineRecordedAsTheOverlapIsNotViolated(t *testing.T) {
	p := plain{high: 1, rho: 0.2, delta: 0.03, n: 300, steps: 5, cosine: true, overlap: true}
	if f := judgeOf(t, p, judge.Setting{Metric: judge.Overlap})(p.runs(1, 1)...); f.Verdict != evidence.Inconclusive || !strings.Contains(f.CauseDetail, "cosine") {
		t.Errorf("alone it is %s with cause %q", f.Verdict, f.CauseDetail)
	}
	if f := oneStepAhead(t, p); f.Verdict != evidence.Inconclusive || !strings.Contains(f.Reason, "the cosine") {
		t.Errorf("with the power it is %s: %s", f.Verdict, f.Reason)
	}
}

func TestARectangularTraceIsJudgedByItsRows(t *testing.T) {
	if testing.Short() {
		t.Skip("every rival code is simulated")
	}
	p := plain{high: 1, rho: 0.3, delta: 0.15, n: 400, columns: 800, steps: 5}
	find := judgeOf(t, p, judge.Setting{})
	for _, f := range []judge.Finding{find(p.runs(10, 1)...), oneStepAhead(t, p)} {
		if f.Verdict != evidence.Holds || f.Code != "A from the iterate" {
			t.Errorf("a correct code is %s as %q: %s", f.Verdict, f.Code, f.Reason)
		}
	}
	p.noOnsager = true
	if f := find(p.runs(10, 2)...); f.Verdict != evidence.Violated || f.Cause != judge.NoOnsager {
		t.Errorf("without the term it is %s with cause %q: %s", f.Verdict, f.Cause, f.Reason)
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
		{judge.Setting{Damping: 0.3}, func(p *plain) { p.damping, p.dampFields = 0.3, true }},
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
	p := usual(200)
	p.steps = 24
	find, run := judgeOf(t, p, judge.Setting{}), p.runs(1, 1)[0]
	if f := find(run); f.Verdict == evidence.Violated || len(f.Expected) != len(run) {
		t.Errorf("a correct run is %s, with a band of %d steps", f.Verdict, len(f.Expected))
	}
	for _, bad := range []struct {
		step  int
		value float64
	}{{23, 5}, {22, math.NaN()}, {3, math.NaN()}} {
		run[bad.step] = bad.value
		if find(run).FirstBadStep != bad.step {
			t.Errorf("%v at step %d is found at step %d", bad.value, bad.step, find(run).FirstBadStep)
		}
	}
}

func TestTooLittlePowerIsInconclusiveAndIsWhatFaultyCodesMeet(t *testing.T) {
	const trials = 200
	for _, steps := range []int{1, 3} {
		p := usual(200)
		p.steps = steps
		find, failed := judgeOf(t, p, judge.Setting{}), 0.0
		f := find(p.runs(1, 1)...)
		p.noOnsager = true
		for _, run := range p.runs(trials, 2) {
			if math.IsNaN(find(run).Power) {
				failed++
			}
		}
		// The judge's share is of 100 trials. Three standard errors of the difference are at most this.
		if f.Verdict != evidence.Inconclusive || !(math.Abs(f.Power-failed/trials) < 1.5*math.Sqrt(1.0/100+1.0/trials)) {
			t.Errorf("%d steps: %s with power %v, and %v of %d faulty runs fail", steps, f.Verdict, f.Power, failed, trials)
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
	if f := find(off); math.Abs(off[2]-f.Expected[2]) < f.Tolerance[2] {
		t.Errorf("a Δ that is 5%% off gives %v, inside the band %v ± %v", off[2], f.Expected[2], f.Tolerance[2])
	}
}

func BenchmarkJudge(b *testing.B) {
	runs := usual(4000).runs(1, 1)
	for b.Loop() {
		judgeOf(b, usual(4000), judge.Setting{})(runs...)
	}
}
