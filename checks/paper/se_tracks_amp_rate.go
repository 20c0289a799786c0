package paper

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
)

// rateStep is where the rate is measured: the first step with an Onsager term, before deviations are amplified.
const rateStep = 2

// sampleSmaller returns the main runs and, where n leaves room, short runs at two smaller sizes: by falling n.
func (k tracking) sampleSmaller(ctx context.Context, main trackedRuns) ([]trackedRuns, error) {
	const widestRatio, narrowestRatio, fewestRuns = 64, 4, 8
	ladder := []trackedRuns{main}
	ratio := min(widestRatio, float64(k.N)/(2*sampling.LeastEffectiveN*k.rarity))
	if ratio < narrowestRatio || k.Runs < fewestRuns {
		k.Notef("The rate in n was not measured: that needs n ≥ %.0f and %d runs.", sampling.RoundUp(narrowestRatio*2*sampling.LeastEffectiveN*k.rarity), fewestRuns)
		return ladder, nil
	}
	for i, shrink := range []float64{math.Sqrt(ratio), ratio} {
		runs := int(float64(k.Runs) * max(0.5, shrink/16))
		smaller, err := k.sample(ctx, fmt.Sprint("smaller ", i), int(float64(k.N)/shrink), runs, rateStep, nil)
		if err != nil {
			return nil, err
		}
		ladder = append(ladder, smaller)
	}
	return ladder, nil
}

// deviation returns the root mean square, over runs, of the vector error's distance from a prediction at rateStep.
func (r trackedRuns) deviation(predicted float64) float64 {
	misses := sampling.AlignedErrorsAt(r.traces, rateStep)
	floats.AddConst(-predicted, misses)
	return floats.Norm(misses, 2) / math.Sqrt(float64(len(misses)))
}

// compareRate takes the slope of ln deviation against ln n, between the two ends of the ladder.
//
// Over R runs a squared deviation is a χ²_R. Its logarithm has variance 2/R, and a lower tail that is longer than the
// normal one by less than 20/R at any rate of false alarms used here. Second-order terms change it by the square of
// the fluctuations' relative size, and the error in scale adds its own square.
func (k tracking) compareRate(ladder []trackedRuns, version trackingVersion) evidence.Comparison {
	comparison := evidence.Comparison{
		Name: "exponent of n in the deviation from state evolution", Relation: evidence.Equal,
		Origin: "the χ² law of two mean squares, plus their relative corrections of order 1/n",
	}
	large, small, predicted := ladder[0], ladder[len(ladder)-1], k.predicted(version)[rateStep].MMSE
	fluctuation := small.Fluctuation(small.deviation(predicted), predicted)
	if len(ladder) == 1 {
		return comparison
	}
	if fluctuation == 1 || predicted < large.Grain(1) {
		k.Notef("The rate in n was not compared: at step %d the error comes from a handful of entries, so it is not Gaussian and has no such rate.", rateStep)
		return comparison
	}
	lever := 2 * math.Log(float64(large.N)/float64(small.N))
	inverseRuns := 1/float64(len(large.traces)) + 1/float64(len(small.traces))
	firstOrder := large.deviation(predicted) * math.Exp(lever/4) // what the law n^−½ leaves for the small runs
	scaleShare := small.ScaleError() / firstOrder
	comparison.AddEstimate(0, evidence.Estimate{
		Value:         2 * math.Log(large.deviation(predicted)/small.deviation(predicted)) / lever,
		StandardError: math.Sqrt(2*inverseRuns) / lever, DegreesOfFreedom: math.Inf(1),
	}, version.rate, (20*inverseRuns+sampling.SecondOrder*fluctuation*fluctuation+math.Log1p(scaleShare*scaleShare))/lever)
	return comparison
}

func (k tracking) figures(ladder []trackedRuns) []evidence.Figure {
	subject := fmt.Sprintf("%.60s at Δ = %.6g", k.P0, k.Delta)
	path := k.predicted(trackingVersion{deltaFactor: 1})
	evolution := evidence.Series{Name: "state evolution", Style: evidence.Line, Group: "AMP"}
	for step, point := range path {
		evolution.Add(float64(step), point.MMSE)
	}
	measured := ladder[0].errorSeries(fmt.Sprintf("AMP, n = %d", k.N), evidence.Points)
	measured.Group = evolution.Group
	figures := []evidence.Figure{{
		Name: "amp-by-step", Title: "AMP against state evolution: " + subject,
		Caption: fmt.Sprintf("Points are means of %d runs.", k.Runs),
		X:       evidence.Axis{Label: "step"}, Y: evidence.Axis{Label: "vector error"}, Series: []evidence.Series{evolution, measured},
	}}
	if len(ladder) == 1 {
		return figures
	}
	law := evidence.Series{Name: "slope −½", Style: evidence.Line, Group: "rate"}
	deviations := evidence.Series{Name: "measured", Style: evidence.Points, Group: "rate"}
	anchor := ladder[len(ladder)-1]
	for _, runs := range ladder {
		deviation := runs.deviation(path[rateStep].MMSE)
		sampling.AddMeasured(&deviations, float64(runs.N), evidence.Estimate{Value: deviation, StandardError: deviation / math.Sqrt(2*float64(len(runs.traces)))})
		law.Add(float64(runs.N), anchor.deviation(path[rateStep].MMSE)*math.Sqrt(float64(anchor.N)/float64(runs.N)))
	}
	return append(figures, evidence.Figure{
		Name: "deviation-by-n", Title: "Deviation from state evolution: " + subject,
		Caption: fmt.Sprintf("The root mean square over runs, at step %d. The line passes through the point of smallest n.", rateStep),
		X:       evidence.Axis{Label: "n", Log: true}, Y: evidence.Axis{Label: "deviation of the vector error", Log: true},
		Series: []evidence.Series{law, deviations},
	})
}

// errorSeries is the mean vector error at each step.
func (r trackedRuns) errorSeries(name string, style evidence.Style) evidence.Series {
	series := evidence.Series{Name: name, Style: style}
	for step := range r.traces[0] {
		sampling.AddMeasured(&series, float64(step), evidence.MeanOf(sampling.ErrorsAt(r.traces, step)))
	}
	return series
}
