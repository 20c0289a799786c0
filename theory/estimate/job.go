package estimate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// job is one estimate of a symmetric matrix or a table. It works on each factor divided by scale, and W by scale²,
// so that the entries are of order 1 whatever the user's units.
type job struct {
	Result
	*observation
	*examination
	options Options
	given   []*prior.Prior // by side, in the user's units
	scale   float64
	factors []*factor

	// mend may change the matrix once its spectrum is known, and reports whether it did.
	mend func(spectrum) bool
}

func newJob(o *observation, options Options) *job {
	j := &job{observation: o, options: options, given: []*prior.Prior{options.Prior, options.ColumnPrior}[:len(o.sizes)]}
	j.Prior, j.Delta = options.Prior, options.Delta
	return j
}

func (j *job) run(ctx context.Context) (*Result, error) {
	ctx, tick := progress.Start(ctx, 3)
	entries, err := j.sumResiduals(ctx, j.noTerm())
	total := entries.second / j.places(0) * *j.unit * *j.unit
	switch {
	case err != nil:
		return nil, err
	case entries.second == 0 && j.symmetric():
		return j.doubt(NothingFound, "every entry off the diagonal is 0"), nil
	case entries.second == 0:
		return j.doubt(NothingFound, "every entry is 0"), nil
	case !(total > 1e-280 && total < 1e280):
		return nil, errs.Input("the entries' mean square is %.3g, and Δ must lie well inside float64: rescale the matrix towards 1", total)
	}
	defer func(unit, offset float64) { *j.unit, *j.offset = unit, offset }(*j.unit, *j.offset)
	j.scale = math.Exp2(math.Round(math.Log2(total) / 4))
	square := j.scale * j.scale
	*j.unit, *j.offset, total = *j.unit/square, *j.offset/square, total/square/square

	err = j.inspect(ctx, total)
	tick()
	if err == nil {
		err = j.conclude(ctx, tick)
	}
	if message := unsettled(err); message != "" {
		err = nil
		j.doubt(NotConverged, message)
	}
	if err != nil {
		return nil, err
	}
	if j.examination != nil && (j.Outcome == Misfit || !j.resolved) {
		if reason := j.placeholder(square); reason != "" {
			j.doubt(Misfit, reason)
		}
	}
	result := j.Result // and not the vectors with it
	return &result, nil
}

// inspect finds the top term, and tests the rest.
func (j *job) inspect(ctx context.Context, total float64) error {
	seed := j.options.Seed
	s, err := j.analyse(ctx, total, seed.Named("top"))
	const mostRounds = 6
	for round := 0; round < mostRounds && err == nil && j.mend != nil && j.mend(s); round++ {
		s, err = j.analyse(ctx, total, seed.Named("top"))
	}
	if err == nil {
		j.examination, err = examine(ctx, s, seed.Named("rest"))
	}
	return err
}

// conclude estimates the signal, and sets the outcome.
func (j *job) conclude(ctx context.Context, tick func()) error {
	const fewEntries = 20 // which may look alike by chance
	defer tick()
	delta := j.chooseDelta()
	if j.correlations {
		j.doubt(NothingFound, fmt.Sprintf("the spectrum is that of the correlations of independent variables, over about %.0f samples", j.skewed().samples()))
		return nil
	}
	found, flat, err := j.iterate(ctx, delta)
	tick()
	if message := unsettled(err); message != "" && j.misfit == "" && cmp.Or(j.given...) != nil {
		// A wrong prior is the usual cause.
		if j.misfit, err = j.againstPriors(ctx); j.misfit == "" && err == nil {
			err = errs.Convergence("%s", message)
		}
	}
	switch {
	case err != nil && (j.misfit == "" || unsettled(err) == ""):
		return err
	case j.misfit != "":
		j.doubt(Misfit, j.misfit)
	case flat != nil && j.outlier:
		side := slices.Index(j.factors, flat)
		outcome := Misfit
		if j.sizes[side] < fewEntries {
			outcome = Inconclusive
		}
		j.doubt(outcome, fmt.Sprintf("an eigenvalue stands out, but nothing in it tells one %s from another: %s", sideNames[side], j.centringAdvice(side)))
	case flat != nil:
		j.doubt(NothingFound, fmt.Sprintf("the entries have means, but nothing tells one %s from another", sideNames[slices.Index(j.factors, flat)]))
	case j.Mean == nil:
		j.doubt(NothingFound, j.noiseReason())
	default:
		return j.predict(ctx, found)
	}
	return nil
}

