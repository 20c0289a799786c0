package kernel

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestAllFormsOfAGridSumMatchTheMomentsNodeByNode(t *testing.T) {
	values, masses := []float64{-0.7, 0.1, 0.4, 1.3, 2}, []float64{0.2, 0.3, 0.1, 0.35, 0.05}
	odds := func(k, node int) float64 { return masses[k] * math.Exp(values[k]*(0.1*float64(node)-1)) }
	weights := floats.Span(make([]float64, 3*GridLanes), 0.5, 2)
	want := make([]float64, 4)
	for node, weight := range weights {
		law := make([]float64, len(values))
		for k := range law {
			law[k] = odds(k, node)
		}
		mean, variance, third := stat.Mean(values, law), stat.Moment(2, values, law), stat.Moment(3, values, law)
		floats.AddScaled(want[:4], weight*floats.Sum(law), []float64{mean * mean, variance, variance * variance, third*third - 2*variance*variance*variance})
		want = append(want, floats.Sum(law))
	}
	forms := map[string]func(Grid, []float64, []float64) MomentSums{Name(): Grid.Sum, "twin": Grid.sumInGo}
	if useAVX512 {
		forms["narrow"] = func(g Grid, weights, totals []float64) (sums MomentSums) {
			gridSumsAVX2(&sums, &weights[0], &totals[0], len(weights), &g.Values[0], &g.Odds[0], &g.Ratios[0], len(g.Values))
			return sums
		}
	}
	for name, sum := range forms {
		grid, totals := Grid{Values: values}, make([]float64, len(weights))
		for k := range values {
			grid.Ratios = append(grid.Ratios, odds(k, GridLanes)/odds(k, 0))
			for node := range GridLanes {
				grid.Odds = append(grid.Odds, odds(k, node))
			}
		}
		s := sum(grid, weights, totals)
		if got := append([]float64{s.MeanSquared, s.Variance, s.VarianceSquared, s.Curvature}, totals...); !floats.EqualApprox(got, want, 1e-14) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, want)
		}
	}
}
