package information

import (
	"cmp"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// LeastPairedN gives the matrix an entry off its diagonal.
const LeastPairedN = 2

// fewestExactRuns is enough for the mean of skewed runs to be nearly normal, and for controls to be fitted.
const fewestExactRuns = 400

// PlanExactSums gives a trial the largest n with at most 2^bits states, or else leastN, and as many of the runs asked for as
// cost no more than they would at two atoms. It returns a ConvergenceError if even the fewest runs are far over that budget.
func PlanExactSums(t *checks.Trial, leastN int, bits float64, runs int) error {
	if !t.P0.Discrete {
		return checks.NotApplicable("A1 fails: the prior has a Gaussian part, so its states cannot be listed and summed")
	}
	t.ExactAtN = true
	usualN := max(leastN, posterior.LargestN(t.P0, bits))
	t.Delta, t.N = cmp.Or(t.Delta, ModerateNoise(t.Curve)), cmp.Or(t.N, usualN)
	if err := GaussianModel(t, t.N).Check(); err != nil || t.Runs != 0 {
		return err
	}
	affordable := float64(runs) * min(1, exactWork(2, bits)/exactWork(len(t.P0.Components), float64(t.N)))
	switch over := fewestExactRuns / affordable; {
	case over > sampling.MostAdvised && t.N > usualN:
		return errs.Convergence("exact sums at n = %d take %.2g times the work of a default run: check this claim with --n %d", t.N, over, usualN)
	case over > sampling.MostOnGivenN:
		return errs.Convergence("exact sums over so many states take %.0f times the work of a default run: give --runs %d to wait for them", over, fewestExactRuns)
	}
	t.Runs = max(fewestExactRuns, 100*int(affordable/100))
	return nil
}

// exactWork is the cost of one exact sum, in states: each pair of cells costs as much as fifty of them.
func exactWork(atoms int, n float64) float64 {
	return math.Pow(float64(atoms), n) + 50*math.Pow(n*float64(atoms), 2)
}

// GaussianModel is the trial's model with n variables.
func GaussianModel(t *checks.Trial, n int) posterior.Model {
	return posterior.Model{Prior: t.P0, N: n, Channel: model.Gaussian{Variance: t.Delta}}
}

// DiagonalTerm is c_n = (2 E S⁴ − v²)/(4Δn), what the diagonal of W adds to the free energy's constant.
func DiagonalTerm(p *prior.Prior, delta, n float64) float64 {
	return (2*p.Moment(4) - p.V*p.V) / (4 * delta * n)
}

// ModerateNoise returns a Δ at which a small system learns some of its signal.
func ModerateNoise(c *replica.Curve) float64 {
	// A sparse prior's thresholds lie where, among ten variables, each entry would show on the diagonal alone.
	delta := max(0.6*c.NoiseScale(), math.Pow(usualProductRange(c.Prior), 2)/40)
	return sampling.ShortDecimal(delta, 1.3*delta)
}

// usualProductRange is [posterior.ProductRange] for the two heaviest atoms and any others that are not rare.
func usualProductRange(p *prior.Prior) float64 {
	const rare = 0.01
	heaviestFirst := slices.SortedFunc(slices.Values(p.Components), func(a, b prior.Component) int { return cmp.Compare(b.Mass, a.Mass) })
	low, high := math.Inf(1), math.Inf(-1)
	for k, c := range heaviestFirst {
		if k < 2 || c.Mass >= rare {
			low, high = min(low, c.Mean), max(high, c.Mean)
		}
	}
	return max(low*low, high*high) - min(low*low, low*high, high*high)
}

// HeavyNoise returns a Δ at which no single pair tells much, even in a system of a few variables.
func HeavyNoise(c *replica.Curve) float64 {
	delta := max(math.Pow(posterior.ProductRange(c.Prior), 2), 2*c.NoiseScale())
	return sampling.ShortDecimal(delta, 1.2*delta)
}
