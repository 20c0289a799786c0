package replica

import (
	"math"
	"slices"
)

// Edges returns, in rising order, every Δ at which the stationary points or their ranking change.
func (c *Curve) Edges() []float64 {
	var edges []float64
	for _, turn := range c.Turns {
		edges = append(edges, turn.Delta)
	}
	for _, transition := range c.Transitions {
		edges = append(edges, transition.Delta)
	}
	if origin := c.OriginDelta(); c.Centred() && origin > 0 {
		edges = append(edges, origin)
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

// NoiseScale returns a Δ at which the prior is neither known nor lost: Δ_RS where that is finite, and
// otherwise the Δ whose fixed point has γ = 1/Var S.
func (c *Curve) NoiseScale() float64 {
	if !math.IsInf(c.Thresholds.RS, 1) {
		return c.Thresholds.RS
	}
	snr := 1 / c.Prior.Variance
	return c.DeltaFor(c.At(snr).Overlap, snr)
}
