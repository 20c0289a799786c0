package sampling

import (
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// AMP is some steps of AMP at one Δ, on lazy instances of fixed composition. It starts as usual or, where it would
// then stay at zero, at the signal.
type AMP struct {
	Curve *replica.Curve
	Delta float64
	Steps int
}

// Trace is what one run of AMP measures, by step.
type Trace = []amp.Measurement

// StaysAtZero reports whether AMP has nothing to start from: neither a mean nor an outlier. It then never leaves x = 0,
// whatever the theory says.
func StaysAtZero(c *replica.Curve, delta float64) bool {
	return c.Centred() && delta >= c.OriginDelta()
}

// FromSignal reports whether the runs start at the signal.
func (a AMP) FromSignal() bool { return StaysAtZero(a.Curve, a.Delta) }

// IsSpectral reports whether the runs start from the top of the matrix's spectrum.
func (a AMP) IsSpectral() bool { return a.Curve.Centred() && !a.FromSignal() }

// Experiment returns the runs of one size.
func (a AMP) Experiment(size Size, seed random.Seed) amp.Experiment {
	return amp.Experiment{
		Model: a.Curve.Model, Prior: a.Curve.Prior, Delta: a.Delta, Steps: a.Steps, FromSignal: a.FromSignal(),
		N: size.N, Runs: size.Runs, Seed: seed, FixedComposition: true,
	}
}

// Path returns state evolution from the runs' start, at steps 0…Steps. A decoy may ask for it at another Δ.
func (a AMP) Path(delta float64) []replica.Point {
	c := a.Curve
	if a.FromSignal() {
		signal := replica.Point{SNR: math.Inf(1), Overlap: c.Prior.V}
		return append([]replica.Point{signal}, c.Evolve(c.Gain(c.Prior.V, delta).SNR, delta, a.Steps-1)...)
	}
	return c.Evolve(c.StartSNR(delta), delta, a.Steps)
}

// Settles returns the first step at which state evolution is within Var S/1000 of its limit, or else Steps and false.
func (a AMP) Settles() (step int, settled bool) {
	const nearLimit = 1e-3
	solution, err := a.Curve.Solve(a.Delta)
	if err != nil {
		return a.Steps, false
	}
	limit := solution.AMP
	if a.FromSignal() {
		limit = solution.Good
	}
	for step, point := range a.Path(a.Delta) {
		if math.Abs(point.MMSE-limit.MMSE) <= nearLimit*a.Curve.Prior.Variance {
			return step, true
		}
	}
	return a.Steps, false
}

// Rarity is the number of variables that count as one: averages over the signal fluctuate by √(rarity/n) of
// themselves. It is the larger kurtosis, about zero or about the mean, and about 1/ρ for a sparse prior.
func Rarity(p *prior.Prior) float64 {
	return max(p.Moment(4)/p.V/p.V, p.CentralMoment(4)/p.Variance/p.Variance)
}

// ModelRarity is Rarity for all the signals of a model, counted in rows.
func ModelRarity(c *replica.Curve) float64 {
	if c.Model.Kind == spike.Rectangular {
		return max(Rarity(c.Prior), Rarity(c.Model.Columns)/c.Model.Alpha)
	}
	return Rarity(c.Prior)
}

// Rarity is ModelRarity for these runs, whose start must also stand out from an overlap by chance. A prior's mean does
// so for n ≫ v/(E S)², and the top eigenvector for n ≫ cos⁻⁶. A tensor's gain magnifies fluctuations p − 1 times.
func (a AMP) Rarity() float64 {
	c, start := a.Curve, 0.0
	againstMean := func(p *prior.Prior) float64 { return p.V / p.Mean / p.Mean }
	switch {
	case a.FromSignal():
	case c.Centred():
		start = math.Pow(c.Spectrum(a.Delta).CosineSquared, -3)
	case c.Model.Kind == spike.Rectangular:
		start = min(againstMean(c.Prior), againstMean(c.Model.Columns)/c.Model.Alpha)
	default:
		start = againstMean(c.Prior)
	}
	return max(ModelRarity(c), start) * math.Pow(float64(c.Model.Order()-1), 2)
}

// LeastEffectiveN is the n/rarity from which fluctuations, of 14% there, are small enough to expand in.
const LeastEffectiveN = 50

// LeastN is the n from which these runs tell something of their limit.
func (a AMP) LeastN() float64 { return max(LeastEffectiveN*a.Rarity(), a.SteadyN()) }

// Budget returns a budget of so much work for these runs.
func (a AMP) Budget(work float64, runs int) Budget {
	// The spectral start's products grow only with ln n, away from the threshold.
	const typicalN = 50_000
	lanczosSteps := 0
	if a.IsSpectral() {
		lanczosSteps = a.Experiment(Size{N: typicalN}, 0).TopSteps()
	}
	return LazyBudget(a.Curve, a.Steps, lanczosSteps, Budget{
		Work: work, Runs: runs, LeastN: a.LeastN(),
		Easier: "take a prior that is less sparse or less nearly centred, or a Δ further from the thresholds",
	})
}

// LazyBudget fills in the cost and the memory of AMP's steps on a lazy instance, after so many steps of Lanczos.
func LazyBudget(c *replica.Curve, steps, lanczosSteps int, budget Budget) Budget {
	// A row brings α columns with it, and a tensor's product costs about twice a matrix's.
	perRow := 1 + c.Model.Alpha
	if c.Model.Kind == spike.Tensor {
		perRow = 2
	}
	work := perRow * LazyWork(c.Prior, steps, lanczosSteps)
	const numberBytes, stateVectors, vectorsOfLanczosStep = 8, 8, 2
	bytes := perRow * numberBytes * float64(steps+vectorsOfLanczosStep*lanczosSteps+stateVectors)
	budget.Cost = func(n float64) float64 { return n * work }
	budget.Bytes = func(n float64) float64 { return n * bytes }
	return budget
}

// LazyWork is the cost of a run on a lazy matrix for each variable, in the units of a [Budget]. A product
// reads the vectors of all earlier ones. The denoiser visits each component, unless a table is quicker.
func LazyWork(p *prior.Prior, steps, lanczosSteps int) float64 {
	const (
		drawing, product, earlierVector, lanczos = 8, 3, 0.2, 3
		denoising, tabulated                     = 2, 16
	)
	products, components := float64(steps+lanczosSteps), float64(min(len(p.Components), tabulated))
	return drawing + products*(product+earlierVector*products) + float64(steps+1)*(denoising+components) + lanczos*float64(lanczosSteps)
}

// CheckNoiseSurvives fails where the noise of AMP's field, which is a share 1/√(γv) of it, comes near its rounding.
func CheckNoiseSurvives(t *checks.Trial) error {
	const mostStrength = 1e24
	if t.Curve.Gain(t.P0.V, t.Delta).SNR*t.P0.V > mostStrength {
		t.Remedy = fmt.Sprintf("give a Δ above %.3g", t.Curve.DeltaFor(t.P0.V, mostStrength/t.P0.V))
		return errs.Convergence("at so small a Δ, rounding would swamp the noise in AMP's field")
	}
	return nil
}

// AlignedError is the vector error with the better sign. A nearly symmetric prior shows its sign only at a very large n.
func AlignedError(m amp.Measurement) float64 { return min(m.MSE, m.Power+2*m.Overlap+m.SignalPower) }

// ErrorFloor bounds what runs of this size cannot show of a mean vector error: the rounding of float32 products, and
// rare mistakes of one atom for another. Twenty expected ones are all missed with probability 2e-9.
func ErrorFloor(p *prior.Prior, size Size) float64 {
	const rounding, unseen = 1e-5, 20
	span := p.Gap(len(p.Components)-1, 0)
	return rounding*p.Variance + unseen*span*span/float64(size.N)/float64(size.Runs)
}

// ErrorLimit starts a comparison of vector errors, step by step, with their limits.
func ErrorLimit[Run any](name string, p *prior.Prior, runs Pair[Run]) *Limit[Run] {
	return &Limit[Run]{
		Comparison: evidence.Comparison{Name: name, Relation: evidence.Equal, Axis: "step", Origin: "errors too rare for any run to hold, with 1e-5 Var S for rounding"},
		Runs:       runs, Scale: p.Variance, Floor: ErrorFloor(p, runs.Sizes.Large),
	}
}
