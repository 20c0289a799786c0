package figures

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Errors draws the MMSE and AMP's error for Δ between two values. Each jump stands at its threshold, the thresholds
// are marked, the phases are shaded, and the metastable minima are dashed. AMP's series is in the group "AMP".
func (v View) Errors(ctx context.Context, c *replica.Curve, from, to float64) (evidence.Figure, error) {
	stretches, err := v.solveStretches(ctx, c, min(from, to), max(from, to))
	if err != nil {
		return evidence.Figure{}, err
	}
	figure := evidence.Figure{
		Name: "errors", Title: "Errors for " + Subject(c),
		Caption: "The least possible error and that of AMP, as predicted. Where AMP's is the larger, it rests in a metastable minimum of the potential.",
		X:       evidence.Axis{Label: v.Noise.label(), Log: v.Log}, Y: evidence.Axis{Label: "vector error"}, Marks: v.marks(c),
	}
	if v.Matrix {
		figure.Y.Label = "matrix error"
		if c.Model.Order() > 2 {
			figure.Y.Label = "tensor error"
		}
	}
	best := evidence.Series{Name: "MMSE", Style: evidence.Line}
	amp := evidence.Series{Name: "AMP, by state evolution", Style: evidence.Dashed, Group: "AMP"}
	others := evidence.Series{Name: "other metastable minima", Style: evidence.Dashed}
	for _, s := range stretches {
		v.extend(&best, c, s, func(at replica.Solution) replica.Stationary { return at.Best })
		v.extend(&amp, c, s, func(at replica.Solution) replica.Stationary { return at.AMP })
		for k, point := range s.middle().Stationary {
			if point.Kind == replica.Minimum && point != s.middle().Best && point != s.middle().AMP {
				v.extend(&others, c, s, func(at replica.Solution) replica.Stationary { return at.Stationary[k] })
				others.Add(math.NaN(), math.NaN())
			}
		}
		figure.Regions = v.shade(figure.Regions, c, s)
	}
	figure.Series = []evidence.Series{best, amp, others}
	return figure, nil
}

// stretch is a range of Δ over which the stationary points keep their number and their ranking.
type stretch struct {
	deltas    []float64
	solutions []replica.Solution // at the two ends, the limits from inside
}

func (s stretch) middle() replica.Solution { return s.solutions[len(s.solutions)/2] }

func (v View) solveStretches(ctx context.Context, c *replica.Curve, low, high float64) ([]stretch, error) {
	const (
		intervals, leastIntervals = 200, 12 // over the axis, and in a stretch
		inset                     = 10 * replica.ThresholdAccuracy
	)
	ends := []float64{low}
	for _, edge := range c.Edges() {
		if ends[len(ends)-1]*(1+4*inset) < edge && edge*(1+4*inset) < high {
			ends = append(ends, edge)
		}
	}
	ends = append(ends, high)
	var stretches []stretch
	along, back := v.spacing()
	for i := 1; i < len(ends); i++ {
		a, b, count := ends[i-1], ends[i], leastIntervals
		if share := (along(b) - along(a)) / (along(high) - along(low)); share > 0 {
			count += int(intervals * share)
		}
		deltas, inside := crowded(along(a), along(b), count), make([]float64, count+1)
		for k := range deltas {
			deltas[k] = back(deltas[k])
			inside[k] = min(max(deltas[k], a*(1+inset)), b*(1-inset))
		}
		deltas[0], deltas[count] = a, b
		solutions, err := c.Sweep(ctx, inside)
		if err != nil {
			return nil, err
		}
		stretches = append(stretches, stretch{deltas, solutions})
	}
	return stretches, nil
}

// spacing returns a function of Δ that is linear along the axis, and its inverse.
func (v View) spacing() (along, back func(float64) float64) {
	switch {
	case v.Log:
		return math.Log, math.Exp
	case v.Noise == Lambda:
		along = func(x float64) float64 { return 1 / x }
	default:
		along = func(x float64) float64 { return x }
	}
	return along, along
}

// extend continues a series over a stretch. Where it goes on without a jump, the stretches share one point.
func (v View) extend(series *evidence.Series, c *replica.Curve, s stretch, pick func(replica.Solution) replica.Stationary) {
	const leastJump = 1e-3 // of the error; the limits of a branch that ends in a square root differ by less
	for i, at := range s.solutions {
		if len(at.Stationary) != len(s.middle().Stationary) {
			continue // within rounding of an edge that is too near another to have a stretch
		}
		x, e := v.Noise.at(s.deltas[i], c.Thresholds.Spectral), pick(at).MMSE
		if v.Matrix {
			e = c.SpikeError(e, at.Delta)
		}
		if last := len(series.X) - 1; last < 0 || series.X[last] != x || math.Abs(series.Y[last]-e) > leastJump*e {
			series.Add(x, e)
		}
	}
}

// shade adds a stretch to the last region, or starts another if its phase is new.
func (v View) shade(regions []evidence.Region, c *replica.Curve, s stretch) []evidence.Region {
	reach := func(r *evidence.Region, delta float64) {
		r.Add(v.Noise.at(delta, c.Thresholds.Spectral), math.Inf(-1), math.Inf(1))
	}
	if region := phaseRegion(s.middle().Phase); len(regions) == 0 || regions[len(regions)-1].Name != region.Name {
		reach(&region, s.deltas[0])
		regions = append(regions, region)
	}
	reach(&regions[len(regions)-1], s.deltas[len(s.deltas)-1])
	return regions
}

// marks names the thresholds, with one mark for those that coincide, and then each further transition.
func (v View) marks(c *replica.Curve) []evidence.Mark {
	var marks []evidence.Mark
	find := func(delta float64) (x evidence.Number, known int) {
		x = evidence.Number(v.Noise.threshold(delta, c.Thresholds.Spectral))
		return x, slices.IndexFunc(marks, func(m evidence.Mark) bool { return m.X == x })
	}
	for i, delta := range listOf(c.Thresholds) {
		switch x, known := find(delta); {
		case known >= 0:
			marks[known].Name += " = " + v.Noise.name(thresholdNames[i])
		case !math.IsNaN(float64(x)):
			marks = append(marks, evidence.Mark{Name: v.Noise.name(thresholdNames[i]), X: x})
		}
	}
	for _, transition := range c.Transitions {
		if x, known := find(transition.Delta); known < 0 {
			marks = append(marks, evidence.Mark{Name: "jump", X: x})
		}
	}
	return marks
}
