package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

const (
	recordMoments  = "record x·s/n and ‖x‖²/n in columns named overlap and power"
	recordUndamped = "turn damping off, and " + recordMoments
)

// explain decides between violated and inconclusive, for a trace that fits none of the described codes.
func (j *Judge) explain(ctx context.Context, f *Finding, whole trace, nearest comparison, described []comparison) error {
	whole.pooled = false // the runs share whatever sets their code apart from a simulated one
	tr, bad := whole.first(earlySteps), nearest.breach
	f.Reason = j.describe(bad, len(tr.runs))
	if j.mayBeFlipped(f, tr, nearest) {
		f.Reason += "; the estimate may have the other sign, and the code be correct: " + recordUndamped
		return nil
	}
	startsElsewhere, first, codes := bad != nil && bad.step == 0, described[0].mean[0], j.conventions()
	switch {
	case startsElsewhere:
		first = stat.Mean(column(tr.runs, 0), nil)
	case bad == nil: // only the zigzag is against the trace, and each further fault would add its own false alarms
		codes = append(codes, withoutOnsager)
	default:
		codes = append(codes, j.faults()...)
	}
	conventions, faults, err := j.cloudsThatHold(ctx, codes, tr, nearest.cloud)
	if err != nil {
		return err
	}
	var unnamed []*cloud
	for _, c := range described {
		unnamed = append(unnamed, c.cloud)
	}
	if !startsElsewhere || len(conventions) > 0 { // otherwise nothing is left to decide
		for _, code := range j.unknownCodes(first, described[0].spread[0]) {
			c, err := j.cloudOf(ctx, code, otherRuns, earlySteps)
			if err != nil {
				return err
			}
			unnamed = append(unnamed, c)
		}
	}
	correct := slices.Concat(unnamed, conventions)
	explained := bad == nil || slices.ContainsFunc(correct, func(c *cloud) bool {
		return c.firstBreach(whole.first(max(earlySteps, bad.step)), c.leeway()) == nil
	})
	// Where the Onsager term is small, its wrong sign acts once and then fades, just as a longer start does. So odds alone
	// do not convict of that.
	convicts := func(fault *cloud) bool {
		return (fault.cause == NoOnsager || fault == faults[0] && (fault.cause != OnsagerSign || !explained)) && fault.beats(tr, correct)
	}
	if slices.ContainsFunc(faults, convicts) {
		f.Verdict, f.Cause, f.CauseDetail, f.FirstBadStep = evidence.Violated, faults[0].cause, faults[0].detail, firstTellingStep(tr, faults[0], nearest)
		return nil
	}
	if len(conventions) > 0 && conventions[0].cause != "" && tr.mean(conventions[0].logOdds(tr, slices.Concat(unnamed, faults)...)) > clearly {
		f.Cause, f.CauseDetail = conventions[0].cause, conventions[0].detail
	}
	switch reading := j.likelierReading(tr); {
	case startsElsewhere:
		f.Reason += "; so the code starts elsewhere or records something else, and may be correct: " + recordUndamped
	case reading != "" && f.Cause == "":
		f.Reason += "; the code may be correct, as the trace fits better if " + reading + ": " + recordMoments
	case !explained:
		f.Verdict, f.FirstBadStep, f.Cause, f.CauseDetail = evidence.Violated, bad.step, "", ""
		f.Reason += "; no other start or damping explains the trace"
	case j.Metric == Moments:
		f.Reason += "; damping, or a start that depends on the matrix, could do that: run without them, and if the code has neither it is wrong"
	default:
		f.Reason += "; another damping or a slightly different start could do that: " + recordUndamped
	}
	return nil
}

// leeway widens the band of a named code, which a user's is only like. A drawn code's runs have that variety already,
// and the six confusions of Δ would claim other faults too, such as a wrong prior.
func (c code) leeway() float64 {
	if c.draw != nil || c.cause == RootOfDelta {
		return 1
	}
	return 1.5
}

