package sampling

import "github.com/spikecheck/spikecheck/theory/replica"

// BriskNoise returns a Δ at which AMP settles in a few steps, and if possible with an error that is still worth
// measuring: a third of Var S at the fixed point, or for a centred matrix a fifth of v at the spectral start.
func BriskNoise(c *replica.Curve) float64 {
	const (
		stride        = 1.25
		shareOfSticky = 0.55 // of the Δ at which AMP would stick
	)
	sticky, share := c.Thresholds.AMP, 1.0/3
	spectral := c.Centred() && sticky > 0
	if spectral {
		share = 1.0 / 5
	} else if sticky == 0 { // a centred tensor, which starts at the signal
		sticky = c.Thresholds.Spinodal
	}
	snr := 2 / (share * c.Prior.Variance) // mmse ≤ 1/γ
	for c.At(snr).MMSE < share*c.Prior.Variance {
		snr /= stride
	}
	delta := min(c.DeltaFor(c.At(snr).Overlap, snr), shareOfSticky*sticky)
	for spectral && c.StartSNR(delta) < snr {
		delta /= stride
	}
	return SettlingNoise(c, delta, 1/stride)
}

// SettlingNoise moves Δ by the factor until state evolution settles within ten steps, and rounds it.
func SettlingNoise(c *replica.Curve, delta, factor float64) float64 {
	const briskSteps, mostMoves = 10, 12
	rounded := delta
	for range mostMoves {
		rounded = ShortDecimal(0.9*delta, 1.1*delta)
		if _, settled := (AMP{c, rounded, briskSteps}).Settles(); settled {
			break
		}
		delta *= factor
	}
	return rounded
}
