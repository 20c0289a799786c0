package paper

import (
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
)

func (k tracking) stepFigure(runs trackedRuns) evidence.Figure {
	evolution := evidence.Series{Name: "state evolution", Style: evidence.Line, Group: "AMP"}
	for step, point := range k.amp.Path(k.Delta) {
		evolution.Add(float64(step), point.MMSE)
	}
	measured := errorSeries(runs.Large, fmt.Sprintf("AMP, n = %d", k.N), evidence.Points)
	measured.Group = evolution.Group
	return evidence.Figure{
		Name: "amp-by-step", Title: "AMP against state evolution: " + subjectOf(k.Trial),
		Caption: fmt.Sprintf("Points are means of %d runs.", k.Runs),
		X:       evidence.Axis{Label: "step"}, Y: evidence.Axis{Label: "vector error"}, Series: []evidence.Series{evolution, measured},
	}
}

// errorSeries is the mean vector error at each step.
func errorSeries(runs []trackedRun, name string, style evidence.Style) evidence.Series {
	series := evidence.Series{Name: name, Style: style}
	for step := range runs[0].Trace {
		sampling.AddMeasured(&series, float64(step), evidence.MeanOf(sampling.Column(runs, func(run trackedRun) float64 { return sampling.AlignedError(run.Trace[step]) })))
	}
	return series
}

func (k tracking) rateFigure(runs trackedRuns) evidence.Figure {
	law := evidence.Series{Name: "slope −½", Style: evidence.Line, Group: "rate"}
	measured := evidence.Series{Name: "measured", Style: evidence.Points, Group: "rate"}
	smallN, small := float64(runs.Sizes.Small.N), k.deviationOf(runs.Small)
	add := func(n float64, d deviation) {
		sampling.AddMeasured(&measured, n, evidence.Estimate{Value: d.size, StandardError: d.size * math.Sqrt(d.logVariance) / 2})
		law.Add(n, small.size*math.Sqrt(smallN/n))
	}
	add(smallN, small)
	add(float64(k.N), k.deviationOf(runs.Large))
	return evidence.Figure{
		Name: "deviation-by-n", Title: "Deviation from state evolution: " + subjectOf(k.Trial),
		Caption: fmt.Sprintf("The root mean square over runs, at step %d. The line passes through the point of smaller n.", rateStep),
		X:       evidence.Axis{Label: "n", Log: true}, Y: evidence.Axis{Label: "deviation of the vector error", Log: true},
		Series: []evidence.Series{law, measured},
	}
}
