package checks

import (
	"cmp"
	"math"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// fewestExactRuns is enough for the mean of skewed runs to be nearly normal, and for controls to be fitted.
const fewestExactRuns = 400

// planExactSums gives a trial the largest n with at most 2^bits states, and as many of the runs asked for
// as cost no more than they would at two atoms.
func planExactSums(t *Trial, bits float64, runs int) error {
	if !t.P0.Discrete {
		return NotApplicable("A1 fails: the prior has a Gaussian part, so its states cannot be listed and summed")
	}
	t.Delta = cmp.Or(t.Delta, t.Curve.NoiseScale())
	t.N = cmp.Or(t.N, max(2, posterior.LargestN(t.P0, bits)))
	if err := gaussianModel(t, t.N).Check(); err != nil || t.Runs != 0 {
		return err
	}
	return chooseExactRuns(t, float64(runs)*min(1, exactWork(2, bits)/exactWork(len(t.P0.Components), float64(t.N))))
}

// chooseExactRuns sets the runs to what is affordable, and to the fewest that are of use unless that is far more.
func chooseExactRuns(t *Trial, affordable float64) error {
	const mostOverrun = 100
	if affordable*mostOverrun < fewestExactRuns {
		return errs.Convergence("exact sums over so many states are slow: give --runs %d to wait for them", fewestExactRuns)
	}
	t.Runs = max(fewestExactRuns, 100*int(affordable/100))
	return nil
}

// exactWork is the cost of one exact sum, in states: each pair of cells costs as much as fifty of them.
func exactWork(atoms int, n float64) float64 {
	return math.Pow(float64(atoms), n) + 50*math.Pow(n*float64(atoms), 2)
}

func gaussianModel(t *Trial, n int) posterior.Model {
	return posterior.Model{Prior: t.P0, N: n, Channel: model.Gaussian{Variance: t.Delta}}
}

// diagonalTerm is c_n = (2 E S⁴ − v²)/(4Δn), what the diagonal of W adds to the free energy's constant.
func diagonalTerm(p *prior.Prior, delta, n float64) float64 {
	return (2*p.Moment(4) - p.V*p.V) / (4 * delta * n)
}

// unseenEvents allows for what no run happened to show. An event of probability 12/runs is missed less often
// than the false-alarm rate of a case, e⁻¹² < 1e-5, and is taken to move a quantity by its own scale.
func unseenEvents(runs int, scale float64) float64 { return 12 * scale / float64(runs) }

// checkAtomsAreSeen fails if atoms that hold a thousandth of the entropy or of E S⁴ are too rare for the draws.
func checkAtomsAreSeen(p *prior.Prior, n, runs int) error {
	const leastSightings = 100
	entropy, fourth, share, commonest := p.Entropy(), p.Moment(4), 0.0, 0.0
	for _, c := range p.Components {
		if c.Mass*float64(n)*float64(runs) < leastSightings {
			share += c.Mass * max(math.Pow(c.Mean, 4)/fourth, -math.Log(c.Mass)/entropy)
			commonest = max(commonest, c.Mass)
		}
	}
	if share > 1e-3 {
		return errs.Convergence("%d runs of n = %d hardly meet an atom of mass %.2g: it would take --runs %.0f or more",
			runs, n, commonest, math.Ceil(leastSightings/commonest/float64(n)))
	}
	return nil
}

// combine returns Σ weights[k] · estimates[k] for independent estimates, with the fewest of their degrees of freedom.
func combine(weights []float64, estimates ...evidence.Estimate) evidence.Estimate {
	sum := evidence.Estimate{DegreesOfFreedom: math.Inf(1)}
	for k, e := range estimates {
		sum.Value += weights[k] * e.Value
		sum.StandardError = math.Hypot(sum.StandardError, weights[k]*e.StandardError)
		sum.DegreesOfFreedom = min(sum.DegreesOfFreedom, e.DegreesOfFreedom)
	}
	return sum
}

// moderateNoise returns a Δ at which a small system learns some of its signal.
func moderateNoise(c *replica.Curve) float64 {
	return shortDecimal(0.6*c.NoiseScale(), 0.8*c.NoiseScale())
}

// heavyNoise returns a Δ at which no single pair tells much, even in a system of a few variables.
func heavyNoise(c *replica.Curve) float64 {
	delta := max(productRange(c.Prior)*productRange(c.Prior)/2, 2*c.NoiseScale())
	return shortDecimal(delta, 1.2*delta)
}

// productRange is the distance from the least to the greatest product of two atoms.
func productRange(p *prior.Prior) float64 {
	low, high := p.Components[0].Mean, p.Components[len(p.Components)-1].Mean
	return max(low*low, high*high) - min(low*low, low*high, high*high)
}
