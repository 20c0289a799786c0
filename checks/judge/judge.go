// Package judge says whether a correct AMP could have produced the errors that a user's own code recorded.
// It simulates correct codes at the same n, since state evolution gives neither their spread nor, for a sparse
// signal, their mean. Then it simulates faulty ones, to name a fault or to show that it would have seen one.
package judge

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// MaxSteps is the longest trace that is judged.
const MaxSteps = 1000

const (
	// correctRuns makes a false alarm rate above 1% as unlikely as 0.99^correctRuns = 0.2%, whatever the runs' law.
	correctRuns = 600
	wrongRuns   = 100
	// faultSteps is how far faulty codes are followed. Faults show early, and a code that never settles is slow to simulate.
	faultSteps = 20
	// leastPower is the share of traces without the Onsager term that must be rejected, for a trace to hold.
	leastPower = 0.9
)

// Judge judges traces of one setting and length. It keeps its simulations, so further traces cost next to nothing.
// It is not safe for concurrent use.
type Judge struct {
	Setting
	steps     int
	simulated int     // the n of the simulations
	scale     float64 // the metric's range: Var S, in its units
	early     *Judge  // of a long trace's beginning, which is quicker to reject
	profiles  map[string]profile
}

// Finding is the verdict on a trace.
type Finding struct {
	Verdict evidence.Verdict
	Reason  string

	FirstBadStep int   // −1 unless the verdict is violated
	Cause        Cause // empty if no known fault fits
	CauseDetail  string

	// The band of single runs of the nearest correct code, by step. It may end early on violated.
	Code                string
	Expected, Tolerance []float64
	// Power is the share of such traces that would be rejected if the code had no Onsager term. It is NaN on violated.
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
	j := &Judge{Setting: setting, steps: steps, scale: setting.Prior.Variance * setting.Metric.unit(setting.Prior), profiles: map[string]profile{}}
	if steps > 2*faultSteps {
		j.early, _ = New(setting, faultSteps) // the setting has been checked
	}
	return j, errs.AtLeast("the number of steps", steps, 0)
}

// Judge judges the runs of one code, each on an instance of its own.
func (j *Judge) Judge(ctx context.Context, runs [][]float64) (Finding, error) {
	if len(runs) == 0 || slices.ContainsFunc(runs, func(run []float64) bool { return len(run) != j.steps+1 }) {
		return Finding{}, errs.Input("give one run or more, each with the %d values of steps 0 to %d", j.steps+1, j.steps)
	}
	if j.early != nil {
		if f, err := j.early.Judge(ctx, beginnings(runs)); err != nil || f.Verdict == evidence.Violated {
			return f, err
		}
	}
	if err := j.chooseSize(ctx); err != nil {
		return Finding{}, err
	}
	first, err := j.profile(ctx, j.correctCodes()[0])
	if err != nil {
		return Finding{}, err
	}
	// Runs that start alike, where fresh signals would not, share one signal, and its quirks do not average out.
	differ := slices.ContainsFunc(runs, func(run []float64) bool { return run[0] != runs[0][0] })
	tr := trace{runs, roundingOf(runs, j.scale), len(runs) > 1 && (differ || first.values.spread[0] <= first.values.floor)}
	correct, nearest, bad, err := j.nearestCorrect(ctx, tr)
	if err != nil {
		return Finding{}, err
	}
	f := Finding{FirstBadStep: -1, Code: correct.detail, Expected: nearest.values.mean, Tolerance: nearest.values.tolerances(len(runs)), Power: math.NaN(), SimulatedN: j.simulated}
	if bad == nil {
		return f, j.weigh(ctx, &f, tr, nearest)
	}
	f.Verdict, f.FirstBadStep, f.Reason = evidence.Violated, bad.step, bad.describe(len(runs))
	if bad.run >= 0 && j.Prior.Symmetric { // only the runs that took the other sign may be wrong
		tr.runs = slices.DeleteFunc(slices.Clone(runs), func(run []float64) bool {
			return nearest.firstBreach(trace{runs: [][]float64{run}, rounding: tr.rounding}) == nil
		})
	}
	return f, j.explain(ctx, &f, tr, nearest)
}

func (b *breach) describe(runs int) string {
	who := "the trace"
	if b.run < 0 {
		who = fmt.Sprintf("the mean of the %d runs", runs)
	} else if runs > 1 {
		who = fmt.Sprintf("run %d", b.run+1)
	}
	if b.change {
		return fmt.Sprintf("from step %d to step %d %s changes by %+.3g, and a correct AMP by %+.3g ± %.2g", min(1, b.step-1), b.step, who, b.value, b.expected, b.tolerance)
	}
	return fmt.Sprintf("at step %d %s is %.4g, and a correct AMP gives %.4g ± %.2g", b.step, who, b.value, b.expected, b.tolerance)
}

