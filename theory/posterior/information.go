package posterior

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Information returns one estimate of I(S; W)/n a run. They are unbiased at every n, and combine the forms
// in [Sum] to keep their spread small; that takes for granted that the posterior assumes the true channel.
func (m Model) Information(ctx context.Context, runs int, seed random.Seed) ([]float64, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	// With a signal-to-noise ratio this low on every pair, the sums would lose I/n in their rounding, and
	// the first term of its expansion has more digits than they could give.
	const faintest = 1e-12
	if m.sharpestPair() < faintest && checkRuns(runs) == nil {
		return slices.Repeat([]float64{m.pairwiseBound()}, runs), nil
	}
	if _, rest := commonAtom(m.Prior); float64(m.N)*rest < 0.5 {
		return m.sparseInformation(ctx, runs, seed)
	}
	form := m.blend()
	if runs < leastControlledRuns && m.pairwiseBound() > leastFromTotals {
		return eachSum(ctx, m, runs, func(ctx context.Context, s *summer, run int) (float64, error) {
			s.drawSignal(seed.At(run))
			return form.fromTotals(ctx, s, seed.At(run))
		})
	}
	sums, err := m.Sums(ctx, runs, seed)
	if err != nil {
		return nil, err
	}
	values := make([]float64, runs)
	for run, s := range sums {
		values[run] = form.of(s)
	}
	return withoutControls(sums, values, func(s Sum, row []float64) []float64 {
		return append(append(row, s.controls[:]...), form.gap(s), s.Entropy-s.Surprisal) // two more of mean zero, by Nishimori's identity
	}), nil
}

// sparseInformation serves priors whose signal is mostly blank: the common atom throughout. The rare other
// signals carry the information, so each run has one of either kind, weighted by its probability.
func (m Model) sparseInformation(ctx context.Context, runs int, seed random.Seed) ([]float64, error) {
	common, rest := commonAtom(m.Prior)
	logBlank := float64(m.N) * math.Log1p(-rest)
	// Once an odd entry shows by a nat or so, the divergence rests on rare noise, and the surprisal does not.
	entropy, faint := m.Prior.Entropy(), m.pairwiseBound() < rest/2
	return eachSum(ctx, m, runs, func(ctx context.Context, s *summer, run int) (float64, error) {
		oddSeed := seed.At(run).Named("odd")
		s.drawOddSignal(oddSeed, common, rest)
		odd, err := s.sum(ctx, oddSeed)
		if err != nil {
			return 0, err
		}
		for i := range s.signal {
			s.signal[i] = s.atoms[common]
		}
		blank, err := s.sum(ctx, seed.At(run))
		if faint {
			return math.Exp(logBlank)*blank.Divergence - math.Expm1(logBlank)*odd.Divergence, err
		}
		return entropy - math.Exp(logBlank)*blank.Surprisal + math.Expm1(logBlank)*odd.Surprisal, err
	})
}

// drawOddSignal draws a signal given that it is not blank. The place of its first odd entry is geometric.
func (s *summer) drawOddSignal(seed random.Seed, common int, rest float64) {
	s.drawSignal(seed)
	rng, logCommon := seed.Rand(), math.Log1p(-rest)
	first := min(s.N-1, int(math.Log1p(rng.Float64()*math.Expm1(float64(s.N)*logCommon))/logCommon))
	for i := range first {
		s.signal[i] = s.atoms[common]
	}
	reach := rng.Float64() * rest
	for k, c := range s.Prior.Components {
		if k != common && reach >= 0 {
			s.signal[first], reach = c.Mean, reach-c.Mass
		}
	}
}

// commonAtom returns the heaviest atom and the mass of all the others.
func commonAtom(p *prior.Prior) (index int, rest float64) {
	for k, c := range p.Components {
		if c.Mass > p.Components[index].Mass {
			index = k
		}
	}
	for k, c := range p.Components {
		if k != index {
			rest += c.Mass
		}
	}
	return index, rest
}

// sharpestPair is the largest signal-to-noise ratio (y − y′)²/Δ between two states of one pair.
func (m Model) sharpestPair() float64 {
	strongest := 0.0
	for j := range m.N {
		for i := range j + 1 {
			strongest = max(strongest, m.strength(i, j))
		}
	}
	return strongest * math.Pow(ProductRange(m.Prior), 2) / m.Channel.Delta()
}

// ProductRange is the distance from the least to the greatest product of two atoms.
func ProductRange(p *prior.Prior) float64 {
	low, high := p.Components[0].Mean, p.Components[len(p.Components)-1].Mean
	return max(low*low, high*high) - min(low*low, low*high, high*high)
}

// pairwiseBound is Σ_{i≤j} Var(y_ij)/(2Δn), which I/n approaches from below as Δ grows.
func (m Model) pairwiseBound() float64 {
	p, total := m.Prior, 0.0
	between, within := p.Variance*(p.V+p.Mean*p.Mean), p.Moment(4)-p.V*p.V
	for i := range m.N {
		total += max(0, within) * m.strength(i, i)
		for j := range i {
			total += between * m.strength(j, i)
		}
	}
	return total / (2 * m.Channel.Delta() * float64(m.N))
}
