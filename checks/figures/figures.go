// Package figures draws predictions: the potential, the errors against the noise, and phase diagrams.
package figures

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// View says how a prediction is drawn. The zero View has Δ on a linear axis, and the vector error.
type View struct {
	Log bool
}

// Potential draws the potential at the Δ of each solution, with its minima marked.
func (v View) Potential(c *replica.Curve, solutions ...replica.Solution) evidence.Figure {
	figure := evidence.Figure{
		Name: "potential", Title: fmt.Sprintf("The potential of %.60s", c.Prior),
		Caption: "AMP descends from the right into the first minimum. The lowest minimum gives the MMSE.",
		X:       evidence.Axis{Label: "E"}, Y: evidence.Axis{Label: "i_RS(E; Δ)"},
	}
	minima := evidence.Series{Name: "minima", Style: evidence.Points}
	for _, s := range solutions {
		line := evidence.Series{Name: fmt.Sprintf("Δ = %.6g", s.Delta), Style: evidence.Line}
		for _, e := range floats.Span(make([]float64, 101), 0, c.Prior.V) {
			line.Add(e, c.Potential(e, s.Delta))
		}
		for _, point := range s.Stationary {
			if point.Kind == replica.Minimum {
				minima.Add(point.MMSE, point.Potential)
			}
		}
		figure.Series = append(figure.Series, line)
	}
	figure.Series = append(figure.Series, minima)
	return figure
}

// Errors draws the MMSE and AMP's error for Δ from low to high.
func (v View) Errors(ctx context.Context, c *replica.Curve, low, high float64) (evidence.Figure, error) {
	solutions, err := c.Sweep(ctx, floats.Span(make([]float64, 120), low, high))
	best, amp := evidence.Series{Name: "MMSE", Style: evidence.Line}, evidence.Series{Name: "AMP, by state evolution", Style: evidence.Line, Group: "AMP"}
	for _, s := range solutions {
		best.Add(s.Delta, s.Best.MMSE)
		amp.Add(s.Delta, s.AMP.MMSE)
	}
	return evidence.Figure{
		Name: "errors", Title: fmt.Sprintf("Errors for %.60s", c.Prior),
		X: evidence.Axis{Label: "Δ", Log: v.Log}, Y: evidence.Axis{Label: "vector error"}, Series: []evidence.Series{best, amp},
	}, err
}

// PhaseDiagram draws the thresholds of a family against its parameter.
func (v View) PhaseDiagram(family string, d replica.Diagram) evidence.Figure {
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
		X:       evidence.Axis{Label: "ρ", Log: v.Log}, Y: evidence.Axis{Label: "Δ", Log: v.Log}, Series: series,
	}
}
