package posterior

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
)

// Sum is what the exact sums give on one instance. Everything is per variable; ⟨·⟩ is the posterior mean.
type Sum struct {
	// FreeEnergy is −ln 𝒵/n, with 𝒵 = Σ_x P₀(x) P(W | x)/P(W | y = 0).
	FreeEnergy float64
	// Entropy is that of the posterior, and Surprisal is −ln P(s | W)/n. Each has the mean H(P₀) − I/n.
	Entropy, Surprisal float64
	// Divergence is that of the posterior from the prior. Its mean is I/n.
	Divergence float64
	// SquaredError is Σ_{i≤j} (y_ij − ⟨y_ij⟩)²/n. On the Gaussian channel its mean is 2 d(I/n)/d(1/Δ).
	SquaredError float64
	// Overlap is Σ_{i≤j} y_ij ⟨y_ij⟩/n and ReplicaOverlap is Σ_{i≤j} ⟨y_ij⟩²/n. Their means are equal.
	Overlap, ReplicaOverlap float64
	// Variance is Σ_{i≤j} (⟨y_ij²⟩ − ⟨y_ij⟩²)/n. Its mean is that of SquaredError.
	Variance float64

	controls instanceControls
}

// impossible is a log-weight whose exponential is 0. Unlike −∞, it can be multiplied by 0.
const impossible = -1e4

// Sums returns the exact sums on independent instances. Run r depends only on seed.At(r).
func (m Model) Sums(ctx context.Context, runs int, seed random.Seed) ([]Sum, error) {
	return eachSum(ctx, m, runs, func(ctx context.Context, s *summer, run int) (Sum, error) {
		s.drawSignal(seed.At(run))
		return s.sum(ctx, seed.At(run))
	})
}

func eachSum[T any](ctx context.Context, m Model, runs int, one func(context.Context, *summer, int) (T, error)) ([]T, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	if err := checkRuns(runs); err != nil {
		return nil, err
	}
	// Many runs keep every core busy by themselves.
	cores, bytes := runtime.GOMAXPROCS(0), enumerationBytes(m.N, len(m.Prior.Components))
	if runs >= 4*cores && memory.Fits(2*bytes*float64(cores)) {
		cores = 1
	}
	return eachRun(ctx, runs, bytes, func() *summer { return newSummer(m, cores) }, one)
}

// A summer turns instances into the weights of an enumeration, and its marginals into a Sum.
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
	fourthMoment   float64

	signal        []float64
	atomOf        []int     // of each cell
	logRatio      []float64 // cells × cells, upper triangle: ln P(W_ij | x_i x_j)/P(W_ij | s_i s_j)
	logs, weights []float64 // scratch: one pair's log-ratio and weight at each product
	scores        []float64 // at i·N + j, for i ≤ j
}

func newSummer(m Model, cores int) *summer {
	n, k := m.N, len(m.Prior.Components)
	s := &summer{
		Model: m, enumeration: newEnumeration(n, k, cores), fourthMoment: m.Prior.Moment(4),
		signal: make([]float64, n), atomOf: make([]int, n*k), logRatio: make([]float64, n*k*n*k), scores: make([]float64, n*n),
	}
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
	s.logs, s.weights = make([]float64, len(s.products)), make([]float64, len(s.products))
	for ij := range n * n {
		s.amplitude = append(s.amplitude, math.Sqrt(m.strength(ij/n, ij%n)))
	}
	return s
}

func (s *summer) drawSignal(seed random.Seed) { s.Prior.Sample(s.signal, seed.Named("signal")) }

