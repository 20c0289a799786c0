package replica

import (
	"math"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// MismatchAccuracy bounds the error of [Channel.MismatchedStep], as a share of Var S plus the result.
const MismatchAccuracy = 1e-6

// MismatchedStep returns the vector error after one step of AMP from an iterate with overlap x·s/n and power ‖x‖²/n.
// Its field is B = (overlap/Δ) S + √A Z, and is denoised at A = power/Δ. State evolution is the case of equal
// overlap and power, which a finite instance meets only to order n^−½.
func (c *Channel) MismatchedStep(overlap, power, delta float64) float64 {
	strength, precision := overlap/delta, power/delta
	const leastNodes = 73 // of the first two trapezoid rules
	denoiser, mse := c.Prior.DenoiserFor(precision, leastNodes*len(c.Prior.Components)), 0.0
	for _, part := range c.Prior.Components {
		mse += part.Mass * componentError(denoiser, part, strength, precision, c.Prior.Variance)
	}
	return mse
}

// componentError is E (η(B) − S)² for S from one component. B is then Gaussian, and S given B is too, so one
// integral is left. The trapezoid rule converges geometrically, and its step is halved until it has settled.
func componentError(denoiser *prior.Denoiser, part prior.Component, strength, precision, scale float64) float64 {
	const reach, coarsest, finest = 9, 0.5, 0x1p-11
	shared := strength * math.Sqrt(part.Variance)
	spread := math.Hypot(shared, math.Sqrt(precision))
	slope, hidden := 0.0, part.Variance
	if spread > 0 {
		slope, hidden = shared/spread*math.Sqrt(part.Variance), part.Variance*(precision/spread/spread)
	}
	sumFrom := func(first, step float64) (sum float64) {
		fields := make([]float64, int((reach-first)/step)+1)
		for i := range fields {
			fields[i] = strength*part.Mean + spread*(first+float64(i)*step)
		}
		denoiser.Apply(fields, nil, fields)
		for i, mean := range fields {
			z := first + float64(i)*step
			miss := mean - part.Mean - slope*z
			sum += miss * miss * math.Exp(-z*z/2)
		}
		return sum * step / math.Sqrt(2*math.Pi)
	}
	// The denoiser turns within √A of the field, which a wide Gaussian could step over. What that would miss is
	// about width³ of the variance, so a width below 1e-3 needs no resolving.
	width := math.Sqrt(precision) / spread
	integral := sumFrom(-reach, coarsest)
	for step := coarsest; step > finest; step /= 2 {
		between := sumFrom(step/2-reach, step)
		settled := math.Abs(between-integral) <= MismatchAccuracy/10*(scale+integral)
		if integral = (integral + between) / 2; settled && !(1e-3 < width && width < step) {
			break
		}
	}
	return integral + hidden
}
