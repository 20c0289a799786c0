// Package judge says whether a correct AMP could have produced the trace that a user's own code recorded.
// It simulates correct codes at the same n, since state evolution gives neither their spread nor, for a sparse
// signal, their mean. A trace that fits none is violated only if no other start or damping would explain it.
package judge

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// maxSteps is the longest trace that is judged.
const maxSteps = 1000

// Judge judges traces of one setting and length. It keeps its simulations, so further traces cost next to nothing.
// It is not safe for concurrent use.
type Judge struct {
	Setting
	steps     int
	firstRows []moments // where the simulations start, if the metric is Moments
	simulated int       // the n of the simulations
	scale     float64   // the metric's range: Var S, in its units
	channel   *replica.Channel
	clouds    map[string]*cloud
}

// Finding is the verdict on a trace.
type Finding struct {
	Verdict evidence.Verdict
	Reason  string

	FirstBadStep int   // −1 unless the verdict is violated
	Cause        Cause // empty unless one fits clearly better than an unknown start or damping
	CauseDetail  string

	Metric Metric // what the trace was taken to record
	Start  Start

	// The band of single runs of the nearest correct code, by step. It may end early if the trace leaves it.
	// One step ahead it is the band of x·s/n, given the step before, and the second pair is that of ‖x‖²/n.
	Code                        string
	Expected, Tolerance         []float64
	ExpectedNorm, ToleranceNorm []float64
	// Power is the share of such traces that would fail if the code had no Onsager term. It is NaN if this one fails.
	Power      float64
	SimulatedN int
}

// New returns a judge of traces with steps 0 … steps.
func New(setting Setting, steps int) (*Judge, error) {
	if err := setting.complete(); err != nil {
		return nil, err
	}
	if steps > maxSteps {
		return nil, errs.Limit("the trace has %d steps, and the limit is %d: keep the first ones, where faults show", steps, maxSteps)
	}
	return &Judge{
		Setting: setting, steps: steps, scale: setting.Prior.Variance * setting.unit(),
		channel: replica.NewModelChannel(setting.Model, setting.Prior), clouds: map[string]*cloud{},
	}, errs.AtLeast("the number of steps", steps, 0)
}

// Judge judges the runs of one code, each on an instance of its own.
func (j *Judge) Judge(ctx context.Context, runs [][]float64) (Finding, error) {
	width := j.Metric.width()
	if len(runs) == 0 || slices.ContainsFunc(runs, func(run []float64) bool { return len(run) != width*(j.steps+1) }) {
		return Finding{}, errs.Input("give one run or more, each with the %d values of steps 0 to %d", j.steps+1, j.steps)
	}
	run, i, broken := firstNotFinite(runs)
	if broken && i < width {
		return Finding{}, errs.Input("%s starts with %v: give the values of the start, which is step 0", nameOfRun(run, len(runs)), runs[run][i])
	}
	if err := j.chooseSize(ctx); err != nil {
		return Finding{}, err
	}
	tr := j.traceOf(runs)
	nearest, tried, err := j.compare(ctx, tr)
	if err != nil {
		return Finding{}, err
	}
	f := Finding{Verdict: evidence.Inconclusive, FirstBadStep: -1, Metric: j.Metric, Start: j.Start, Power: math.NaN(), Code: nearest.detail, SimulatedN: j.simulated}
	f.Expected, f.Tolerance = nearest.bandOf(tr, 0)
	if j.Metric == Moments {
		f.ExpectedNorm, f.ToleranceNorm = nearest.bandOf(tr, 1)
	}
	switch {
	case broken:
		f.Verdict, f.FirstBadStep = evidence.Violated, i/width
		f.Reason = fmt.Sprintf("at step %d %s is %v", i/width, nameOfRun(run, len(runs)), runs[run][i])
	case nearest.fits:
		err = j.weigh(ctx, &f, tr.first(earlySteps), tried)
	default:
		err = j.explain(ctx, &f, tr, nearest, tried)
	}
	return f, err
}

// comparison is a trace against one correct code.
type comparison struct {
	*cloud
	zigzag density // the log odds of a missing Onsager term against this code
	breach *breach // nil inside the band
	fits   bool
}

// with compares a trace. It fits if it is inside the band, and not clearly likelier without the Onsager term.
func (c comparison) with(tr trace) comparison {
	c.breach = c.firstBreach(tr, 1)
	c.fits = c.breach == nil && tr.mean(c.zigzag) < clearly*tr.narrowing()
	return c
}

// compare tries the described codes until one fits. It returns that one, or else the one whose band holds the trace longest.
func (j *Judge) compare(ctx context.Context, tr trace) (nearest comparison, tried []comparison, err error) {
	decoy, err := j.cloudOf(ctx, withoutOnsager, otherRuns, earlySteps)
	if err != nil {
		return nearest, nil, err
	}
	for _, code := range j.correctCodes() {
		correct, err := j.cloudOf(ctx, code, correctRuns, earlySteps)
		if err != nil {
			return nearest, nil, err
		}
		c := comparison{cloud: correct, zigzag: decoy.logOdds(tr, correct)}.with(tr.first(earlySteps))
		tried = append(tried, c)
		if c.fits && j.steps > earlySteps {
			if c.cloud, err = j.cloudOf(ctx, code, correctRuns, j.steps); err != nil {
				return nearest, nil, err
			}
			c = c.with(tr)
		}
		if c.fits || c.breach != nil && c.breach.step == 0 && len(tried) == 1 { // the codes share their start
			return c, tried, nil
		}
		if len(tried) == 1 || nearest.breach != nil && (c.breach == nil || c.breach.step > nearest.breach.step) {
			nearest = c
		}
	}
	return nearest, tried, nil
}

// weigh decides between holds and inconclusive, for a trace that fits the last of the codes that were tried.
func (j *Judge) weigh(ctx context.Context, f *Finding, tr trace, tried []comparison) error {
	const leastPower, trials, unrefuted = 0.9, 100, "nothing contradicts the trace, but "
	fresh := withoutOnsager
	fresh.detail += ", in other runs than those that the test has learnt from"
	decoy, err := j.cloudOf(ctx, fresh, trials, earlySteps)
	if err != nil {
		return err
	}
	rng, failed := j.Seed.Named("power").Rand(), 0
	for _, first := range decoy.runs {
		trial := trace{runs: [][]float64{first}, width: tr.width, rounding: tr.rounding, pooled: tr.pooled}
		for len(trial.runs) < min(len(tr.runs), trials) {
			trial.runs = append(trial.runs, decoy.runs[rng.IntN(trials)])
		}
		if !slices.ContainsFunc(tried, func(c comparison) bool { return c.with(trial).fits }) {
			failed++
		}
	}
	f.Power = float64(failed) / trials
	switch {
	case f.Power >= leastPower:
		f.Verdict, f.Reason = evidence.Holds, fmt.Sprintf("a correct AMP could have produced this trace, and %d in 100 without the Onsager term fail", failed)
	case j.steps < 3:
		f.Reason = unrefuted + "it ends before a missing Onsager term would show: give a dozen steps"
	case floats.Distance(decoy.mean, tried[0].mean, math.Inf(1)) < 0.01*j.scale:
		f.Reason = unrefuted + "here the Onsager term hardly changes it: run at a Δ where AMP is neither stuck nor exact"
	default:
		f.Reason = fmt.Sprintf(unrefuted+"only %d in 100 without the Onsager term would fail: give more runs or a larger n", failed)
		if j.Metric != Moments {
			f.Reason += ", or " + recordMoments
		}
	}
	return nil
}
