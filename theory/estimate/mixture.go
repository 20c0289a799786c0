package estimate

import (
	"math"
	"slices"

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

// mixture is a fitted law of X. Its variances are free if it is smooth, and else zero. If it is even, each part has
// an exact mirror image among the parts, which may be itself.
type mixture struct {
	parts         []prior.Component
	smooth, even  bool
	logLikelihood float64
}

// parameters counts the free masses, means and variances.
func (m mixture) parameters() float64 {
	count := -1.0
	for _, part := range m.parts {
		if m.even && part.Mean < 0 {
			continue
		}
		count++
		if !m.even || part.Mean > 0 {
			count++
		}
		if part.Variance > 0 {
			count++
		}
	}
	return count
}

// flat reports whether the law is one atom.
func (m mixture) flat() bool { return len(m.parts) == 1 && m.parts[0].Variance == 0 }

// blurred reports whether two parts lie within three standard deviations of the noise, where their peaks run together.
func (m mixture) blurred() bool {
	const leastGap = 3
	for k, part := range m.parts {
		for _, other := range m.parts[:k] {
			if math.Abs(part.Mean-other.Mean) < leastGap {
				return true
			}
		}
	}
	return false
}

// mirror returns the part that is nearest to the mirror image of part k.
func (m mixture) mirror(k int) (nearest int) {
	distance := func(j int) float64 {
		return math.Abs(m.parts[j].Mean+m.parts[k].Mean) + math.Abs(math.Sqrt(m.parts[j].Variance)-math.Sqrt(m.parts[k].Variance))
	}
	nearest = k
	for j := range m.parts {
		if distance(j) < distance(nearest) {
			nearest = j
		}
	}
	return nearest
}

// evened averages each part with its mirror image. It reports false if the parts do not pair off.
func (m mixture) evened() (mixture, bool) {
	even := mixture{smooth: m.smooth, even: true}
	for k, part := range m.parts {
		if m.mirror(m.mirror(k)) != k {
			return even, false
		}
		image := m.parts[m.mirror(k)]
		even.parts = append(even.parts, prior.Component{Mass: (part.Mass + image.Mass) / 2, Mean: (part.Mean - image.Mean) / 2, Variance: (part.Variance + image.Variance) / 2})
	}
	return even, true
}

// logLikelihood is that of the draws if X has this law, less a constant.
func (h histogram) logLikelihood(law []prior.Component) float64 {
	return h.improve(mixture{parts: law}, 1).logLikelihood
}

// improve takes steps of expectation-maximisation until the log-likelihood gains less than 1e-3, or steps run out.
func (h histogram) improve(m mixture, steps int) mixture {
	m.logLikelihood = math.Inf(-1)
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
		var kept []prior.Component
		for k, part := range m.parts {
			t := tallies[k]
			if m.even {
				image := tallies[m.mirror(k)]
				t.count, t.first, t.second = (t.count+image.count)/2, (t.first-image.first)/2, (t.second+image.second)/2
			}
			const leastCount = 0.01 // a part that explains fewer entries is dropped
			if t.count > leastCount {
				shift := t.first / t.count
				part.Mass, part.Mean = t.count/h.count, part.Mean+shift
				if m.smooth {
					part.Variance = max(0, t.second/t.count-shift*shift-1)
				}
				kept = append(kept, part)
			}
		}
		gain := logLikelihood - m.logLikelihood
		m.parts, m.logLikelihood = kept, logLikelihood
		const leastGain = 1e-3 // nats
		if gain < leastGain {
			break
		}
	}
	return m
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
