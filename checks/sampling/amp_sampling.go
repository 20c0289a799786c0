package sampling

import (
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// What the claims that run AMP share: how large an instance must be, what it costs, and how far a finite one may
// lie from the limit.

// Rarity is the number of variables that count as one: averages over the signal fluctuate by √(rarity/n) of
// themselves. It is the larger kurtosis, about zero or about the mean, and about 1/ρ for a sparse prior.
func Rarity(p *prior.Prior) float64 {
	return max(p.Moment(4)/p.V/p.V, p.CentralMoment(4)/p.Variance/p.Variance)
}

// LeastEffectiveN is the least n/rarity at which fluctuations are small enough to expand in.
const LeastEffectiveN = 100

// StartRarity is rarity for a run of AMP, whose start must also stand out from an overlap by chance. The prior's mean
// does so for n ≫ v/(E S)², and the top eigenvector for n ≫ (1 − Δ/v²)⁻³.
func StartRarity(c *replica.Curve, delta float64) float64 {
	p := c.Prior
	switch cosineSquared := c.Spectrum(delta).CosineSquared; {
	case !p.Centred:
		return max(Rarity(p), p.V/p.Mean/p.Mean)
	case cosineSquared > 0:
		return max(Rarity(p), math.Pow(cosineSquared, -3))
	}
	return Rarity(p)
}

// StaysAtZero reports whether AMP has nothing to start from: neither a mean nor an outlier. It then never leaves x = 0,
// so running it measures nothing.
func StaysAtZero(c *replica.Curve, delta float64) bool {
	return c.Prior.Centred && delta >= c.Thresholds.Spectral
}

// CheckNoiseSurvives fails where the noise of AMP's field, which is a share √Δ/v of it, comes near its rounding.
func CheckNoiseSurvives(t *checks.Trial) error {
	if least := 1e-24 * t.Curve.Thresholds.Spectral; t.Delta < least {
		t.Remedy = fmt.Sprintf("give a Δ above %.3g", least)
		return errs.Convergence("at so small a Δ, rounding would swamp the noise in AMP's field")
	}
	return nil
}

// LazyWork is the cost of a run on a lazy matrix for each variable, in units of about a nanosecond. A product
// reads the vectors of all earlier ones, and the denoiser visits each component.
func LazyWork(p *prior.Prior, steps, lanczosSteps int) float64 {
	products := float64(steps + lanczosSteps)
	return 8 + products*(3+products/5) + float64(steps+1)*(2+float64(len(p.Components))) + 3*float64(lanczosSteps)
}

// AMPWork is lazyWork from the usual start.
func AMPWork(p *prior.Prior, delta float64, steps int) float64 {
	const typicalN = 50_000
	if p.Centred && delta < p.V*p.V {
		return LazyWork(p, steps, amp.SpectralSteps(p, delta, typicalN))
	}
	return LazyWork(p, steps, 0)
}

// UnreachableN is more variables than it is worth asking a user for.
const UnreachableN = 1e9

// Sizing is what a check asks of its instances.
type Sizing struct {
	Variables float64 // over all runs: what the check can afford
	Runs      int     // what it would like to split them into
	LeastN    float64 // below this the limit says nothing of an instance
	AmplyN    float64 // from here on the finite-size term is small
}

// Choose fills in the trial's n and runs. It returns a ConvergenceError, which leaves the case undecided, if n is
// too small or a large enough one would cost too much.
func (s Sizing) Choose(t *checks.Trial) error {
	const fewestRuns, mostOverspending = 16, 4
	if t.N == 0 && s.LeastN > UnreachableN {
		return errs.Convergence("this case needs n ≥ %.2g, which is out of reach: take a prior that is less sparse or less nearly centred", s.LeastN)
	}
	if t.N == 0 {
		affordable := s.Variables / fewestRuns
		n := max(s.Variables/float64(s.Runs), min(s.AmplyN, affordable), s.LeastN)
		if n > mostOverspending*affordable {
			return errs.Convergence("this case needs n ≥ %.2g, which is more than a default run spends: give --n %.0f or more", s.LeastN, RoundUp(s.LeastN))
		}
		t.N = int(RoundUp(n))
	}
	if float64(t.N) < s.LeastN {
		return errs.Convergence("n = %d is too small for the limit to describe this case: give --n %.0f or more", t.N, RoundUp(s.LeastN))
	}
	if t.Runs == 0 {
		t.Runs = min(s.Runs, max(fewestRuns, int(math.Round(s.Variables/float64(t.N)))))
	}
	return nil
}

// RoundUp rounds up to a whole number with two significant digits.
func RoundUp(x float64) float64 {
	unit := math.Pow(10, max(0, math.Floor(math.Log10(x))-1))
	return math.Ceil(x/unit) * unit
}

// BriskNoise returns a Δ at which AMP settles in a few steps, and if possible with an error that is still worth
// measuring: a third of Var S at the fixed point, or for a centred prior a fifth of v at the spectral start.
func BriskNoise(c *replica.Curve) float64 {
	v, share := c.Prior.V, 1.0/3
	if c.Prior.Centred {
		share = 1.0 / 5
	}
	snr := 2 / (share * c.Prior.Variance) // mmse ≤ 1/γ
	for c.At(snr).MMSE < share*c.Prior.Variance {
		snr /= 1.25
	}
	delta := min(c.At(snr).Overlap/snr, 0.52*c.Thresholds.AMP)
	if c.Prior.Centred {
		delta = min(v*v/(1+snr*v), 0.6*c.Thresholds.AMP)
	}
	return SettlingNoise(c, delta, 0.8)
}

// SettlingNoise moves Δ by the factor until state evolution settles within briskSteps, and rounds it.
func SettlingNoise(c *replica.Curve, delta, factor float64) float64 {
	const briskSteps, mostMoves = 10, 12
	rounded := delta
	for range mostMoves {
		rounded = ShortDecimal(0.9*delta, 1.1*delta)
		if _, settled := SettlingSteps(c, rounded, briskSteps); settled {
			break
		}
		delta *= factor
	}
	return rounded
}

// SettlingSteps returns the first step, up to most, at which state evolution is within Var S/1000 of its limit,
// and whether it is known to get there.
func SettlingSteps(c *replica.Curve, delta float64, most int) (steps int, settled bool) {
	if solution, err := c.Solve(delta); err == nil {
		for step, point := range c.Evolve(c.StartSNR(delta), delta, most) {
			if math.Abs(point.MMSE-solution.AMP.MMSE) <= c.Prior.Variance/1000 {
				return step, true
			}
		}
	}
	return most, false
}

// FiniteSize bounds the bias of a quantity measured at finite n. Its fluctuations are of order n^−½ and have mean
// zero, so the bias is of second order: the spread of one run, times the relative size of the fluctuations, times a
// coefficient. The largest coefficient met over sparse, dense, skewed and Gaussian priors is below half of secondOrder.
type FiniteSize struct {
	Prior  *prior.Prior
	Rarity float64
	N      int
}

const SecondOrder = 2

const (
	SecondOrderOrigin = "the standard error over runs, plus twice the spread of one run times the relative size of its fluctuations"
	FiniteSizeOrigin  = SecondOrderOrigin + ", 3 Var S · kurtosis/n, errors too rare for any run to hold, and 1e-5 Var S for rounding"
)

// Bias is the whole allowance for a mean over runs of a vector error with this spread.
func (f FiniteSize) Bias(spread, mse float64, runs int) float64 {
	return SecondOrder*f.Fluctuation(spread, mse)*spread + f.Grain(runs)
}

// Fluctuation is the relative size of the fluctuations of a vector error with this spread. The error bends
// as it nears either end of its range, 0 and Var S.
func (f FiniteSize) Fluctuation(spread, mse float64) float64 {
	room := min(mse, f.Prior.Variance-mse)
	if spread >= room {
		return 1
	}
	return min(1, math.Sqrt(f.Rarity/float64(f.N))+spread/room)
}

// Grain is the bias that the spread of a vector error need not show: scaleError, the rounding of float32 products,
// and errors so rare that the runs may hold none of them. Twenty expected ones are all missed with probability 2e-9.
func (f FiniteSize) Grain(runs int) float64 {
	span := f.Prior.Gap(len(f.Prior.Components)-1, 0)
	return f.ScaleError() + 1e-5*f.Prior.Variance + 20*span*span/float64(f.N)/float64(runs)
}

// ScaleError is the error that comes from the whole estimate being off in scale. It leads where the noise is weak and
// the prior has no atoms to pin the scale, and is then about Var S · rarity/n. Three times that is allowed.
func (f FiniteSize) ScaleError() float64 { return 3 * f.Prior.Variance * f.Rarity / float64(f.N) }

// ErrorsAt returns each run's vector error at a step.
func ErrorsAt(traces [][]amp.Measurement, step int) []float64 {
	return Column(traces, func(trace []amp.Measurement) float64 { return trace[step].MSE })
}

// AlignedErrorsAt is errorsAt with the better sign for each estimate. A nearly symmetric prior shows its sign only
// at a very large n.
func AlignedErrorsAt(traces [][]amp.Measurement, step int) []float64 {
	return Column(traces, func(trace []amp.Measurement) float64 {
		m := trace[step]
		return min(m.MSE, m.Power+2*m.Overlap+m.SignalPower)
	})
}
