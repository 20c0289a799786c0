package sampling

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// FewestExactRuns is enough for the mean of skewed runs to be nearly normal, and for controls to be fitted.
const FewestExactRuns = 400

// PlanExactSums gives a trial the largest n with at most 2^bits states, and as many of the runs asked for
// as cost no more than they would at two atoms.
func PlanExactSums(t *checks.Trial, bits float64, runs int) error {
	if !t.P0.Discrete {
		return checks.NotApplicable("A1 fails: the prior has a Gaussian part, so its states cannot be listed and summed")
	}
	t.Delta = cmp.Or(t.Delta, ModerateNoise(t.Curve))
	t.N = cmp.Or(t.N, max(2, posterior.LargestN(t.P0, bits)))
	if err := GaussianModel(t, t.N).Check(); err != nil || t.Runs != 0 {
		return err
	}
	return ChooseExactRuns(t, float64(runs)*min(1, ExactWork(2, bits)/ExactWork(len(t.P0.Components), float64(t.N))))
}

// ChooseExactRuns sets the runs to what is affordable, and to the fewest that are of use unless that is far more.
func ChooseExactRuns(t *checks.Trial, affordable float64) error {
	const mostOverrun = 100
	if affordable*mostOverrun < FewestExactRuns {
		return errs.Convergence("exact sums over so many states are slow: give --runs %d to wait for them", FewestExactRuns)
	}
	t.Runs = max(FewestExactRuns, 100*int(affordable/100))
	return nil
}

// ExactWork is the cost of one exact sum, in states: each pair of cells costs as much as fifty of them.
func ExactWork(atoms int, n float64) float64 {
	return math.Pow(float64(atoms), n) + 50*math.Pow(n*float64(atoms), 2)
}

func GaussianModel(t *checks.Trial, n int) posterior.Model {
	return posterior.Model{Prior: t.P0, N: n, Channel: model.Gaussian{Variance: t.Delta}}
}

// DiagonalTerm is c_n = (2 E S⁴ − v²)/(4Δn), what the diagonal of W adds to the free energy's constant.
func DiagonalTerm(p *prior.Prior, delta, n float64) float64 {
	return (2*p.Moment(4) - p.V*p.V) / (4 * delta * n)
}

// UnseenEvents allows for what no run happened to show. An event of probability 12/runs is missed less often
// than the false-alarm rate of a case, e⁻¹² < 1e-5, and is taken to move a quantity by its own scale.
func UnseenEvents(runs int, scale float64) float64 { return 12 * scale / float64(runs) }

// leastSightings is how often an atom must be drawn for the runs to show what it does.
const leastSightings = 100

// CheckAtomsAreSeen fails if atoms that hold a thousandth of the entropy or of E S⁴ are too rare for the
// trial's runs at n variables.
func CheckAtomsAreSeen(t *checks.Trial, n int) error {
	entropy, fourth, share := t.P0.Entropy(), t.P0.Moment(4), 0.0
	for _, c := range slices.SortedFunc(slices.Values(t.P0.Components), byMass) {
		needed := math.Ceil(leastSightings / c.Mass / float64(n))
		if share += c.Mass * max(math.Pow(c.Mean, 4)/fourth, -math.Log(c.Mass)/entropy); share > 1e-3 && needed > float64(t.Runs) {
			t.Remedy = fmt.Sprintf("--runs %.0f would meet it often enough", needed)
			return errs.Convergence("%d runs of %d variables hardly meet the atom of mass %.2g", t.Runs, n, c.Mass)
		}
	}
	return nil
}

// UnseenEntropy is what the atoms that are too rare for the runs can add to I/n. The estimate of I/n draws
// an atom other than the commonest in every run, however sparse the prior.
func UnseenEntropy(p *prior.Prior, n, runs int) float64 {
	commonest := slices.MaxFunc(p.Components, byMass)
	draws, entropy := float64(runs)*max(float64(n), 1/(1-commonest.Mass)), 0.0
	for _, c := range p.Components {
		if c.Mass*draws < leastSightings {
			entropy += c.Mass * (1 - math.Log(c.Mass))
		}
	}
	return entropy
}

func byMass(a, b prior.Component) int { return cmp.Compare(a.Mass, b.Mass) }

// ModerateNoise returns a Δ at which a small system learns some of its signal.
func ModerateNoise(c *replica.Curve) float64 {
	// A sparse prior's thresholds lie where, among ten variables, each entry would show on the diagonal alone.
	delta := max(0.6*c.NoiseScale(), math.Pow(posterior.ProductRange(c.Prior), 2)/40)
	return ShortDecimal(delta, 1.3*delta)
}

// HeavyNoise returns a Δ at which no single pair tells much, even in a system of a few variables.
func HeavyNoise(c *replica.Curve) float64 {
	delta := max(math.Pow(posterior.ProductRange(c.Prior), 2)/2, 2*c.NoiseScale())
	return ShortDecimal(delta, 1.2*delta)
}
