package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

const recordMoments = "record x·s/n and ‖x‖²/n in columns named overlap and power"

// explain decides between violated and inconclusive, for a trace that fits no code that the setting describes.
// A fault is named, and the trace violated, only if it wins against every correct code, known or not.
func (j *Judge) explain(ctx context.Context, f *Finding, tr trace, nearest comparison) error {
	tr.pooled = false // the runs share whatever sets their code apart from a simulated one
	unnamed, err := j.unnamedClouds(ctx, tr, nearest)
	if err != nil {
		return err
	}
	conventions, err := j.cloudsThatHold(ctx, j.conventions(), tr)
	if err != nil {
		return err
	}
	faults, err := j.cloudsThatHold(ctx, j.faults(), tr)
	if err != nil {
		return err
	}
	rivals := slices.Clone(unnamed)
	for _, code := range j.correctCodes() {
		rivals = append(rivals, j.clouds[code.detail])
	}
	stopsFault := func(rival *cloud) bool { return !newContest(tr, faults[0], rival).isWonBy(tr) }
	stopsConvention := func(rival *cloud) bool { return tr.mean(logOdds(tr, conventions[0], rival)) < clearly }
	switch {
	case len(faults) > 0 && !slices.ContainsFunc(slices.Concat(rivals, conventions), stopsFault):
		f.Verdict, f.Cause, f.CauseDetail = evidence.Violated, faults[0].cause, faults[0].detail
		f.FirstBadStep, f.Reason = firstTellingStep(tr, faults[0], nearest), j.describe(nearest.breach, len(tr.runs))
		return nil
	case len(conventions) > 0 && !slices.ContainsFunc(rivals, stopsConvention):
		f.Cause, f.CauseDetail = conventions[0].cause, conventions[0].detail
	case j.endsFlipped(tr):
		f.Cause, f.CauseDetail = globalSign.cause, globalSign.detail
	}
	j.conclude(f, tr, nearest.breach, append(conventions, unnamed[0]))
	return nil
}

// conclude gives the verdict on a trace that no known fault explains. It is violated if it starts as described, and
// then leaves the band of every correct code that starts so.
func (j *Judge) conclude(f *Finding, tr trace, bad *breach, correct []*cloud) {
	tr.pooled = false
	f.Reason = j.describe(bad, len(tr.runs))
	holds := func(c *cloud) bool { return c.firstBreach(tr) == nil }
	switch {
	case bad != nil && bad.step == 0:
		f.Reason += "; so the code starts elsewhere or records something else, and may be correct: turn damping off, and " + recordMoments
	case bad != nil && f.Cause == "" && !slices.ContainsFunc(correct, holds):
		f.Verdict, f.FirstBadStep = evidence.Violated, bad.step
		f.Reason += "; no other start or damping explains the trace"
	case j.Metric == Moments:
		f.Reason += "; damping, or a start that depends on the matrix, could do that: run without them, and if the code has neither it is wrong"
	default:
		f.Reason += "; another damping or a slightly different start could do that: turn damping off, and " + recordMoments
	}
}

// unnamedClouds returns the unknown codes: first those that step 0 does not tell from the described start, then the rest.
func (j *Judge) unnamedClouds(ctx context.Context, tr trace, nearest comparison) ([]*cloud, error) {
	all, err := j.cloudOf(ctx, unknown)
	if err != nil {
		return nil, err
	}
	var alike, apart [][]float64
	for _, run := range all.runs {
		if nearest.firstBreach(tr.only(run[:all.width])) == nil {
			alike = append(alike, run)
		} else {
			apart = append(apart, run)
		}
	}
	if min(len(alike), len(apart)) < otherRuns/2 { // too few for a band
		return []*cloud{all}, nil
	}
	return []*cloud{j.newCloud(unknown, alike, 1), j.newCloud(unknown, apart, 1)}, nil
}

// cloudsThatHold returns the codes whose bands hold the trace, the likeliest first.
func (j *Judge) cloudsThatHold(ctx context.Context, codes []code, tr trace) (clouds []*cloud, err error) {
	likelihood := map[*cloud]float64{}
	for _, code := range codes {
		c, err := j.cloudOf(ctx, code)
		// A fault may well make AMP diverge, or take Δ out of range. It is then not this trace's.
		if errors.As(err, new(*errs.ConvergenceError)) || errors.As(err, new(*errs.InputError)) {
			continue
		} else if err != nil {
			return nil, err
		}
		if c.firstBreach(tr) == nil {
			clouds, likelihood[c] = append(clouds, c), tr.mean(c.density(tr))
		}
	}
	slices.SortStableFunc(clouds, func(a, b *cloud) int { return cmp.Compare(likelihood[b], likelihood[a]) })
	return clouds, nil
}

// firstTellingStep returns the step at which the trace leaves the correct band or, if it stays inside, the first by
// which the fault is clearly the likelier.
func firstTellingStep(tr trace, fault *cloud, nearest comparison) int {
	if nearest.breach != nil {
		return nearest.breach.step
	}
	last := len(tr.runs[0])/fault.width - 1
	for t := range last {
		if part := tr.first((t + 1) * fault.width); part.mean(logOdds(part, fault, nearest.cloud)) > clearly {
			return t
		}
	}
	return last
}

// endsFlipped reports whether a run, from whatever start, ends near the negative of a correct estimate. With
// m = x·s/n = ‖x‖²/n at the fixed point, that has the error v + 3m, and an estimate that knows nothing has v + m.
func (j *Judge) endsFlipped(tr trace) bool {
	flipped := j.clouds[globalSign.detail]
	if flipped == nil || j.Metric != MSE {
		return false
	}
	errors := flipped.values(flipped.mean, 0)
	end := errors[len(errors)-1]
	overlap := (end - j.Prior.V) / 3
	return slices.ContainsFunc(column(tr.runs, j.steps), func(last float64) bool { return math.Abs(last-end) < overlap/2 })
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
