package posterior

import (
	"context"
	"runtime"

	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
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

	composition compositionControls
	noise       noiseControls
}

// Sums returns the exact sums of independent runs. Run r depends only on seed.At(r). It is one instance or, where
// some atoms are too rare to turn up in most signals, a weighted mean of an instance without them and one with them.
func (m Model) Sums(ctx context.Context, runs int, seed random.Seed) ([]Sum, error) {
	return eachSum(ctx, m, runs, func(ctx context.Context, s *summer, run int) (Sum, error) {
		return s.stratifiedSum(ctx, seed.At(run))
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
	if runs >= 4*cores && parallel.SideBySide(runs, bytes) == cores {
		cores = 1
	}
	return parallel.Runs(ctx, runs, bytes, func(ctx context.Context, s *summer, run int) (T, error) {
		if s.enumeration == nil {
			*s = *newSummer(m, cores)
		}
		return one(ctx, s, run)
	})
}

// stratifiedSum is one run: see [strata].
func (s *summer) stratifiedSum(ctx context.Context, seed random.Seed) (Sum, error) {
	s.drawUsualSignal(seed)
	usual, err := s.sum(ctx, seed)
	usual.composition = s.compositionControls()
	if err != nil || s.strata.rare() == 0 {
		return usual, err
	}
	weight := s.strata.drawRare(s.signal, seed.Named("rare signal").Rand())
	rare, err := s.sum(ctx, seed.Named("rare"))
	return usual.towards(rare, weight), err
}

// towards returns s + weight·(other − s), with the composition of s.
func (s Sum) towards(other Sum, weight float64) Sum {
	targets := other.linearFields()
	for k, field := range s.linearFields() {
		*field += weight * (*targets[k] - *field)
	}
	return s
}

func (s *Sum) linearFields() []*float64 {
	fields := []*float64{&s.FreeEnergy, &s.Entropy, &s.Surprisal, &s.Divergence, &s.SquaredError, &s.Overlap, &s.ReplicaOverlap, &s.Variance}
	for k := range s.noise {
		fields = append(fields, &s.noise[k])
	}
	return fields
}

// sum observes the signal through fresh noise, and sums over the posterior.
func (s *summer) sum(ctx context.Context, seed random.Seed) (Sum, error) {
	s.observeSignal(seed)
	s.setWeights(1, 1)
	others, err := s.findMarginals(ctx)
	surprisal, err := s.surprisal(others, err)
	if err != nil {
		return Sum{}, err
	}
	result, meanLogRatio, meanLogPrior := s.moments(1 + others)
	size := float64(s.N)
	result.Surprisal = surprisal / size
	result.FreeEnergy = -(surprisal + s.logPrior + s.againstNoise) / size
	result.Entropy = (surprisal - meanLogRatio - meanLogPrior) / size
	result.Divergence = (meanLogRatio - surprisal - s.logPrior) / size
	result.noise = s.noiseControls()
	return result, nil
}

// moments averages over the pair marginals, whose total is given. Besides the Sum's pair moments it
// returns ⟨ln P(W | x)/P(W | s)⟩ and ⟨ln P₀(x)/P₀(s)⟩.
func (s *summer) moments(total float64) (sum Sum, logRatio, logPrior float64) {
	n, k := s.N, s.k
	for i := range n {
		for cell := i * k; cell < (i+1)*k; cell++ {
			logPrior += s.marginal[cell*s.cells+cell] * s.logPriorRatio(cell)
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
