package sampling

import (
	"math"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// SteadyN is the n from which most runs keep Nishimori's balance x·s = ‖x‖², on which state evolution rests. Below it a
// fixed share of them ends far from any fixed point, and that bias hardly falls with n.
//
// With W = E η²σ, a step adds the variance W/n to the imbalance (‖x‖² − x·s)/n, and multiplies what it had by
// g′·(E σ² − W). For a sparse signal that factor passes 1 as AMP takes off, and by most on a tensor. A negative one
// overshoots, which AMP damps. At this n, that imbalance moves the signal-to-noise ratio by a third at the worst step.
// The Onsager term's own noise is of the same order, and is left out.
func (a AMP) SteadyN() float64 {
	const mostMismatch = 1.0 / 3
	if a.FromSignal() {
		return 0
	}
	path, variance, worst := a.Path(a.Delta), 0.0, 0.0
	for step := 1; step < len(path); step++ {
		before, point := path[step-1], path[step]
		gain, added := a.Curve.Gain(before.Overlap, a.Delta), weightedVariance(a.Curve.Prior, point.SNR)
		if gain.SNR > 0 {
			worst = max(worst, math.Sqrt(variance)*gain.Slope/gain.SNR)
		}
		growth := max(0, gain.Slope*(point.Slope-added))
		variance = growth*growth*variance + added
	}
	return (worst / mostMismatch) * (worst / mostMismatch)
}

// weightedVariance returns E η²σ on the scalar channel, by the trapezoid rule, to the digit or two that a size needs.
func weightedVariance(p *prior.Prior, snr float64) (sum float64) {
	const reach, spacing = 8, 0.25
	const nodes = 2*reach/spacing + 1
	denoiser := p.DenoiserFor(snr, nodes*len(p.Components))
	var fields, means, variances [nodes]float64
	for _, part := range p.Components {
		for i := range fields {
			fields[i] = snr*part.Mean + math.Sqrt(snr*(1+snr*part.Variance))*(float64(i)*spacing-reach)
		}
		denoiser.Apply(means[:], variances[:], fields[:])
		for i, mean := range means {
			z := float64(i)*spacing - reach
			sum += part.Mass * spacing * math.Exp(-z*z/2) / math.Sqrt(2*math.Pi) * mean * mean * variances[i]
		}
	}
	return sum
}
