package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// calibration gathers the sampled points of many seeds. A tolerance assumes that a point's deviation,
// less its bias and over its standard error, has Student's law. The allowance is for the bias.
type calibration struct {
	comparisons []*comparisonHistory
	decoys      []evidence.Decoy // each with its least margin
}

type comparisonHistory struct {
	name   string
	points map[string][]observation
	worst  float64 // the largest deviation, in tolerances
}

// observation is one point under one seed.
type observation struct{ miss, standardError, freedom, allowance float64 }

func (c *calibration) add(claim evidence.Claim) {
	for number, each := range claim.Cases {
		for _, comparison := range each.Comparisons {
			for i, standardError := range comparison.StandardError {
				h, key := c.history(claim.ID+": "+comparison.Name), fmt.Sprint(number, comparison.X[i], i)
				h.points[key] = append(h.points[key], observation{comparison.Measured[i] - comparison.Predicted[i], standardError, comparison.DegreesOfFreedom[i], comparison.Allowance[i]})
				h.worst = max(h.worst, evidence.Point{Comparison: &comparison, Index: i}.Deviation())
			}
		}
	}
	for _, decoy := range claim.Decoys {
		decoy.Name = claim.ID + ": " + decoy.Name
		if i := slices.IndexFunc(c.decoys, func(d evidence.Decoy) bool { return d.Name == decoy.Name }); i >= 0 {
			c.decoys[i].Margin = min(c.decoys[i].Margin, decoy.Margin)
		} else {
			c.decoys = append(c.decoys, decoy)
		}
	}
}

func (c *calibration) history(name string) *comparisonHistory {
	i := slices.IndexFunc(c.comparisons, func(h *comparisonHistory) bool { return h.name == name })
	if i < 0 {
		i, c.comparisons = len(c.comparisons), append(c.comparisons, &comparisonHistory{name: name, points: map[string][]observation{}})
	}
	return c.comparisons[i]
}

// spreadSummary gives the root mean square of a comparison's standardised deviations, which should be 1.
type spreadSummary struct {
	name                   string
	spread, allowed, worst float64
}

func (s spreadSummary) honest() bool { return !(s.spread > s.allowed) }

func (c *calibration) summaries() []spreadSummary {
	var summaries []spreadSummary
	for _, h := range c.comparisons {
		var squares, freedom, seeds float64
		for _, draws := range h.points {
			scores := normalScores(draws)
			for _, z := range scores {
				squares += z * z
			}
			freedom, seeds = freedom+max(float64(len(scores))-1, 0), max(seeds, float64(len(scores)))
		}
		if seeds < 2 {
			continue
		}
		// The points of one run may move as one, so the bound is that of a single point. All comparisons share a rate of 1e-3.
		allowed := math.Sqrt(distuv.ChiSquared{K: seeds - 1}.Quantile(1-1e-3/float64(len(c.comparisons))) / (seeds - 1))
		summaries = append(summaries, spreadSummary{h.name, math.Sqrt(squares / freedom), allowed, h.worst})
	}
	return summaries
}

// normalScores centres one point's deviations and maps them through Student's law to the normal one.
// A draw whose standard error is under a tenth of its allowance is left out: there, as where no run
// makes any error, the tolerance does not rest on that law.
func normalScores(draws []observation) []float64 {
	var misses, scores []float64
	for _, d := range draws {
		misses = append(misses, d.miss)
	}
	bias := stat.Mean(misses, nil)
	for _, d := range draws {
		if d.standardError > d.allowance/10 {
			tail := distuv.StudentsT{Sigma: 1, Nu: min(d.freedom, 1e6)}.CDF(-math.Abs(d.miss-bias) / d.standardError)
			scores = append(scores, distuv.UnitNormal.Quantile(max(tail, 1e-300)))
		}
	}
	return scores
}
