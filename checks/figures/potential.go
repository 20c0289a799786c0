package figures

import (
	"fmt"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Potential draws the potential at the Δ of each solution, with its minima marked. Several curves are each drawn
// above their own least value, since they lie further apart than their barriers are high. If one would then flatten
// another, each is scaled to its own height.
func (v View) Potential(c *replica.Curve, solutions ...replica.Solution) evidence.Figure {
	const mostRatio = 30 // of two heights
	figure := evidence.Figure{
		Name: "potential", Title: "The potential of " + Subject(c),
		Caption: "The potential against the vector error E. State evolution descends it from the right into the first minimum.",
		X:       evidence.Axis{Label: "E"}, Y: evidence.Axis{Label: "i_RS(E)"},
	}
	var heights []float64
	for _, s := range solutions {
		line := v.potentialLine(c, s)
		figure.Series, heights = append(figure.Series, line), append(heights, slices.Max(line.Y)-s.Best.Potential)
	}
	drawn := func(_ int, potential float64) float64 { return potential }
	switch {
	case len(solutions) <= 1:
	case slices.Max(heights) <= mostRatio*slices.Min(heights):
		figure.Y.Label = "i_RS(E) − min i_RS"
		drawn = func(k int, potential float64) float64 { return potential - solutions[k].Best.Potential }
	default:
		figure.Y.Label = "(i_RS(E) − min) / (max − min)"
		drawn = func(k int, potential float64) float64 { return (potential - solutions[k].Best.Potential) / heights[k] }
	}
	minima := evidence.Series{Name: "minima", Style: evidence.Points}
	for k, s := range solutions {
		for i, potential := range figure.Series[k].Y {
			figure.Series[k].Y[i] = drawn(k, potential)
		}
		for _, point := range s.Stationary {
			if point.Kind == replica.Minimum {
				minima.Add(point.MMSE, drawn(k, point.Potential))
			}
		}
	}
	figure.Series = append(figure.Series, minima)
	return figure
}

// potentialLine passes through every stationary point.
func (v View) potentialLine(c *replica.Curve, s replica.Solution) evidence.Series {
	const intervals = 100
	errors := crowded(0, c.Prior.V, intervals)
	for _, point := range s.Stationary {
		errors = append(errors, point.MMSE)
	}
	name := fmt.Sprintf("%s = %.6g (%s)", v.Noise.label(), v.Noise.at(s.Delta, c.Thresholds.Spectral), s.Phase)
	line := evidence.Series{Name: name, Style: evidence.Line}
	for _, e := range slices.Compact(slices.Sorted(slices.Values(errors))) {
		line.Add(e, c.Potential(e, s.Delta))
	}
	return line
}
