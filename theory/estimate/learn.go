package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Whatever denoiser made the estimate x, the field that it gives is ΔB = α s + √(Δq) z, with q = ‖x‖²/n and α the
// overlap of x with its own signal. The noise is known, so the law of α s follows by deconvolution: each step can
// learn the prior afresh, and no step needs the earlier ones to have had it right.

// factor is AMP on one side of the matrix.
type factor struct {
	*amp.State
	given *prior.Prior // nil if the prior is learnt

	fit       mixture // of the last draws
	snr       float64 // of the last draws
	chosenSNR float64 // of the draws on which the fit's size was chosen
	// fitting is the error, in the user's units, that comes from learning where the prior's components lie.
	fitting float64
}

// draws returns the field as draws of √snr · s + z.
func (f *factor) draws() []float64 {
	return floats.ScaleTo(make([]float64, len(f.Field)), 1/math.Sqrt(f.Precision), f.Field)
}

// measuredSNR returns α²/(Δq) for a symmetric matrix, where Stein's lemma gives α² = x·(ΔB − b x⁻¹)/n.
func (f *factor) measuredSNR() float64 {
	square := (f.Delta*floats.Dot(f.Estimate, f.Field) - f.Onsager*floats.Dot(f.Estimate, f.Previous)) / float64(len(f.Field))
	return max(0, square) / f.Delta / (f.Delta * f.Precision)
}

// refit learns the prior from the field, taken to have this snr, and denoises it. It chooses the number of the prior's
// components afresh if told to, or if the snr has grown much. It reports false if the field tells no entry from another.
func (f *factor) refit(ctx context.Context, snr float64, afresh bool) (varies bool, err error) {
	const refitSteps, newRegime = 30, 1.3
	if !(snr > 0) {
		return false, nil
	}
	h := newHistogram(f.draws())
	if afresh || snr > newRegime*f.chosenSNR {
		if f.fit, err = h.choose(ctx); err != nil {
			return false, err
		}
		f.chosenSNR = snr
	} else {
		f.fit.parts = scaled(f.fit.parts, math.Sqrt(snr/f.snr))
		f.fit = h.improve(f.fit, refitSteps)
	}
	if f.fit.flat() {
		return false, nil
	}
	if f.Prior, err = prior.New(scaled(f.fit.parts, 1/math.Sqrt(snr))); err != nil {
		return false, err
	}
	// The denoiser expects α = q. Scaling the field to suit it scales the derivative in the Onsager term too.
	gain := math.Sqrt(snr / f.Precision)
	floats.Scale(gain, f.Field)
	f.Precision, f.snr = snr, snr
	err = f.Denoise(ctx)
	f.Onsager *= gain
	return true, err
}

// learn runs AMP on the factors in turn while it learns their priors, until the fields stop improving.
// It returns the factor whose field tells no entry from another, if it meets one.
//
// A table fixes only the product of its factors' scales. There each estimate is taken to have α = q, which leaves
// the split where the start put it.
func learn(ctx context.Context, factors []*factor) (steps int, flat *factor, err error) {
	const mostSteps, slowGain = 60, 0.003
	for last, before := false, 0.0; !last; {
		steps++
		for k, f := range factors {
			if err := f.Gather(ctx); err != nil {
				return steps, nil, err
			}
			snr := f.Precision
			if len(factors) == 1 && f.given == nil {
				snr = f.measuredSNR()
			}
			if k == 0 {
				last, before = steps == mostSteps || steps > 2 && snr <= before*(1+slowGain), snr
			}
			if f.given != nil {
				err = f.Denoise(ctx)
			} else if varies, err := f.refit(ctx, snr, last); !varies || err != nil {
				return steps, f, err
			}
			if err != nil {
				return steps, nil, err
			}
		}
	}
	return steps, nil, nil
}

// settle runs damped AMP at the factors' priors to a fixed point. Of their mean square, the share rounded passes
// through float32.
func settle(ctx context.Context, factors []*factor, rounded float64) (steps int, err error) {
	// Undamped, the estimate's length swings about its limit for as long as the prior leaves it free.
	p := pace{damping: 0.2}
	for p.steps < maxSteps {
		var change, variance float64
		for _, f := range factors {
			f.Damping = p.damping
			if err := f.Gather(ctx); err != nil {
				return p.steps, err
			}
			if err := f.Denoise(ctx); err != nil {
				return p.steps, err
			}
			distance, unit := floats.Distance(f.Estimate, f.Previous, 2), max(f.Prior.V*rounded, f.Prior.Variance)
			change, variance = change+distance*distance/float64(len(f.Estimate))/unit, variance+f.Onsager/unit
		}
		if p.settled(change, variance) {
			return p.steps, nil
		}
	}
	return p.steps, errs.Convergence("AMP did not settle in %d steps, even with damping %.1f", p.steps, p.damping)
}
