// Package mixture builds priors from their components, and makes them simpler.
package mixture

import (
	"cmp"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// MaxAtoms is the most components that are drawn.
const MaxAtoms = 16

// Mixture is a prior in the making. Its masses need not sum to 1. Its methods leave it unchanged.
type Mixture []prior.Component

func (m Mixture) each(change func(*prior.Component)) Mixture {
	changed := slices.Clone(m)
	for k := range changed {
		change(&changed[k])
	}
	return changed
}

func (m Mixture) sum(term func(prior.Component) float64) float64 {
	sum := 0.0
	for _, c := range m {
		sum += c.Mass * term(c)
	}
	return sum
}

func (m Mixture) mass() float64 { return m.sum(func(prior.Component) float64 { return 1 }) }

func (m Mixture) mean() float64 {
	return m.sum(func(c prior.Component) float64 { return c.Mean }) / m.mass()
}

// RootMeanSquare is √v.
func (m Mixture) RootMeanSquare() float64 {
	return math.Sqrt(m.sum(func(c prior.Component) float64 { return c.Mean*c.Mean + c.Variance }) / m.mass())
}

func (m Mixture) heaviest() int {
	return slices.Index(m, slices.MaxFunc(m, func(a, b prior.Component) int { return cmp.Compare(a.Mass, b.Mass) }))
}

// Weighing gives the masses a total.
func (m Mixture) Weighing(total float64) Mixture {
	factor := total / m.mass()
	return m.each(func(c *prior.Component) { c.Mass *= factor })
}

// WithMassDigits rounds the masses of a normalised copy, and gives the heaviest what is left.
func (m Mixture) WithMassDigits(digits int) Mixture {
	m = m.Weighing(1).each(func(c *prior.Component) { c.Mass = chance.Rounded(c.Mass, digits) })
	heaviest := &m[m.heaviest()]
	heaviest.Mass = chance.Rounded(heaviest.Mass+(1-m.mass()), chance.CleanDigits)
	return m
}

// Scaled multiplies the values by a factor, and keeps their decimals short.
func (m Mixture) Scaled(factor float64) Mixture {
	return m.each(func(c *prior.Component) {
		c.Mean, c.Variance = chance.Rounded(c.Mean*factor, chance.CleanDigits), chance.Rounded(c.Variance*factor*factor, chance.CleanDigits)
	})
}

// Shifted adds to each value.
func (m Mixture) Shifted(shift float64) Mixture {
	return m.each(func(c *prior.Component) { c.Mean += shift })
}

// Centred subtracts the mean twice: the first pass leaves an error on the scale of the old values, not of
// E|S|. Rounding to cleanDigits then moves the mean by at most 5e-15·E|S|, which still counts as centred.
func (m Mixture) Centred() Mixture {
	m = m.Shifted(-m.mean())
	return m.Shifted(-m.mean()).Scaled(1)
}

// Symmetrised mixes the prior with its mirror image.
func (m Mixture) Symmetrised() Mixture { return slices.Concat(m, m.Scaled(-1)).Weighing(1).Merged() }

// Merged sorts the components and joins those that coincide.
func (m Mixture) Merged() Mixture {
	byPlace := func(a, b prior.Component) int {
		return cmp.Or(cmp.Compare(a.Mean, b.Mean), cmp.Compare(a.Variance, b.Variance))
	}
	var distinct Mixture
	for _, c := range slices.SortedFunc(slices.Values(m), byPlace) {
		if last := len(distinct) - 1; last >= 0 && byPlace(distinct[last], c) == 0 {
			distinct[last].Mass += c.Mass
		} else {
			distinct = append(distinct, c)
		}
	}
	return distinct
}

// Text writes the prior as the parser reads it.
func (m Mixture) Text() string {
	return prior.Format(m.Merged().each(func(c *prior.Component) {
		c.Mass = chance.Rounded(c.Mass, chance.CleanDigits)
		c.Mean += 0 // −0 becomes 0
	}))
}
