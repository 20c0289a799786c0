package posterior

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
)

// impossible is a log-weight whose exponential is 0. Unlike −∞, it can be multiplied by 0.
const impossible = -1e4

// A summer turns instances into the weights of an enumeration.
//
// Each variable's atoms are numbered from the signal's own, and each weight is a ratio to the signal's.
// So x = 0 is the signal and has weight 1, and what underflows is negligible beside it. Nor can anything
// overflow: any product of these weights is a ratio of likelihoods, whose sum over M states has mean at
// most M, so that it exceeds M·eᵗ with probability below e⁻ᵗ, whatever Δ and the prior are.
type summer struct {
	Model
	*enumeration
	atoms, logMass []float64
	products       []float64 // the distinct values of x·x′
	productOf      []int     // the place among them of atoms a and b, at a·k + b
	amplitude      []float64 // √Strength, at i·N + j
	strata         strata
	// The mean and variance of s²/v among usual entries.
	squareMean, squareVariance float64

	signal   []float64
	atomOf   []int     // of each cell
	logRatio []float64 // cells × cells: ln P(W_ij | x_i x_j)/P(W_ij | s_i s_j)
	logs     []float64 // scratch: one pair's log-ratio at each product
	scores   []float64 // at i·N + j
	// ln P₀(s), and the sums over all pairs of two parts of an observation.
	logPrior, againstNoise, curvature float64
	ownCurvature                      float64 // the part of curvature on the diagonal
}

func newSummer(m Model, cores int) *summer {
	n, k := m.N, len(m.Prior.Components)
	s := &summer{
		Model: m, enumeration: newEnumeration(n, k, cores), strata: newStrata(m.Prior, n),
		signal: make([]float64, n), atomOf: make([]int, n*k), logRatio: make([]float64, n*k*n*k), scores: make([]float64, n*n),
	}
	s.squareMean, s.squareVariance = s.strata.usualSquares(math.Sqrt(m.Prior.V))
	common, rest := commonAtom(m.Prior)
	for _, c := range m.Prior.Components {
		s.atoms, s.logMass = append(s.atoms, c.Mean), append(s.logMass, math.Log(c.Mass))
	}
	s.logMass[common] = math.Log1p(-rest)
	var all []float64
	for ab := range k * k {
		all = append(all, s.atoms[ab/k]*s.atoms[ab%k])
	}
	s.products = slices.Compact(slices.Sorted(slices.Values(all)))
	for _, product := range all {
		place, _ := slices.BinarySearch(s.products, product)
		s.productOf = append(s.productOf, place)
	}
	s.logs = make([]float64, len(s.products))
	for ij := range n * n {
		s.amplitude = append(s.amplitude, math.Sqrt(m.strength(ij/n, ij%n)))
	}
	return s
}

func (s *summer) drawUsualSignal(seed random.Seed) {
	s.strata.drawUsual(s.signal, seed.Named("signal").Rand())
}

// observeSignal observes the signal through fresh noise.
func (s *summer) observeSignal(seed random.Seed) {
	n, k := s.N, s.k
	s.logPrior, s.againstNoise, s.curvature, s.ownCurvature = 0, 0, 0, 0
	for i, value := range s.signal {
		own, _ := slices.BinarySearch(s.atoms, value)
		s.logPrior += s.logMass[own]
		for digit := range k {
			s.atomOf[i*k+digit] = (own + digit) % k
		}
	}
	rng := seed.Named("noise").Rand()
	for i := range n {
		for j := i; j < n; j++ {
			pair := s.observe(rng, s.signal[i]*s.signal[j], s.amplitude[i*n+j])
			s.againstNoise, s.curvature = s.againstNoise+pair.againstNoise, s.curvature+pair.curvature
			s.scores[i*n+j], s.scores[j*n+i] = pair.score, pair.score
			if i == j {
				s.ownCurvature += pair.curvature
			}
			for row := i * k; row < (i+1)*k; row++ {
				for column := j * k; column < (j+1)*k; column++ {
					logRatio := max(impossible, s.logs[s.productOf[s.atomOf[row]*k+s.atomOf[column]]])
					s.logRatio[row*s.cells+column], s.logRatio[column*s.cells+row] = logRatio, logRatio
				}
			}
		}
	}
}

// An observation describes the noise on one pair.
type observation struct {
	againstNoise float64 // ln P(w | y)/P(w | 0)
	// The first two derivatives of P(w | y) in y/√Δ, over P(w | y). Each has mean zero.
	score, curvature float64
}

// observe draws the output of one pair, and leaves in s.logs the log-ratio of each product.
func (s *summer) observe(rng *rand.Rand, product, amplitude float64) observation {
	channel, assumed := s.Channel, s.assumed()
	noise := math.Sqrt(channel.Delta())
	_, drawsGaussian := channel.(model.Gaussian)
	if _, assumesGaussian := assumed.(model.Gaussian); drawsGaussian && assumesGaussian {
		// In units of the noise nothing cancels, however large or small Δ is.
		z, unit, sharpness := rng.NormFloat64(), amplitude/noise, channel.Delta()/assumed.Delta()
		for p, candidate := range s.products {
			shift := (candidate - product) * unit
			s.logs[p] = sharpness * shift * (z - shift/2)
		}
		return observation{sharpness * product * unit * (z + product*unit/2), z, z*z - 1}
	}
	y := product * amplitude
	w := channel.Sample(rng, y)
	own := assumed.LogLikelihood(w, y)
	for p, candidate := range s.products {
		s.logs[p] = assumed.LogLikelihood(w, candidate*amplitude) - own
	}
	// Differences of a normalised density have mean zero at any step.
	const step = 1e-3
	centre := channel.LogLikelihood(w, y)
	up, down := math.Expm1(channel.LogLikelihood(w, y+step*noise)-centre), math.Expm1(channel.LogLikelihood(w, y-step*noise)-centre)
	return observation{own - assumed.LogLikelihood(w, 0), (up - down) / (2 * step), (up + down) / (step * step)}
}

// setWeights gives each state the weight P(W | x)^likelihoodPower · P₀(x)^priorPower, over the signal's.
func (s *summer) setWeights(likelihoodPower, priorPower float64) {
	floats.ScaleTo(s.weight, likelihoodPower, s.logRatio)
	for cell := range s.cells {
		s.weight[cell*s.cells+cell] += priorPower * s.logPriorRatio(cell)
	}
	kernel.Exp(s.weight)
}

func (s *summer) logPriorRatio(cell int) float64 {
	return s.logMass[s.atomOf[cell]] - s.logMass[s.atomOf[cell-cell%s.k]]
}

// surprisal returns −ln P(s | W), given what an enumeration returned.
func (s *summer) surprisal(others float64, err error) (float64, error) {
	if err == nil && (!(others <= math.MaxFloat64) || math.IsNaN(s.againstNoise)) {
		err = errs.Input("the channel %v gives no finite likelihood at n = %d: raise n or Δ", s.assumed(), s.N)
	}
	return math.Log1p(others), err
}
