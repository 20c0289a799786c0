package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// overlap returns the squared cosine between the top term's vector on a side and the signal's.
func (e *examination) overlap(side int) float64 {
	b := e.rest.bulk
	if side != e.rest.short() {
		b.skew = 1 / b.skew
	}
	return b.overlap(e.strength())
}

// startAtOutlier makes the rows' estimate the top term's vector, which is a fixed point of AMP with a linear denoiser.
// Its length is that of a posterior mean, so that α = q.
func (j *job) startAtOutlier() {
	rows, t, n := j.factors[0], j.strength(), j.size(0)
	power := 1.0 // of the rows' signal
	// The reaction is the share 1/(1 + t²) of the product, or for a table 1/(1 + t√α).
	previous, reaction := rows.Previous, 1/(1+t*t)
	if !j.symmetric() {
		columns, root := j.factors[1], math.Sqrt(j.size(1)/n)
		previous, reaction = columns.Estimate, 1/(1+t*root)
		if columns.given != nil {
			power = t * rows.Delta / (root * columns.given.V)
		}
	}
	if rows.given != nil {
		power = rows.given.V
	}
	length := j.likelierSign() * math.Sqrt(n*power*j.overlap(0))
	floats.ScaleTo(rows.Estimate, length, j.top.vectors[0])
	floats.ScaleTo(previous, length*reaction*j.top.size/math.Sqrt(n), j.top.vectors[j.opposite(0)])
	rows.Onsager = 1
}

// topDraws returns the top term's vector on a side as draws of g s + z, and the power g² ‖s‖²/n of their signal. If the
// vector's squared cosine with the signal is c, the power is c/(1 − c), and the draws' mean square is 1 more.
func (e *examination) topDraws(side int) (draws []float64, power float64) {
	vector := e.top.vectors[side]
	power = min(1e12, e.overlap(side)/(1-e.overlap(side)))
	return floats.ScaleTo(make([]float64, len(vector)), math.Sqrt(float64(len(vector))*(1+power)), vector), power
}

// likelierSign returns the sign under which the top term's vectors suit the given priors best.
func (j *job) likelierSign() float64 {
	odds := 0.0
	for side, f := range j.factors {
		if f.given == nil || f.given.Symmetric {
			continue
		}
		draws, power := j.topDraws(side)
		h, law := newHistogram(draws), scaled(f.given.Components, math.Sqrt(power/f.given.V))
		odds += h.logLikelihood(law) - h.logLikelihood(scaled(law, -1))
	}
	return math.Copysign(1, odds)
}

// startAtConstant looks for a biased signal, which shows in W's sums even without an outlier. It makes the estimate
// of a side constant, and returns the opposite side if its field is more than noise. Else it leaves each estimate
// at its given prior's mean.
func (j *job) startAtConstant(ctx context.Context) (first int, found bool, err error) {
	for side, f := range j.factors {
		if f.given != nil && f.given.Centred {
			continue
		}
		if err := f.startAtMean(ctx); err != nil {
			return 0, false, err
		}
		opposite := j.factors[j.opposite(side)]
		if err := opposite.Gather(ctx); err != nil {
			return 0, false, err
		}
		h := newHistogram(opposite.draws())
		best, err := h.choose(ctx)
		if err != nil {
			return 0, false, err
		}
		if h.refutes(best, []prior.Component{{Mass: 1}}, falseAlarms) {
			return j.opposite(side), true, nil
		}
		if f.given == nil {
			clear(f.Estimate)
		}
	}
	return j.opposite(0), false, nil
}

// startAtMean denoises an empty field, which gives the prior's mean, or 1 if the prior is yet to be learnt.
func (f *factor) startAtMean(ctx context.Context) error {
	if f.given == nil {
		f.Prior = prior.MustParse("atoms:0=1/2,2=1/2")
	}
	clear(f.Field)
	f.Precision = 0
	err := f.Denoise(ctx)
	f.Onsager = 0
	return err
}
