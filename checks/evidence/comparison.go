package evidence

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Relation is what a claim asserts of a measured value and its prediction.
type Relation string

// The relations.
const (
	Equal   Relation = "equal"
	AtMost  Relation = "at-most"
	AtLeast Relation = "at-least"
)

// Comparison sets measured values against predicted ones, point by point. Its lists have one length.
type Comparison struct {
	Name     string   `json:"name"`
	Relation Relation `json:"relation"`
	Axis     string   `json:"axis,omitempty"` // what X is; empty where the points have no order
	Origin   string   `json:"origin"`         // where the tolerance comes from
	// Key marks the comparison that best sums up the claim, to be shown where there is room for one.
	Key bool `json:"key,omitempty"`

	X         Numbers `json:"x"`
	Measured  Numbers `json:"measured"`
	Predicted Numbers `json:"predicted"`
	Tolerance Numbers `json:"tolerance"`

	// For sampled values, Tolerance = Allowance + (a Student quantile) · StandardError.
	StandardError    Numbers `json:"standard_error,omitempty"`
	DegreesOfFreedom Numbers `json:"degrees_of_freedom,omitempty"`
	Allowance        Numbers `json:"allowance,omitempty"`

	// Resolution, if set, is the widest tolerance at which agreement still counts as evidence.
	Resolution Number `json:"resolution,omitempty"`
}

// Add appends a point whose tolerance is an error bound.
func (c *Comparison) Add(x, measured, predicted, tolerance float64) {
	c.X, c.Measured = append(c.X, x), append(c.Measured, measured)
	c.Predicted, c.Tolerance = append(c.Predicted, predicted), append(c.Tolerance, tolerance)
}

// Estimate is a sampled value. Its DegreesOfFreedom are +∞ if the standard error is known exactly.
type Estimate struct{ Value, StandardError, DegreesOfFreedom float64 }

// MeanOf returns the mean of independent runs. Their squares may leave float64, as those of matrix errors do.
func MeanOf(runs []float64) Estimate {
	_, exponent := math.Frexp(max(floats.Norm(runs, math.Inf(1)), 0x1p-1000))
	unit := math.Ldexp(0.5, exponent) // a power of two, so that scaling rounds nothing
	mean, deviation := stat.MeanStdDev(floats.ScaleTo(make([]float64, len(runs)), 1/unit, runs), nil)
	return Estimate{unit * mean, unit * stat.StdErr(deviation, float64(len(runs))), float64(len(runs) - 1)}
}

// AddEstimate appends a sampled point, to a comparison that has only such points. The allowance bounds
// its bias. The runner adds the statistical part of the tolerance once it has counted the case's points.
func (c *Comparison) AddEstimate(x float64, measured Estimate, predicted, allowance float64) {
	c.Add(x, measured.Value, predicted, allowance)
	c.StandardError, c.Allowance = append(c.StandardError, measured.StandardError), append(c.Allowance, allowance)
	c.DegreesOfFreedom = append(c.DegreesOfFreedom, measured.DegreesOfFreedom)
}

// Point is one point of a comparison.
type Point struct {
	*Comparison
	Index int
}

// Deviation returns how far the point is on the wrong side of its prediction, in tolerances. Above 1
// it contradicts the prediction. It is NaN if the numbers decide nothing.
func (p Point) Deviation() float64 {
	measured, predicted, tolerance := p.Measured[p.Index], p.Predicted[p.Index], p.Tolerance[p.Index]
	miss := measured - predicted
	switch {
	case math.IsNaN(measured) || math.IsNaN(predicted) || !(tolerance >= 0) || math.IsInf(tolerance, 1):
		return math.NaN()
	case measured == predicted, p.Relation == AtMost && miss < 0, p.Relation == AtLeast && miss > 0:
		return 0
	}
	return math.Abs(miss) / tolerance
}

// String gives the point in words, with as many digits as the tolerance makes meaningful.
func (p Point) String() string {
	measured, predicted, tolerance := p.Measured[p.Index], p.Predicted[p.Index], p.Tolerance[p.Index]
	digits := 12
	if ratio := max(math.Abs(measured), math.Abs(predicted)) / tolerance; ratio < 1e13 {
		digits = 3 + int(math.Log10(max(ratio, 1)))
	}
	place := ""
	if p.Axis != "" {
		place = fmt.Sprintf(" at %s = %.6g", p.Axis, p.X[p.Index])
	}
	bound := map[Relation]string{AtMost: "≤ ", AtLeast: "≥ "}[p.Relation]
	return fmt.Sprintf("%s%s: measured %.*g, predicted %s%.*g, tolerance %.2g", p.Name, place, digits, measured, bound, digits, predicted, tolerance)
}

// Worst returns the point of largest deviation, and false if no point has one.
func Worst(comparisons ...Comparison) (worst Point, found bool) {
	largest := -1.0
	for k := range comparisons {
		for i := range comparisons[k].Measured {
			if point := (Point{&comparisons[k], i}); point.Deviation() > largest {
				worst, largest = point, point.Deviation()
			}
		}
	}
	return worst, largest >= 0
}
