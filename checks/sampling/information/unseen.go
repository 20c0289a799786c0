package information

import (
	"cmp"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// UnseenEvents allows for what no run happened to show. An event of probability 12/runs is missed less often
// than the false-alarm rate of a case, e⁻¹² < 1e-5, and is taken to move a quantity by its own scale.
func UnseenEvents(runs int, scale float64) float64 { return 12 * scale / float64(runs) }

// UnseenEntries is [UnseenEvents] for an event at each component, which needs one of its entries among a run's n, and
// has the given effect. However many components there are, only the two costliest such allowances are due: events
// that are expected 24 times in all show at least 5 times, but for a chance of 1e-6, and are then in the standard error.
func UnseenEntries(p *prior.Prior, n, runs int, effect func(prior.Component) float64) (allowance float64) {
	const mostInAll = 2
	costliestFirst := slices.SortedFunc(slices.Values(p.Components), func(a, b prior.Component) int { return cmp.Compare(effect(b), effect(a)) })
	left := UnseenEvents(runs, mostInAll)
	for _, c := range costliestFirst {
		chance := min(float64(n)*c.Mass, UnseenEvents(runs, 1), left)
		allowance, left = allowance+chance*effect(c), left-chance
	}
	return allowance
}

// UnseenMisreadings allows for what exact sums add to I/n when the posterior mistakes an entry for an atom, or an atom
// for another, too seldom for any run to show it. That costs the atom's surprisal and a nat, or else the whole
// divergence range²/(2Δ) between the two readings of the entry, where that is less. Readings that lie within one
// standard deviation of the noise are mistaken all the time, which the standard error then shows.
func UnseenMisreadings(t *checks.Trial, n, runs int) float64 {
	divergence := math.Pow(posterior.ProductRange(t.P0), 2) / t.Delta / 2
	if divergence <= 0.5 {
		return 0
	}
	return UnseenEntries(t.P0, n, runs, func(c prior.Component) float64 { return min(1-math.Log(c.Mass), divergence) / float64(n) })
}

// unseenInformation allows for entries that no instance happened to hold or to misread. Such an entry carries its own
// surprisal, and its share of v, with which an integral grows at most as v^p. Neither can add more than the whole integral.
func unseenInformation(c *replica.Curve, size sampling.Size, integral float64) float64 {
	return min(integral, UnseenEntries(c.Prior, size.N, size.Runs, func(part prior.Component) float64 {
		power := (part.Mean*part.Mean + part.Variance) / c.Prior.V
		return (1 - math.Log(part.Mass) + float64(c.Model.Order())*power*integral) / float64(size.N)
	}))
}

// UnseenErrors allows for entries of a component that none of so many happened to be, or to be mistaken for.
// Such an entry errs by up to twice its distance from the mean, and takes with it its share of the spike.
func UnseenErrors(c *replica.Curve, delta float64, entries int) Errors {
	p := c.Prior
	squareAbout := func(centre float64) float64 {
		return UnseenEntries(p, 1, entries, func(part prior.Component) float64 { return (part.Mean-centre)*(part.Mean-centre) + part.Variance })
	}
	vector, power := 4*squareAbout(p.Mean), squareAbout(0)/p.V
	return Errors{vector, float64(c.Model.Order()) * (vector/p.V*c.SpikeError(p.V, delta) + power*c.SpikeError(p.Variance, delta))}
}
