package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// isCurve tells whether a comparison is a function of its axis, with enough points to show a shape.
func isCurve(c *evidence.Comparison) bool { return len(c.X) >= 3 && isFunction(c) }

func isFunction(c *evidence.Comparison) bool { return c.Axis != "" && len(distinct(c.X)) == len(c.X) }

// comparisonFigure draws a comparison point by point. Where its misses would be too small to see, it draws those.
func comparisonFigure(comparison *evidence.Comparison, in *evidence.Case) evidence.Figure {
	c := *comparison
	figure := evidence.Figure{
		Name: "comparison", Title: fmt.Sprintf("%s: %.90s", c.Name, in.Setting), Caption: "The comparison that gives the result, point by point.",
		X: evidence.Axis{Label: c.Axis, Log: spansDecades(c.X)}, Y: evidence.Axis{Label: "value", Log: spansDecades(slices.Concat(c.Measured, c.Predicted))},
	}
	if !isFunction(&c) {
		figure.X, c.X = evidence.Axis{Label: "number of the point"}, nil
		for i := range c.Measured {
			c.X = append(c.X, float64(i+1))
		}
	}
	if worst, _ := evidence.Worst(c); worst.Deviation() > 1 {
		figure.Caption = "The comparison that contradicts the claim. Each point that misses by more than its tolerance is ringed."
		if !figure.Y.Log && isTooSmallToSee(worst) {
			figure.Y, c = evidence.Axis{Label: "measured − predicted"}, residuals(c)
		}
	}
	name := map[evidence.Relation]string{evidence.Equal: "predicted", evidence.AtMost: "upper bound", evidence.AtLeast: "lower bound"}[c.Relation]
	predicted := evidence.Series{Name: name, Style: evidence.Line}
	measured := evidence.Series{Name: "measured", Style: evidence.Points, X: c.X, Y: c.Measured, Error: c.StandardError}
	var matches []match
	for _, i := range indicesBy(len(c.X), func(i int) float64 { return c.X[i] }) {
		predicted.Add(c.X[i], c.Predicted[i])
		matches = append(matches, match{c.X[i], evidence.Point{Comparison: &c, Index: i}})
	}
	if len(c.X) < leastForACurve {
		predicted.Style = evidence.Points
		predicted.Group, measured.Group = "predicted", "measured"
		figure.Series = []evidence.Series{measured, predicted}
	} else {
		figure.Series = []evidence.Series{predicted, measured}
	}
	addTolerance(&figure, "", matches)
	return figure
}

func spansDecades(values []float64) bool {
	return slices.Min(values) > 0 && slices.Max(values) > 100*slices.Min(values)
}

func isTooSmallToSee(p evidence.Point) bool {
	const visible = 0.03 // of the axis
	return math.Abs(p.Measured[p.Index]-p.Predicted[p.Index]) < visible*(slices.Max(p.Predicted)-slices.Min(p.Predicted))
}

// residuals returns the same comparison about a prediction of zero.
func residuals(c evidence.Comparison) evidence.Comparison {
	misses := make([]float64, len(c.X))
	for i := range misses {
		misses[i] = c.Measured[i] - c.Predicted[i]
	}
	c.Measured, c.Predicted = misses, make([]float64, len(misses))
	return c
}

// annotated adds to a claim's own figure what only the verdict knows: the tolerances, and what failed. The
// caption of a violated case goes, since it was written for a claim that holds.
func annotated(figure evidence.Figure, in *evidence.Case) evidence.Figure {
	figure.Series, figure.Regions, figure.Marks = slices.Clone(figure.Series), slices.Clone(figure.Regions), slices.Clone(figure.Marks)
	if !strings.Contains(figure.Title, in.Model) {
		figure.Title += ", " + in.Model
	}
	points := comparedIn(in)
	for _, series := range figure.Series {
		if series.Style == evidence.Points {
			addTolerance(&figure, series.Group, points.matches(series))
		}
	}
	if worst, found := evidence.Worst(in.Comparisons...); found && worst.Deviation() > 1 {
		figure.Caption = "A case that contradicts the claim."
		if worst.Axis != "" && worst.Axis == figure.X.Label {
			figure.Marks = slices.Insert(figure.Marks, 0, evidence.Mark{Name: "worst miss", X: evidence.Number(worst.X[worst.Index])})
		}
	}
	return figure
}

// match is a point of a comparison, and the x at which a figure draws it.
type match struct {
	x float64
	evidence.Point
}

// compared holds a case's points by their measured value, without the last bits, which depend on the order of a sum.
type compared map[uint64][]evidence.Point

func leadingBits(value float64) uint64 { return math.Float64bits(value) >> 16 }

func comparedIn(c *evidence.Case) compared {
	points := compared{}
	for k := range c.Comparisons {
		for i, measured := range c.Comparisons[k].Measured {
			key := leadingBits(measured)
			points[key] = append(points[key], evidence.Point{Comparison: &c.Comparisons[k], Index: i})
		}
	}
	return points
}

// matches returns the points of a series that were compared, if that is over half of them. A sampled value is known
// by its digits alone, so the figure may draw it against another x.
func (points compared) matches(series evidence.Series) []match {
	var matches []match
	for i, x := range series.X {
		candidates := points[leadingBits(series.Y[i])]
		at := slices.IndexFunc(candidates, func(p evidence.Point) bool {
			return p.X[p.Index] == x || len(p.StandardError) > 0 && p.StandardError[p.Index] > 0
		})
		if at >= 0 {
			matches = append(matches, match{x, candidates[at]})
		}
	}
	if 2*len(matches) <= len(series.X) {
		return nil
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.x, b.x) })
	return matches
}

// leastForACurve is the number of points from which they are joined. Fewer say too little of what lies between them.
const leastForACurve = 8

// addTolerance draws the values that would have agreed with the prediction, and rings the points outside them.
func addTolerance(figure *evidence.Figure, group string, matches []match) {
	band := evidence.Region{Name: "tolerance", Band: true, Group: group}
	failing := evidence.Series{Name: "contradicts the claim", Style: evidence.Failing}
	for i, m := range matches {
		predicted, tolerance := m.Predicted[m.Index], m.Tolerance[m.Index]
		low, high := predicted-tolerance, predicted+tolerance
		switch m.Relation {
		case evidence.AtMost:
			low = predicted
		case evidence.AtLeast:
			high = predicted
		}
		if i > 0 && len(matches) < leastForACurve {
			band.Add(math.NaN(), math.NaN(), math.NaN())
		}
		band.Add(m.x, low, high)
		if m.Deviation() > 1 {
			failing.Add(m.x, m.Measured[m.Index])
		}
	}
	if len(band.X) > 0 {
		figure.Regions = append(figure.Regions, band)
	}
	if len(failing.X) > 0 {
		figure.Series = append(figure.Series, failing)
	}
}
