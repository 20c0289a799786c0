package draw

import (
	"cmp"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// mixture is a prior in the making. Its masses need not sum to 1. Its methods leave it unchanged.
type mixture []prior.Component

// cleanDigits is the most digits that hide float64's rounding, so that 0.1 + 0.2 is written 0.3.
const cleanDigits = 15

func (m mixture) each(change func(*prior.Component)) mixture {
	changed := slices.Clone(m)
	for k := range changed {
		change(&changed[k])
	}
	return changed
}

func (m mixture) sum(term func(prior.Component) float64) float64 {
	sum := 0.0
	for _, c := range m {
		sum += c.Mass * term(c)
	}
	return sum
}

func (m mixture) mass() float64 { return m.sum(func(prior.Component) float64 { return 1 }) }

func (m mixture) mean() float64 {
	return m.sum(func(c prior.Component) float64 { return c.Mean }) / m.mass()
}

func (m mixture) rootMeanSquare() float64 {
	return math.Sqrt(m.sum(func(c prior.Component) float64 { return c.Mean*c.Mean + c.Variance }) / m.mass())
}

func (m mixture) heaviest() int {
	return slices.Index(m, slices.MaxFunc(m, func(a, b prior.Component) int { return cmp.Compare(a.Mass, b.Mass) }))
}

// weighing gives the masses a total.
func (m mixture) weighing(total float64) mixture {
	factor := total / m.mass()
	return m.each(func(c *prior.Component) { c.Mass *= factor })
}

// withMassDigits rounds the masses of a normalised copy, and gives the heaviest what is left.
func (m mixture) withMassDigits(digits int) mixture {
	m = m.weighing(1).each(func(c *prior.Component) { c.Mass = rounded(c.Mass, digits) })
	heaviest := &m[m.heaviest()]
	heaviest.Mass = rounded(heaviest.Mass+(1-m.mass()), cleanDigits)
	return m
}

func (m mixture) scaled(factor float64) mixture {
	return m.each(func(c *prior.Component) {
		c.Mean, c.Variance = rounded(c.Mean*factor, cleanDigits), rounded(c.Variance*factor*factor, cleanDigits)
	})
}

func (m mixture) shifted(shift float64) mixture {
	return m.each(func(c *prior.Component) { c.Mean += shift })
}

// centred subtracts the mean twice: the first pass leaves an error on the scale of the old values, not of
// E|S|. Rounding to cleanDigits then moves the mean by at most 5e-15·E|S|, which still counts as centred.
func (m mixture) centred() mixture {
	m = m.shifted(-m.mean())
	return m.shifted(-m.mean()).scaled(1)
}

func (m mixture) symmetrised() mixture { return slices.Concat(m, m.scaled(-1)).weighing(1).merged() }

// merged sorts the components and joins those that coincide.
func (m mixture) merged() mixture {
	byPlace := func(a, b prior.Component) int {
		return cmp.Or(cmp.Compare(a.Mean, b.Mean), cmp.Compare(a.Variance, b.Variance))
	}
	var distinct mixture
	for _, c := range slices.SortedFunc(slices.Values(m), byPlace) {
		if last := len(distinct) - 1; last >= 0 && byPlace(distinct[last], c) == 0 {
			distinct[last].Mass += c.Mass
		} else {
			distinct = append(distinct, c)
		}
	}
	return distinct
}

func (m mixture) text() string {
	return prior.Format(m.merged().each(func(c *prior.Component) {
		c.Mass = rounded(c.Mass, cleanDigits)
		c.Mean += 0 // −0 becomes 0
	}))
}
