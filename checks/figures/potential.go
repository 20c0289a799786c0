package figures

import (
	"fmt"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Potential draws the potential at the Δ of each solution, with its minima marked. Several curves are each drawn
// above their own least value, since they lie further apart than their barriers are high.
func (v View) Potential(c *replica.Curve, solutions ...replica.Solution) evidence.Figure {
	const intervals = 100
	figure := evidence.Figure{
		Name: "potential", Title: "The potential of " + Subject(c),
		Caption: "The potential against the vector error E. State evolution descends it from the right into the first minimum.",
		X:       evidence.Axis{Label: "E"}, Y: evidence.Axis{Label: "i_RS(E)"},
	}
	several := len(solutions) > 1
	if several {
		figure.Y.Label += " − min i_RS"
	}
	minima := evidence.Series{Name: "minima", Style: evidence.Points}
	for _, s := range solutions {
		floor, errors := 0.0, crowded(0, c.Prior.V, intervals)
		if several {
			floor = s.Best.Potential
		}
		for _, point := range s.Stationary {
			if errors = append(errors, point.MMSE); point.Kind == replica.Minimum {
				minima.Add(point.MMSE, point.Potential-floor)
			}
		}
		name := fmt.Sprintf("%s = %.6g (%s)", v.Noise.label(), v.Noise.at(s.Delta, c.Thresholds.Spectral), s.Phase)
		line := evidence.Series{Name: name, Style: evidence.Line}
		for _, e := range slices.Compact(slices.Sorted(slices.Values(errors))) {
			line.Add(e, c.Potential(e, s.Delta)-floor)
		}
		figure.Series = append(figure.Series, line)
	}
	figure.Series = append(figure.Series, minima)
	return figure
}