// cloudsThatHold returns the codes whose bands hold the trace, the likeliest first. A few short runs rule most of them out.
func (j *Judge) cloudsThatHold(ctx context.Context, codes []code, tr trace, nearest *cloud) (conventions, faults []*cloud, err error) {
	const pilotRuns, pilotSteps, hopeless = 16, 3, -3 * clearly
	beginning := tr.first(pilotSteps)
	for _, code := range codes {
		c, err := j.cloudOf(ctx, code, pilotRuns, pilotSteps)
		if err == nil && c.firstBreach(beginning, c.leeway()) == nil && beginning.mean(c.logOdds(beginning, nearest)) > hopeless {
			c, err = j.cloudOf(ctx, code, otherRuns, earlySteps)
		}
		switch {
		case errors.As(err, new(*errs.ConvergenceError)) || errors.As(err, new(*errs.InputError)):
			// A fault may well make AMP diverge, or take Δ out of range. It is then not this trace's.
		case err != nil:
			return nil, nil, err
		case len(c.runs) == pilotRuns || c.firstBreach(tr, c.leeway()) != nil:
		case slices.Contains([]Cause{NoOnsager, OnsagerSign, OnsagerTime, RootOfDelta}, c.cause):
			faults = append(faults, c)
		default:
			conventions = append(conventions, c)
		}
	}
	likelier := func(a, b *cloud) int { return cmp.Compare(0, tr.mean(a.logOdds(tr, b))) }
	slices.SortStableFunc(conventions, likelier)
	slices.SortStableFunc(faults, likelier)
	return conventions, faults, nil
}

// firstTellingStep returns the step at which the trace leaves the correct band or, if it stays inside, the first by
// which the fault is clearly the likelier.
func firstTellingStep(tr trace, fault *cloud, nearest comparison) (step int) {
	if nearest.breach != nil {
		return nearest.breach.step
	}
	for step < len(tr.runs[0])/tr.width-1 && tr.mean(fault.logOdds(tr.first(step), nearest.cloud)) < clearly {
		step++
	}
	return step
}

// mayBeFlipped reports whether a run may hold the error of the worse sign, from whatever start.
func (j *Judge) mayBeFlipped(f *Finding, tr trace, nearest comparison) bool {
	// An estimate of the worse sign errs by more than v at every step. Where a correct one has m = x·s/n = ‖x‖²/n and
	// the error v − m, its negative has v + 3m.
	v, flipped := j.Prior.V*j.unit(), false
	for _, run := range tr.recorded {
		if j.isSignLost() && (j.Metric == MSE || j.Metric == RelativeMSE) && slices.Min(run) > 0.9*v {
			m := v - nearest.mean[len(nearest.mean)-2]
			flipped = true
			if math.Abs(run[len(run)-1]-v-3*m) < m/2 {
				f.Cause, f.CauseDetail = GlobalSign, "the estimate tends to −s: record the lesser of ‖x − s‖² and ‖x + s‖²"
			}
		}
	}
	return flipped
}

// describe words a breach of the correct band. Without one, the trace's shape is what failed.
func (j *Judge) describe(b *breach, runs int) string {
	if b == nil {
		return "each step is within a correct AMP's reach, but the steps zigzag or drift as a correct AMP's do not"
	}
	subject := nameOfRun(b.run, runs)
	if j.Metric == Moments {
		subject = fmt.Sprintf("%s less its prediction, in %s,", []string{"x·s/n", "‖x‖²/n"}[b.quantity], subject)
	}
	if b.change {
		return fmt.Sprintf("from step %d to step %d %s changes by %+.3g, and a correct AMP gives %+.3g ± %.2g",
			baseStep(b.step), b.step, subject, b.value, b.expected, b.tolerance)
	}
	return fmt.Sprintf("at step %d %s is %.4g, and a correct AMP gives %.4g ± %.2g", b.step, subject, b.value, b.expected, b.tolerance)
}

func nameOfRun(run, runs int) string {
	switch {
	case run < 0:
		return fmt.Sprintf("the mean of the %d runs", runs)
	case runs > 1:
		return fmt.Sprintf("run %d", run+1)
	}
	return "the trace"
}
