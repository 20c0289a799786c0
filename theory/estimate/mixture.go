package estimate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// histogram holds draws of X + Z, with Z ~ N(0,1), from which the law of X is to be learnt.
type histogram struct {
	bins  []bin // by rising place
	count float64
}

type bin struct{ place, count float64 }

// newHistogram merges draws within an eighth of the noise, which loses 0.1% of its variance.
func newHistogram(draws []float64) histogram {
	const width = 0.125
	h := histogram{count: float64(len(draws))}
	sorted := slices.Clone(draws)
	slices.Sort(sorted)
	for len(sorted) > 0 {
		sum, count := 0.0, 0
		for ; count < len(sorted) && sorted[count]-sorted[0] <= width; count++ {
			sum += sorted[count]
		}
		h.bins, sorted = append(h.bins, bin{sum / float64(count), float64(count)}), sorted[count:]
	}
	return h
}

// mixture is a fitted law of X. Its variances are free if it is smooth, and else zero.
type mixture struct {
	parts         []prior.Component
	smooth        bool
	logLikelihood float64
}

// score is the Bayesian information criterion, as a log-likelihood: higher is better.
func (m mixture) score(count float64) float64 {
	parameters := 2*len(m.parts) - 1
	for _, part := range m.parts {
		if part.Variance > 0 {
			parameters++
		}
	}
	return m.logLikelihood - float64(parameters)*math.Log(count)/2
}

// improve takes steps of expectation-maximisation until the log-likelihood gains less than 1e-3, or steps run out.
func (h histogram) improve(m mixture, steps int) mixture {
	m.parts, m.logLikelihood = slices.Clone(m.parts), math.Inf(-1)
	type tally struct{ constant, precision, weight, count, first, second float64 }
	tallies := make([]tally, len(m.parts))
	for range steps {
		for k, part := range m.parts {
			tallies[k] = tally{constant: math.Log(part.Mass) - math.Log1p(part.Variance)/2, precision: 0.5 / (1 + part.Variance)}
		}
		logLikelihood := 0.0
		for _, b := range h.bins {
			top, total := math.Inf(-1), 0.0
			for k, part := range m.parts {
				t, distance := &tallies[k], b.place-part.Mean
				t.weight = t.constant - t.precision*distance*distance
				top = max(top, t.weight)
			}
			for k := range m.parts {
				tallies[k].weight = math.Exp(tallies[k].weight - top)
				total += tallies[k].weight
			}
			logLikelihood += b.count * (top + math.Log(total))
			for k, part := range m.parts {
				t, distance := &tallies[k], b.place-part.Mean
				share := b.count * t.weight / total
				t.count, t.first, t.second = t.count+share, t.first+share*distance, t.second+share*distance*distance
			}
		}
		kept := m.parts[:0]
		for k, part := range m.parts {
			if t := tallies[k]; t.count > 0.01 {
				shift := t.first / t.count
				if part.Mass, part.Mean = t.count/h.count, part.Mean+shift; m.smooth {
					part.Variance = max(0, t.second/t.count-shift*shift-1)
				}
				kept = append(kept, part)
			}
		}
		gain := logLikelihood - m.logLikelihood
		if m.parts, m.logLikelihood = kept, logLikelihood; gain < 1e-3 {
			break
		}
	}
	return m
}

// choose fits mixtures of ever more atoms, and of ever more Gaussians, and returns the one of best score.
func (h histogram) choose(ctx context.Context) (mixture, error) {
	const mostAtoms, mostGaussians = 16, 5
	best, err := parallel.Map(ctx, 2, func(family int) (mixture, error) {
		last := h.improve(mixture{parts: []prior.Component{{Mass: 1}}, smooth: family == 1}, 3)
		best := last
		if !last.smooth && h.leastAtoms() > mostAtoms {
			return best, nil
		}
		for size := 2; size <= []int{mostAtoms, mostGaussians}[family] && size <= len(best.parts)+2 && ctx.Err() == nil; size++ {
			if last = h.grow(last); last.score(h.count) > best.score(h.count) {
				best = last
			}
		}
		return best, ctx.Err()
	})
	if err != nil {
		return mixture{}, err
	}
	return slices.MaxFunc(best, func(a, b mixture) int { return cmp.Compare(a.score(h.count), b.score(h.count)) }), nil
}

// leastAtoms returns how many atoms it takes to come within five standard deviations of every draw.
func (h histogram) leastAtoms() (count int) {
	reach := math.Inf(-1)
	for _, b := range h.bins {
		if b.place > reach {
			count, reach = count+1, b.place+10
		}
	}
	return count
}

// grow returns the best fit with one more component. It tries splitting each one, and a light one at either end.
func (h histogram) grow(m mixture) mixture {
	const trialSteps, finalSteps = 12, 300
	best := mixture{logLikelihood: math.Inf(-1)}
	try := func(k int, changed, added prior.Component) {
		parts := append(slices.Clone(m.parts), added)
		parts[k] = changed
		if trial := h.improve(mixture{parts: parts, smooth: m.smooth}, trialSteps); trial.logLikelihood > best.logLikelihood {
			best = trial
		}
	}
	for k, part := range m.parts {
		half, reach := part.Mass/2, math.Sqrt(1+part.Variance)*0.7
		try(k, prior.Component{Mass: half, Mean: part.Mean - reach, Variance: part.Variance / 2},
			prior.Component{Mass: half, Mean: part.Mean + reach, Variance: part.Variance / 2})
		if part.Variance > 0 { // a spike on a slab
			try(k, prior.Component{Mass: half, Mean: part.Mean, Variance: 2 * part.Variance}, prior.Component{Mass: half, Mean: part.Mean})
		}
	}
	for _, end := range []bin{h.bins[0], h.bins[len(h.bins)-1]} {
		try(0, m.parts[0], prior.Component{Mass: end.count / h.count, Mean: end.place})
	}
	return h.improve(best, finalSteps)
}

// scaled returns the components of factor · X.
func scaled(parts []prior.Component, factor float64) []prior.Component {
	parts = slices.Clone(parts)
	for k := range parts {
		parts[k].Mean *= factor
		parts[k].Variance *= factor * factor
	}
	return parts
}
