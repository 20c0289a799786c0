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
	form, strata := m.blend(), newStrata(m.Prior, m.N)
	if strata.rare() == 0 && runs < leastControlledRuns && m.pairwiseBound() > leastFromTotals {
		return eachSum(ctx, m, runs, func(ctx context.Context, s *summer, run int) (float64, error) {
			s.drawUsualSignal(seed.At(run))
			return form.fromTotals(ctx, s, seed.At(run))
		})
	}
	sums, err := m.Sums(ctx, runs, seed)
	if err != nil {
		return nil, err
	}
	estimate, controls := form.of, form.appendControls
	if strata.rare() > 0 {
		// A posterior is seldom fooled into a rare atom, and then by much: the runs do not show the law of its means.
		controls = Sum.appendControls
	}
	// Where the rare atoms carry all the information and show by a nat or so, only the surprisal is free of such events.
	if _, rest := commonAtom(m.Prior); strata.blank() && m.pairwiseBound() >= rest/2 {
		estimate = func(s Sum) float64 { return form.priorEntropy - s.Surprisal }
	}
	values := make([]float64, runs)
	for run, s := range sums {
		values[run] = estimate(s)
	}
	return withoutControls(sums, values, controls), nil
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
