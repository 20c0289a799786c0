package checks

import (
	"math"
	"slices"
	"strconv"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// The paper's two examples, and a prior beyond A3 whose minimiser jumps twice.
const (
	sparsePrior    = "bernoulli:0.02"
	communityPrior = "community:0.05"
	twoJumpPrior   = "atoms:0=0.98999,1=0.01,8=0.00001"
)

// The smallest distance, relative, at which a check looks at either side of a threshold: a hundred
// times the threshold's own error.
const closestApproach = 100 * replica.ThresholdAccuracy

// noiseScale returns a Δ at which the prior is neither known nor lost: Δ_RS where that is finite, and
// otherwise the Δ whose fixed point has γ = 1/Var S.
func noiseScale(c *replica.Curve) float64 {
	if !math.IsInf(c.Thresholds.RS, 1) {
		return c.Thresholds.RS
	}
	return c.At(1/c.Prior.Variance).Overlap * c.Prior.Variance
}

// inEachPhase plans one case below all thresholds, one between each two neighbouring ones, and one above them all.
func inEachPhase(c *replica.Curve) []evidence.Setting {
	edges := phaseEdges(c)
	if len(edges) == 0 {
		edges = []float64{noiseScale(c)}
	}
	settings := []evidence.Setting{{Delta: shortDecimal(0.7*edges[0], 0.8*edges[0])}}
	for i, high := range edges[1:] {
		if low := edges[i]; high > low*(1+10*closestApproach) {
			settings = append(settings, evidence.Setting{Delta: shortDecimal(0.6*low+0.4*high, 0.4*low+0.6*high)})
		}
	}
	last := edges[len(edges)-1]
	return append(settings, evidence.Setting{Delta: shortDecimal(1.2*last, 1.4*last)})
}

// shortDecimal returns a number between low and high that has few digits.
func shortDecimal(low, high float64) float64 {
	middle := (low + high) / 2
	for digits := range 16 {
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(middle, 'e', digits, 64), 64); low <= short && short <= high {
			return short
		}
	}
	return middle
}

// phaseEdges returns, in rising order, every Δ at which the stationary points or their ranking change.
func phaseEdges(c *replica.Curve) []float64 {
	var edges []float64
	for _, turn := range c.Turns {
		edges = append(edges, turn.Delta)
	}
	for _, transition := range c.Transitions {
		edges = append(edges, transition.Delta)
	}
	if c.Prior.Centred {
		edges = append(edges, c.Thresholds.Spectral)
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

// onPrior gives fixed cases: one prior at several Δ.
func onPrior(text string, deltas ...float64) []evidence.Setting {
	settings := make([]evidence.Setting, len(deltas))
	for i, delta := range deltas {
		settings[i] = evidence.Setting{Prior: text, Delta: delta}
	}
	return settings
}

// onPriors gives fixed cases that have a prior and nothing else.
func onPriors(texts ...string) []evidence.Setting {
	settings := make([]evidence.Setting, len(texts))
	for i, text := range texts {
		settings[i].Prior = text
	}
	return settings
}