// chooseSize finds an n to simulate at. Once the spread is small beside the metric's range, it falls as n^−½,
// so a larger n needs no simulations of its own.
func (j *Judge) chooseSize(ctx context.Context) error {
	const smallest, pilotRuns, linearSpread, leastCount = 20_000, 24, 0.04, 200
	if j.simulated > 0 {
		return nil
	}
	lightest := 1.0
	for _, c := range j.Prior.Components {
		lightest = min(lightest, c.Mass*float64(len(j.Prior.Components)))
	}
	n := int(min(float64(j.N), max(smallest, leastCount/lightest)))
	for ; n < j.N/2; n *= 4 {
		runs, err := j.simulate(ctx, code{}, n, pilotRuns)
		if err != nil {
			return err
		}
		if slices.Max(newBand(runs, 1, 1, 1).spread) < linearSpread*j.scale {
			j.simulated = n
			return nil
		}
	}
	j.simulated = j.N
	return nil
}

func (j *Judge) profile(ctx context.Context, c code) (profile, error) {
	if b, known := j.profiles[c.detail]; known {
		return b, nil
	}
	count := correctRuns
	if c.cause != "" {
		count = wrongRuns
	}
	runs, err := j.simulate(ctx, c, j.simulated, count)
	if err != nil {
		return profile{}, err
	}
	// At low noise the error moves in jumps, as single entries land on the wrong atom, and the simulations may see
	// none. The second term is the rounding of a code in float32.
	components := j.Prior.Components
	span := components[len(components)-1].Mean - components[0].Mean
	floor := (span*span/2/float64(j.simulated) + 1e-6*j.Prior.Variance) * j.Metric.unit(j.Prior)
	j.profiles[c.detail] = newProfile(runs, min(floor, j.scale/20), float64(j.simulated)/float64(j.N), j.scale)
	return j.profiles[c.detail], nil
}

// nearestCorrect returns the first correct code whose band holds the trace, or else the one that holds it longest.
func (j *Judge) nearestCorrect(ctx context.Context, tr trace) (nearest code, in profile, bad *breach, err error) {
	for _, c := range j.correctCodes() {
		b, err := j.profile(ctx, c)
		if err != nil {
			return nearest, in, nil, err
		}
		breach := b.firstBreach(tr)
		if breach == nil {
			return c, b, nil, nil
		}
		if bad == nil || breach.step > bad.step {
			nearest, in, bad = c, b, breach
		}
		if bad.step == 0 || !finite(bad.value) { // the codes agree on the start, and none gives a NaN
			break
		}
	}
	return nearest, in, bad, nil
}

// beginnings cuts the runs after faultSteps.
func beginnings(runs [][]float64) [][]float64 {
	cut := make([][]float64, len(runs))
	for r, run := range runs {
		cut[r] = run[:min(len(run), faultSteps+1)]
	}
	return cut
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// weigh decides between holds and inconclusive, for a trace that no test rejects.
func (j *Judge) weigh(ctx context.Context, f *Finding, tr trace, nearest profile) error {
	decoy, err := j.profile(ctx, withoutOnsager())
	if err != nil {
		return err
	}
	rng, rejected := j.Seed.Named("power").Rand(), 0
	for trial := range wrongRuns {
		runs := [][]float64{decoy.values.atRealSize(trial)}
		for len(runs) < min(len(tr.runs), wrongRuns) {
			runs = append(runs, decoy.values.atRealSize(rng.IntN(wrongRuns)))
		}
		if nearest.firstBreach(trace{runs, tr.rounding, tr.pooled}) != nil {
			rejected++
		}
	}
	f.Power, f.Verdict = float64(rejected)/wrongRuns, evidence.Inconclusive
	effect := 0.0
	for t, mean := range decoy.values.mean {
		effect = max(effect, math.Abs(mean-nearest.values.mean[t]))
	}
	switch {
	case f.Power >= leastPower:
		f.Verdict, f.Reason = evidence.Holds, fmt.Sprintf("a correct AMP could have produced this trace, and %d in 100 without the Onsager term are rejected", rejected)
	case j.steps < 3:
		f.Reason = "nothing contradicts the trace, but it ends before a missing Onsager term would show: give five steps or more"
	case effect < 0.01*j.scale:
		f.Reason = "nothing contradicts the trace, but here the Onsager term hardly changes the errors: run at a Δ where AMP is neither stuck nor exact"
	default:
		f.Reason = fmt.Sprintf("nothing contradicts the trace, but only %d in 100 without the Onsager term would be rejected: give more runs, or a larger n", rejected)
	}
	return nil
}

// explain names the likeliest of the faults whose bands hold the trace, if it is likelier than no fault.
func (j *Judge) explain(ctx context.Context, f *Finding, tr trace, nearest profile) error {
	tr.runs = beginnings(tr.runs)
	if len(tr.runs) == 0 || f.FirstBadStep > faultSteps || !finite(floats.Sum(slices.Concat(tr.runs...))) {
		return nil
	}
	least := nearest.values.surprise(tr)
	for _, c := range j.wrongCodes() {
		b, err := j.profile(ctx, c)
		if err != nil {
			// A fault may well make AMP diverge, or take Δ out of range. It is then not this trace's.
			diverged, outside := new(*errs.ConvergenceError), new(*errs.InputError)
			if errors.As(err, diverged) || errors.As(err, outside) {
				continue
			}
			return err
		}
		if surprise := b.values.surprise(tr); surprise < least && b.firstBreach(tr) == nil {
			f.Cause, f.CauseDetail, least = c.cause, c.detail, surprise
		}
	}
	return nil
}
