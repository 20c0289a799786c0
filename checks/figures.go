package checks

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// PotentialFigure draws the potential at a solution's Δ, with its minima marked.
func PotentialFigure(c *replica.Curve, s replica.Solution) evidence.Figure {
	line, minima := evidence.Series{Name: "potential", Style: evidence.Line}, evidence.Series{Name: "minima", Style: evidence.Points}
	for _, e := range floats.Span(make([]float64, 101), 0, c.Prior.V) {
		line.Add(e, c.Potential(e, s.Delta))
	}
	for _, point := range s.Stationary {
		if point.Kind == replica.Minimum {
			minima.Add(point.MMSE, point.Potential)
		}
	}
	return evidence.Figure{
		Name: "potential", Title: fmt.Sprintf("The potential of %.60s at Δ = %.6g", c.Prior, s.Delta),
		Caption: "AMP descends from the right into the first minimum. The lowest minimum gives the MMSE.",
		X:       evidence.Axis{Label: "E"}, Y: evidence.Axis{Label: "i_RS(E; Δ)"}, Series: []evidence.Series{line, minima},
	}
}

// PhaseFigure draws a phase diagram, on logarithmic axes if log is set.
func PhaseFigure(family string, d replica.Diagram, log bool) evidence.Figure {
	series := []evidence.Series{
		{Name: "Δ_AMP", Style: evidence.Line}, {Name: "Δ_RS", Style: evidence.Line},
		{Name: "Δ_spinodal", Style: evidence.Dashed}, {Name: "Δ_spectral", Style: evidence.Dashed},
	}
	for i, t := range d.Thresholds {
		for k, delta := range []float64{t.AMP, t.RS, t.Spinodal, t.Spectral} {
			series[k].Add(d.Rho[i], delta)
		}
	}
	if low, high := slices.Min(d.Rho), slices.Max(d.Rho); low/2 <= d.Tricritical && d.Tricritical <= 2*high {
		series = append(series, evidence.Series{
			Name: "tricritical point", Style: evidence.Points, X: []float64{d.Tricritical}, Y: []float64{d.TricriticalDelta},
		})
	}
	return evidence.Figure{
		Name: "phase-diagram", Title: fmt.Sprintf("Phase diagram of %.60s", family),
		Caption: "The hard phase lies between Δ_AMP and Δ_RS. It closes at the tricritical point.",
		X:       evidence.Axis{Label: "ρ", Log: log}, Y: evidence.Axis{Label: "Δ", Log: log}, Series: series,
	}
}