// sum observes the signal through fresh noise, and sums over the posterior.
func (s *summer) sum(ctx context.Context, seed random.Seed) (Sum, error) {
	n, k := s.N, s.k
	logPrior := 0.0
	for i, value := range s.signal {
		own, _ := slices.BinarySearch(s.atoms, value)
		logPrior += s.logMass[own]
		for digit := range k {
			s.atomOf[i*k+digit] = (own + digit) % k
		}
	}
	rng := seed.Named("noise").Rand()
	var againstNoise, curvature float64
	for i := range n {
		for j := i; j < n; j++ {
			pair := s.observe(rng, s.signal[i]*s.signal[j], s.amplitude[i*n+j])
			againstNoise, curvature, s.scores[i*n+j] = againstNoise+pair.againstNoise, curvature+pair.curvature, pair.score
			s.setWeights(i, j)
		}
	}
	others, err := s.enumeration.sum(ctx)
	if err != nil {
		return Sum{}, err
	}
	if !(others <= math.MaxFloat64) || math.IsNaN(againstNoise) {
		return Sum{}, errs.Input("the channel %v gives no finite likelihood at n = %d: raise n or Δ", s.assumed(), n)
	}
	result, meanLogRatio, meanLogPrior := s.moments(1 + others)
	size, surprisal := float64(n), math.Log1p(others)
	result.Surprisal = surprisal / size
	result.FreeEnergy = -(surprisal + logPrior + againstNoise) / size
	result.Entropy = (surprisal - meanLogRatio - meanLogPrior) / size
	result.Divergence = (meanLogRatio - surprisal - logPrior) / size
	result.controls = s.controls(curvature)
	return result, nil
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

// setWeights spreads s.logs over the cells of variables i ≤ j.
func (s *summer) setWeights(i, j int) {
	k := s.k
	if i == j {
		for cell := i * k; cell < (i+1)*k; cell++ {
			atom, at := s.atomOf[cell], cell*s.cells+cell
			s.logRatio[at] = max(impossible, s.logs[s.productOf[atom*k+atom]])
			s.weight[at] = math.Exp(s.logRatio[at] + s.logMass[atom] - s.logMass[s.atomOf[i*k]])
		}
		return
	}
	for p, logRatio := range s.logs {
		s.weights[p] = 1
		if logRatio != 0 {
			s.logs[p], s.weights[p] = max(impossible, logRatio), math.Exp(logRatio)
		}
	}
	for row := i * k; row < (i+1)*k; row++ {
		for column := j * k; column < (j+1)*k; column++ {
			p := s.productOf[s.atomOf[row]*k+s.atomOf[column]]
			s.logRatio[row*s.cells+column] = s.logs[p]
			s.weight[row*s.cells+column], s.weight[column*s.cells+row] = s.weights[p], s.weights[p]
		}
	}
}

// moments averages over the pair marginals, whose total is given. Besides the Sum's pair moments it
// returns ⟨ln P(W | x)/P(W | s)⟩ and ⟨ln P₀(x)/P₀(s)⟩.
func (s *summer) moments(total float64) (sum Sum, logRatio, logPrior float64) {
	n, k := s.N, s.k
	for i := range n {
		for cell := i * k; cell < (i+1)*k; cell++ {
			logPrior += s.marginal[cell*s.cells+cell] * (s.logMass[s.atomOf[cell]] - s.logMass[s.atomOf[i*k]])
		}
		for j := i; j < n; j++ {
			product, miss, squares := s.signal[i]*s.signal[j], 0.0, 0.0
			for row := i * k; row < (i+1)*k; row++ {
				for column := j * k; column < (j+1)*k; column++ {
					mass := s.marginal[row*s.cells+column]
					logRatio += mass * s.logRatio[row*s.cells+column]
					gap := s.atoms[s.atomOf[row]]*s.atoms[s.atomOf[column]] - product
					miss, squares = miss+mass*gap, squares+mass*gap*gap
				}
			}
			amplitude := s.amplitude[i*n+j]
			y, off := product*amplitude, miss/total*amplitude
			sum.Variance += (squares/total*amplitude*amplitude - off*off) / float64(n)
			sum.SquaredError += off * off / float64(n)
			sum.Overlap += y * (y + off) / float64(n)
			sum.ReplicaOverlap += (y + off) * (y + off) / float64(n)
		}
	}
	return sum, logRatio / total, logPrior / total
}
