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
		if previous, reaction = columns.Estimate, 1/(1+t*root); columns.given != nil {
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

// likelierSign returns the sign under which the top term's vectors suit the given priors best. A vector whose squared
// cosine with the signal is c is, at a mean square of 1/(1 − c), a field of draws with snr · v = c/(1 − c).
func (j *job) likelierSign() float64 {
	odds := 0.0
	for side, f := range j.factors {
		if f.given == nil || f.given.Symmetric {
			continue
		}
		ratio := min(1e12, j.overlap(side)/(1-j.overlap(side)))
		law := scaled(f.given.Components, math.Sqrt(ratio/f.given.V))
		h := newHistogram(floats.ScaleTo(make([]float64, j.sizes[side]), math.Sqrt(j.size(side)*(1+ratio)), j.top.vectors[side]))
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
		if found, err = newHistogram(opposite.draws()).refutes(ctx, []prior.Component{{Mass: 1}}); found || err != nil {
			return j.opposite(side), found, err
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
