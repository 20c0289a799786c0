package figures

import (
	"fmt"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// CoupledThreshold draws the threshold of one ring among those of the uncoupled model.
func (v View) CoupledThreshold(c *replica.Curve, window, length int, threshold float64) evidence.Figure {
	level := func(delta float64) float64 { return v.Noise.threshold(delta, c.Thresholds.Spectral) }
	point := evidence.Series{Name: v.Noise.name("AMP,w,L"), Style: evidence.Points}
	point.Add(float64(length), level(threshold))
	figure := evidence.Figure{
		Name: "coupled-threshold", Title: fmt.Sprintf("Coupled threshold of %s, w = %d", Subject(c), window),
		X: evidence.Axis{Label: "L"}, Y: evidence.Axis{Label: v.Noise.label()}, Series: []evidence.Series{point},
	}
	for k, delta := range []float64{c.Thresholds.AMP, c.Thresholds.RS, c.Thresholds.Spinodal} {
		line := evidence.Series{Name: v.Noise.name(thresholdNames[k]), Style: evidence.Dashed}
		line.Add(0, level(delta))
		line.Add(float64(2*length), level(delta))
		figure.Series = append(figure.Series, line)
	}
	return figure
}

// Profile is the error of each block of a ring after some steps of coupled state evolution.
type Profile struct {
	Step   int
	Errors []float64
}

// Wave draws the profiles of a ring at one Δ.
func (v View) Wave(c *replica.Curve, window int, delta float64, profiles ...Profile) evidence.Figure {
	figure := evidence.Figure{
		Name: "wave", Title: fmt.Sprintf("The wave of %s, w = %d, %s = %.6g", Subject(c), window, v.Noise.label(), v.Noise.at(delta, c.Thresholds.Spectral)),
		X: evidence.Axis{Label: "block μ"}, Y: evidence.Axis{Label: "vector error E_μ"},
	}
	for _, profile := range profiles {
		series := evidence.Series{Name: fmt.Sprintf("step %d", profile.Step), Style: evidence.Line}
		for block, e := range profile.Errors {
			series.Add(float64(block), e)
		}
		figure.Series = append(figure.Series, series)
	}
	return figure
}
