package estimate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Whatever denoiser made the estimate x, AMP's next field is ΔB = α s + √(Δq) z, with q = ‖x‖²/n and α = x·s/n.
// The noise is known, so the law of α s follows by deconvolution, and α itself from Stein's lemma:
//
//	α² = x·(ΔB − b x⁻¹)/n.
//
// So each step can learn the prior afresh, and no step needs the earlier ones to have had it right.

// reading is a field seen as the scalar channel √snr · s + z.
type reading struct {
	draws   []float64
	overlap float64 // α; 0 if the field shows none
	snr     float64
}

// read interprets the field that Gather has left in the state.
func read(s *amp.State) reading {
	n := float64(len(s.Field))
	r := reading{draws: slices.Clone(s.Field)}
	floats.Scale(1/math.Sqrt(s.Precision), r.draws)
	square := (s.Delta*floats.Dot(s.Estimate, s.Field) - s.Onsager*floats.Dot(s.Estimate, s.Previous)) / n
	if square > 0 {
		r.overlap = math.Sqrt(square)
		r.snr = square / s.Delta / (s.Delta * s.Precision)
	}
	return r
}

// priorOf returns the law of s that a fit of the draws implies, or nil if that is a single atom.
func (r reading) priorOf(fit mixture) (*prior.Prior, error) {
	if len(fit.parts) == 1 && fit.parts[0].Variance == 0 || r.snr == 0 {
		return nil, nil
	}
	return prior.New(scaled(fit.parts, 1/math.Sqrt(r.snr)))
}

// learn runs AMP from the state's estimate while it learns the prior, until the field stops improving.
// It reports false if the field holds nothing that tells one entry from another.
func learn(ctx context.Context, s *amp.State) (steps int, found bool, err error) {
	const mostSteps, refitSteps, slowGain, newRegime = 60, 30, 0.003, 1.3
	var (
		fit              mixture
		lastSNR, fitsSNR float64
	)
	for steps = 1; ; steps++ {
		if err := s.Gather(ctx); err != nil {
			return steps, false, err
		}
		r := read(s)
		h := newHistogram(r.draws)
		last := steps == mostSteps || steps > 2 && r.snr < lastSNR*(1+slowGain)
		if last || r.snr > newRegime*fitsSNR {
			if fit, err = h.choose(ctx); err != nil {
				return steps, false, err
			}
			fitsSNR = r.snr
		} else {
			fit.parts = scaled(fit.parts, math.Sqrt(r.snr/lastSNR))
			fit = h.improve(fit, refitSteps)
		}
		p, err := r.priorOf(fit)
		if p == nil || err != nil {
			return steps, false, err
		}
		// The denoiser expects α = q. Scaling the field to suit it scales the derivative in the Onsager term too.
		gain := r.overlap / (s.Delta * s.Precision)
		floats.Scale(gain, s.Field)
		s.Prior, s.Precision, lastSNR = p, r.snr, r.snr
		if err := s.Denoise(ctx); err != nil {
			return steps, false, err
		}
		if s.Onsager *= gain; last {
			return steps, true, nil
		}
	}
}

// settle runs damped AMP at the state's prior to a fixed point.
func settle(ctx context.Context, s *amp.State) (steps int, err error) {
	// Undamped, the estimate's length swings about its limit for as long as the prior leaves it free.
	p := pace{damping: 0.2}
	reaction := make([]float64, len(s.Estimate))
	for p.steps < maxSteps {
		s.Damping = p.damping
		floats.ScaleTo(reaction, s.Onsager, s.Previous)
		if err := s.Step(ctx); err != nil {
			return p.steps, err
		}
		change, variance := floats.Distance(s.Estimate, s.Previous, 2), s.Onsager
		// A damped estimate is a blend of past ones, and its Onsager term is the same blend of theirs.
		floats.Scale((1-s.Damping)*variance, s.Previous)
		floats.AddScaled(s.Previous, s.Damping, reaction)
		s.Onsager = 1
		if p.settled(change*change/float64(len(reaction))/s.Prior.V, variance/s.Prior.V) {
			return p.steps, nil
		}
	}
	return p.steps, errs.Convergence("AMP did not settle in %d steps, even with damping %.1f", p.steps, p.damping)
}
