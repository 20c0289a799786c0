package replica

import (
	"math"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// MismatchAccuracy bounds the error of [Channel.MismatchedStep], as a share of Var S plus the result.
const MismatchAccuracy = 1e-6

// MismatchedStep returns the vector error after one step of AMP from an iterate with overlap x·s/n and power ‖x‖²/n.
// In the paper's model its field is B = (overlap/Δ) S + √A Z, and is denoised at A = power/Δ. A tensor raises both to
// the power p − 1, and a rectangular model passes them through its columns first. State evolution is the case of equal
// overlap and power, which a finite instance meets only to order n^−½.
func (c *Channel) MismatchedStep(overlap, power, delta float64) float64 {
	return c.denoise(c.law.mismatchedField(overlap, power, delta)).mse
}

// MismatchedMoments returns x·s/n and ‖x‖²/n after the step of [Channel.MismatchedStep].
func (c *Channel) MismatchedMoments(overlap, power, delta float64) (nextOverlap, nextPower float64) {
	next := c.denoise(c.law.mismatchedField(overlap, power, delta))
	return next.overlap, next.power
}

// denoised holds E (η − S)², E ηS and E η².
type denoised struct{ mse, overlap, power float64 }

func (d denoised) plus(weight float64, other denoised) denoised {
	return denoised{d.mse + weight*other.mse, d.overlap + weight*other.overlap, d.power + weight*other.power}
}

// denoise averages over the field B = strength·S + √precision·Z.
func (c *Channel) denoise(strength, precision float64) (sum denoised) {
	const leastNodes = 73 // of the first two trapezoid rules
	denoiser := c.Prior.DenoiserFor(precision, leastNodes*len(c.Prior.Components))
	for _, part := range c.Prior.Components {
		sum = sum.plus(part.Mass, denoiseComponent(denoiser, part, strength, precision, c.Prior.Variance))
	}
	return sum
}

// denoiseComponent averages over S from one component. B is then Gaussian, and S given B is too, so one
// integral is left. The trapezoid rule converges geometrically, and its step is halved until it has settled.
func denoiseComponent(denoiser *prior.Denoiser, part prior.Component, strength, precision, scale float64) denoised {
	const reach, coarsest, finest = 9, 0.5, 0x1p-11
	shared := strength * math.Sqrt(part.Variance)
	spread := math.Hypot(shared, math.Sqrt(precision))
	slope, hidden := 0.0, part.Variance
	if spread > 0 {
		slope, hidden = shared/spread*math.Sqrt(part.Variance), part.Variance*(precision/spread/spread)
	}
	sumFrom := func(first, step float64) (sum denoised) {
		fields := make([]float64, int((reach-first)/step)+1)
		for i := range fields {
			fields[i] = strength*part.Mean + spread*(first+float64(i)*step)
		}
		denoiser.Apply(fields, nil, fields)
		for i, mean := range fields {
			z := first + float64(i)*step
			miss, weight := mean-part.Mean-slope*z, math.Exp(-z*z/2)*step/math.Sqrt(2*math.Pi)
			sum = sum.plus(weight, denoised{miss * miss, mean * (part.Mean + slope*z), mean * mean})
		}
		return sum
	}
	// The denoiser turns within √A of the field, which a wide Gaussian could step over. What that would miss is
	// about width³ of the variance, so a width below leastWidth needs no resolving.
	const leastWidth = 1e-3
	width := math.Sqrt(precision) / spread
	integral := sumFrom(-reach, coarsest)
	for step := coarsest; step > finest; step /= 2 {
		change := sumFrom(step/2-reach, step).plus(-1, integral)
		settled := math.Abs(change.mse) <= MismatchAccuracy/10*(scale+integral.mse)
		integral = integral.plus(0.5, change)
		if settled && !(leastWidth < width && width < step) {
			break
		}
	}
	integral.mse += hidden
	return integral
}