// chooseDelta reports Δ, holds a given one against the measured noise, and returns the one that AMP is to use.
func (j *job) chooseDelta() float64 {
	const mostMiss = 0.05
	// A float32 product errs by 1e-6 of the spike, and AMP must take that for a small part of the noise.
	floor := (1e-10*j.roundedShare() + 1e-26) * j.total * max(j.size(0), j.size(j.opposite(0)))
	noise, unit := j.total, math.Pow(j.scale, 4)
	if j.outlier {
		noise = max(j.noise, floor)
	}
	j.Delta = cmp.Or(j.options.Delta, noise*unit)
	if noise == floor {
		j.Notes = append(j.Notes, "the noise is fainter than float32 resolves, so Δ and the error are upper bounds")
	}
	delta := max(j.Delta/unit, floor)
	// A top term that does not stand out may be a spike or noise, so Δ may lie anywhere between the two estimates.
	nearest := min(max(delta, min(noise, max(j.noise, floor))), noise)
	if j.misfit == "" && math.Abs(math.Log(delta/nearest)) > mostMiss+significance*math.Sqrt(max(2, j.kurtosis()-1)/j.places(1)) {
		j.misfit = fmt.Sprintf("Δ was given as %.4g, and the noise has variance %.4g", j.options.Delta, noise*unit)
	}
	return delta
}

// roundedShare returns the share of the entries' mean square that is stored in float32, and not as an offset.
func (j *job) roundedShare() float64 {
	return min(1, j.residuals.stored/j.places(0)**j.unit**j.unit/j.total)
}

func (j *job) noiseReason() string {
	return fmt.Sprintf("the top eigenvalue is %.3f on the scale on which noise alone reaches %.3f", j.height(), j.edge)
}

// iterate runs AMP and reports its estimate, unless a prior is neither given nor to be learnt. It says whether the
// data show a signal, and which factor, if any, has a field that tells no entry from another.
func (j *job) iterate(ctx context.Context, delta float64) (found bool, flat *factor, err error) {
	if err := j.newFactors(delta); err != nil {
		return false, nil, err
	}
	first := j.opposite(0)
	found = j.outlier
	if found {
		j.startAtOutlier()
	} else if first, found, err = j.startAtConstant(ctx); err != nil || !found && slices.Contains(j.given, nil) {
		return false, nil, err
	}
	inTurn := slices.Concat(j.factors[first:], j.factors[:first])
	if j.Steps, flat, err = learn(ctx, inTurn); err != nil || flat != nil {
		return found, flat, err
	}
	steps, err := settle(ctx, inTurn, j.roundedShare())
	j.Steps += steps
	if err != nil {
		return found, nil, err
	}
	return found, nil, j.report()
}

func (j *job) newFactors(delta float64) (err error) {
	// A prior that is to be learnt starts as any centred one, which makes its estimate 0.
	priors := slices.Repeat([]*prior.Prior{prior.MustParse("rademacher")}, len(j.given))
	for side, p := range j.given {
		j.factors = append(j.factors, new(factor))
		if p != nil && err == nil {
			priors[side], err = prior.New(scaled(p.Components, 1/j.scale))
			j.factors[side].given = priors[side]
		}
	}
	var states []*amp.State
	if err == nil {
		states, err = j.newStates(priors, delta)
	}
	if given := cmp.Or(j.given...); err != nil && given != nil {
		return errs.Input("the prior has v = %.3g and the entries are of size %.3g: give a prior on the matrix's scale", given.V, j.scale*j.scale)
	}
	for side, state := range states {
		j.factors[side].State = state
	}
	return err
}

// unsettled returns the message of a ConvergenceError, and else "".
func unsettled(err error) string {
	if target := (*errs.ConvergenceError)(nil); errors.As(err, &target) {
		return target.Message
	}
	return ""
}
