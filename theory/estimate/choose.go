package estimate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// likeliest returns the fit of the highest log-likelihood, when each parameter costs so much.
func likeliest(fits []mixture, cost float64) mixture {
	return slices.MaxFunc(fits, func(a, b mixture) int {
		return cmp.Compare(a.logLikelihood-cost*a.parameters(), b.logLikelihood-cost*b.parameters())
	})
}

// akaikeCost is the cost of a parameter by Akaike's criterion, which picks the fit that predicts best.
const akaikeCost = 1

// choose fits mixtures of ever more atoms, and of ever more Gaussians, each also as an even law, and picks one.
//
// Where the noise blurs the law, a few sharp atoms fit it nearly as well as the truth and denoise far worse, so
// Akaike's criterion picks. Where atoms stand apart, one too many makes most of the error, so Hannan and Quinn's does,
// which is consistent. A single atom, which says that the draws do not vary, yields only by the Bayesian criterion.
func (h histogram) choose(ctx context.Context) (mixture, error) {
	const mostAtoms, mostGaussians, evenSteps = 16, 5, 100
	consistentCost := max(akaikeCost, math.Log(math.Log(h.count)))
	families, err := parallel.Map(ctx, 2, func(family int) (fits []mixture, _ error) {
		last, most := h.improve(mixture{parts: []prior.Component{{Mass: 1}}, smooth: family == 1}, 3), mostGaussians
		if !last.smooth {
			most = mostAtoms
			if h.leastAtoms() > mostAtoms {
				most = 1
			}
		}
		for size := 1; ctx.Err() == nil; size++ {
			fits = append(fits, last)
			if even, pairs := last.evened(); pairs && !last.flat() {
				fits = append(fits, h.improve(even, evenSteps))
			}
			if size == most || size >= len(likeliest(fits, consistentCost).parts)+2 {
				break
			}
			last = h.grow(last)
		}
		return fits, ctx.Err()
	})
	if err != nil {
		return mixture{}, err
	}
	fits := slices.Concat(families...)
	if strict := likeliest(fits, max(akaikeCost, math.Log(h.count)/2)); strict.flat() {
		return strict, nil
	}
	if consistent := likeliest(fits, consistentCost); !consistent.blurred() {
		return consistent, nil
	}
	return likeliest(fits, akaikeCost), nil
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

// refutes reports whether the best mixture is so much likelier than the law that draws of that law would make it so
// only with the given probability. Twice the log-ratio is χ² for independent draws. Those of a symmetric matrix share
// its entries, which doubles their variance in one direction, and counts as one more degree of freedom.
func (h histogram) refutes(best mixture, law []prior.Component, probability float64) bool {
	freedom := best.parameters() + 1
	return best.logLikelihood-h.logLikelihood(law) > freedom*chiSquared(freedom, 1-probability)/2
}
