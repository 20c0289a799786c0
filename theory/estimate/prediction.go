package estimate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/theory/replica"
)

// predict sets the error and the phase that the theory gives, if the top eigenvalue and the last fields bear the
// priors out.
func (j *job) predict(ctx context.Context, found bool) error {
	missing := j.noiseReason() + ", though the given prior should show"
	reason, err := j.againstPriors(ctx)
	switch {
	case err != nil:
		return err
	case reason != "" && found:
		j.doubt(Misfit, reason)
		return nil
	case reason != "":
		j.doubt(NothingFound, missing)
		return nil
	}
	if err := j.solve(ctx); err != nil {
		return err
	}
	j.Outcome = Estimated
	if !found {
		// An error that is well below the prior's variance cannot come from a signal that does not show.
		const nearlyAll = 0.8
		j.Outcome, j.Reason = NothingFound, j.noiseReason()
		if j.PredictedMSE < nearlyAll*j.Prior.Variance {
			j.doubt(NothingFound, missing)
		}
		return nil
	}
	// State evolution is off by O(n^−½), and by far more near a threshold or for a rare atom. The posterior's variance
	// is this instance's own error, since the field has the law that the posterior assumes.
	const mostDisagreement = 0.2
	own, n := stat.Mean(j.Variance, nil), j.size(0)
	if math.Abs(own-j.PredictedMSE) > (mostDisagreement+1/math.Sqrt(n))*max(own, j.PredictedMSE)+j.Prior.Variance/n {
		j.Notes = append(j.Notes, fmt.Sprintf("state evolution gives an error of %.3g, which needs a larger n here: the prediction is the mean posterior variance", j.PredictedMSE))
		j.PredictedMSE = own
		if j.Columns != nil {
			j.Columns.PredictedMSE = stat.Mean(j.Columns.Variance, nil)
		}
	}
	j.PredictedMSE = min(j.PredictedMSE+j.factors[0].fitting, j.Prior.V)
	if j.Columns != nil {
		j.Columns.PredictedMSE = min(j.Columns.PredictedMSE+j.factors[1].fitting, j.Columns.Prior.V)
	}
	reason, err = j.rivalReading(ctx)
	if reason != "" {
		j.doubt(Inconclusive, reason)
	}
	return err
}

// solve sets the errors at which state evolution comes to rest, and the phase.
func (j *job) solve(ctx context.Context) error {
	curve, err := replica.AnalyseModel(ctx, j.Model, j.Prior)
	if err != nil {
		return err
	}
	solution, err := curve.Solve(j.factors[0].Delta * math.Pow(j.scale, 4))
	if err != nil {
		return err
	}
	j.PredictedMSE, j.Phase = solution.AMP.MMSE, solution.Phase
	if j.Columns != nil {
		j.Columns.PredictedMSE = curve.ColumnError(solution.AMP.Overlap, solution.Delta)
	}
	return nil
}

// againstPriors returns what the top eigenvalue, or the law of a last field, has against the priors.
func (j *job) againstPriors(ctx context.Context) (string, error) {
	if reason := j.againstStrength(); reason != "" {
		return reason, nil
	}
	for side, f := range j.factors {
		if f.Precision == 0 {
			continue
		}
		// At a fixed point with the right prior α = q, so the field is B = A s + √A z.
		h, law := newHistogram(f.draws()), scaled(f.Prior.Components, math.Sqrt(f.Precision))
		best, err := h.choose(ctx)
		if err != nil {
			return "", err
		}
		switch refuted := h.refutes(best, law, falseAlarms); {
		case refuted && f.given != nil:
			return fmt.Sprintf("the %ss' last field does not have the law that the given prior predicts: drop the prior, to have it learnt", sideNames[side]), nil
		case refuted:
			return fmt.Sprintf("the %ss' last field does not have the law that the learnt prior predicts: give the prior, if you know it", sideNames[side]), nil
		}
	}
	return "", nil
}

// priorStrength returns the strength of the spike that the priors make: t = v/√Δ, or √α v v_V/Δ for a table.
func (j *job) priorStrength(delta float64) float64 {
	strength := math.Sqrt(j.size(j.opposite(0)) / j.size(0))
	for _, f := range j.factors {
		strength *= f.Prior.V / math.Sqrt(delta)
	}
	return strength
}

// againstStrength holds the top eigenvalue against the outlier that given priors predict. Their strength varies with
// the mean square of the entries that were drawn.
func (j *job) againstStrength() string {
	if slices.Contains(j.given, nil) || !j.resolved {
		return ""
	}
	strength, variance := j.priorStrength(j.rest.variance), 0.0
	for side, f := range j.factors {
		variance += max(0, f.given.Moment(4)/(f.given.V*f.given.V)-1) / j.size(side)
	}
	// The square root of a mean square is nearly normal, even where it counts a rare atom.
	b, root, top := j.rest.bulk, significance*math.Sqrt(variance)/2, j.rest.eigenvalue(j.top.size)
	high, low := strength*(1+root)*(1+root), strength*math.Pow(max(0, 1-root), 2)
	// An outlier is moved by the noise along the signal, by the noise's estimate, and near the edge as the edge is.
	margin := func(t float64) float64 {
		along := 2 * (1 + 2*b.skew*t) * max(0, 1-1/(t*t)) / b.size
		return significance * math.Sqrt(along+2*math.Pow(b.outlier(t), 2)/j.places(1)+b.edgeSpread()*b.edgeSpread())
	}
	switch {
	case j.outlier && top > b.outlier(high)+margin(high):
		return fmt.Sprintf("the spike is %.3g times as strong as the given prior makes it: drop the prior, to have it learnt", j.strength()/strength)
	case low > 1 && top < b.outlier(low)-margin(low):
		return fmt.Sprintf("the spike is only %.3g times as strong as the given prior makes it: drop the prior, to have it learnt", j.strength()/strength)
	}
	return ""
}
