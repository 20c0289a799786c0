// Package judge says whether a correct AMP could have produced the trace that a user's own code recorded.
// It simulates correct codes at the same n, since state evolution gives neither their spread nor, for a sparse
// signal, their mean. A trace that fits none is violated only if no other start or damping would explain it.
package judge

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// MaxSteps is the longest trace that is judged.
const MaxSteps = 1000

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
	early     *Judge // of a long trace's first earlySteps steps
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
	if steps > MaxSteps {
		return nil, errs.Limit("the trace has %d steps, and the limit is %d: keep the first ones, where faults show", steps, MaxSteps)
	}
	j := &Judge{Setting: setting, steps: steps, scale: setting.Prior.Variance * setting.Metric.unit(setting.Prior), clouds: map[string]*cloud{}}
	j.channel = replica.NewChannel(j.Prior)
	return j, errs.AtLeast("the number of steps", steps, 0)
}

// Judge judges the runs of one code, each on an instance of its own.
func (j *Judge) Judge(ctx context.Context, runs [][]float64) (Finding, error) {
	width := j.Metric.width()
	if len(runs) == 0 || slices.ContainsFunc(runs, func(run []float64) bool { return len(run) != width*(j.steps+1) }) {
		return Finding{}, errs.Input("give one run or more, each with the %d values of steps 0 to %d", j.steps+1, j.steps)
	}
	run, i, found := firstNotFinite(runs)
	if found && i < width {
		return Finding{}, errs.Input("%s starts with %v: give the values of the start, which is step 0", nameOfRun(run, len(runs)), runs[run][i])
	}
	f, err := j.compare(ctx, j.withoutSign(runs))
	if err == nil && found && (f.Verdict != evidence.Violated || f.FirstBadStep >= i/width) {
		f.Verdict, f.FirstBadStep, f.Power = evidence.Violated, i/width, math.NaN()
		f.Reason = fmt.Sprintf("at step %d %s is %v", i/width, nameOfRun(run, len(runs)), runs[run][i])
	}
	return f, err
}

func (j *Judge) compare(ctx context.Context, runs [][]float64) (Finding, error) {
	if j.steps > earlySteps {
		return j.compareLong(ctx, runs)
	}
	tr, err := j.traceOf(ctx, runs)
	if err != nil {
		return Finding{}, err
	}
	tests, err := j.testsFor(ctx, tr)
	if err != nil {
		return Finding{}, err
	}
	f := Finding{Verdict: evidence.Inconclusive, FirstBadStep: -1, Metric: j.Metric, Start: j.Start, Power: math.NaN()}
	nearest := tests.nearest(tr)
	j.showBand(&f, nearest.cloud, runs, tr)
	if nearest.fits() {
		err = j.weigh(ctx, &f, tr, tests)
	} else if _, _, found := firstNotFinite(tr.runs); !found {
		err = j.explain(ctx, &f, tr, nearest)
	}
	return f, err
}

// compareLong judges a long trace by its early steps and, if they fit, holds the rest to a correct code's band.
func (j *Judge) compareLong(ctx context.Context, runs [][]float64) (Finding, error) {
	if j.early == nil {
		early := *j
		early.steps, early.clouds = earlySteps, map[string]*cloud{}
		j.early = &early
	}
	f, err := j.early.compare(ctx, trace{runs: runs}.first(j.Metric.width()*(earlySteps+1)).runs)
	if err != nil || math.IsNaN(f.Power) {
		return f, err
	}
	tr, err := j.traceOf(ctx, runs)
	if err != nil {
		return f, err
	}
	var nearest comparison
	for _, code := range j.correctCodes() {
		correct, err := j.cloudOf(ctx, code)
		if err != nil {
			return f, err
		}
		if c := (comparison{cloud: correct, breach: correct.firstBreach(tr)}); c.isNearerThan(nearest) {
			nearest = c
			j.showBand(&f, correct, runs, tr)
		}
		if nearest.fits() {
			return f, nil
		}
	}
	f.Verdict, f.Power = evidence.Inconclusive, math.NaN()
	unnamed, err := j.early.unnamedClouds(ctx, tr, nearest)
	if err == nil {
		j.conclude(&f, tr, nearest.breach, unnamed[:1])
	}
	return f, err
}

// showBand puts a code's band into the finding, in the terms of the recorded runs.
func (j *Judge) showBand(f *Finding, c *cloud, runs [][]float64, tr trace) {
	bandOf := func(quantity int) (expected, tolerance []float64) {
		expected = c.values(c.mean, quantity)
		for t := range expected {
			i := t*c.width + quantity
			if predicted := stat.Mean(column(runs, i), nil) - stat.Mean(column(tr.runs, i), nil); finite(predicted) {
				expected[t] += predicted
			}
		}
		return expected, c.values(c.tolerances(len(runs)), quantity)
	}
	f.Code, f.SimulatedN = c.detail, j.simulated
	f.Expected, f.Tolerance = bandOf(0)
	if j.Metric == Moments {
		f.ExpectedNorm, f.ToleranceNorm = bandOf(1)
	}
}

// spectralOverlap is x·s/n after a spectral start, for large n. It is 0 if the spectrum has no outlier.
func (j *Judge) spectralOverlap() float64 {
	if !j.hasOutlier() {
		return 0
	}
	return j.channel.At(j.channel.Spectrum(j.Delta).SNR).Overlap
}

func (j *Judge) hasOutlier() bool { return j.channel.Spectrum(j.Delta).SNR > 0 }

// withoutSign returns the runs with |x·s| for x·s, if the prior is sign-symmetric.
func (j *Judge) withoutSign(runs [][]float64) [][]float64 {
	if !j.Prior.Symmetric || j.Metric != Overlap && j.Metric != Moments {
		return runs
	}
	unsigned := make([][]float64, len(runs))
	for r, run := range runs {
		for _, value := range run {
			unsigned[r] = append(unsigned[r], math.Abs(value))
		}
	}
	return unsigned
}

func (j *Judge) traceOf(ctx context.Context, runs [][]float64) (trace, error) {
	if err := j.chooseSize(ctx); err != nil {
		return trace{}, err
	}
	usual, err := j.cloudOf(ctx, j.correctCodes()[0])
	if err != nil {
		return trace{}, err
	}
	tr := trace{runs: j.series(runs), rounding: roundingOf(runs, j.scale)}
	// Runs that start alike, where fresh signals would not, share one signal, and its quirks do not average out.
	tr.pooled = slices.ContainsFunc(runs, func(run []float64) bool { return run[0] != runs[0][0] })
	if j.Metric == Moments {
		tr.rounding = min(j.missRounding(runs, tr.rounding), j.scale)
	} else if len(runs) > 1 && usual.spread[0] <= usual.floor {
		tr.pooled = true
	}
	return tr, nil
}
