package report

import (
	"cmp"
	"math"
	"regexp"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report/internal/notation"
)

// reading is one point of a comparison, ready to be set.
type reading struct {
	Name, Axis, Bound                                           string
	Case, Digits                                                int
	X, Measured, StandardError, Predicted, Tolerance, Deviation float64
}

// quantity is all comparisons whose names differ in their numbers alone, shown by the point of largest deviation.
type quantity struct {
	Point  reading
	Origin string
	Points int
	// Varied tells that the names differ, and Repeated that the row above has the same origin.
	Varied, Repeated bool
}

// decoyRow shows a decoy by the point that gives its margin, if it was tried at all.
type decoyRow struct {
	evidence.Decoy
	Point            reading
	Tried, Rejecting int
}

// read shows as many digits as the tolerance makes meaningful, up to ten, and always enough to show a contradiction.
func read(p evidence.Point, caseNumber int) reading {
	r := reading{
		Name: p.Name, Axis: p.Axis, Bound: map[evidence.Relation]string{evidence.AtMost: "≤\u00a0", evidence.AtLeast: "≥\u00a0"}[p.Relation],
		Case: caseNumber, Digits: 10, Deviation: p.Deviation(),
		X: p.X[p.Index], Measured: p.Measured[p.Index], Predicted: p.Predicted[p.Index], Tolerance: p.Tolerance[p.Index],
	}
	size := max(math.Abs(r.Measured), math.Abs(r.Predicted))
	if ratio := size / max(r.Tolerance/10, math.Abs(r.Measured-r.Predicted)/100); ratio < 1e9 {
		r.Digits = 2 + int(math.Log10(max(ratio, 10)))
	}
	for r.Deviation > 1 && r.Digits < 17 && notation.Number(r.Measured, r.Digits) == notation.Number(r.Predicted, r.Digits) {
		r.Digits++
	}
	if len(p.StandardError) > 0 {
		r.StandardError = p.StandardError[p.Index]
	}
	return r
}

// Miss is the distance between the measurement and the prediction.
func (r reading) Miss() float64 { return math.Abs(r.Measured - r.Predicted) }

// RelativeMiss gives the miss as a share of the prediction, where that means something.
func (r reading) RelativeMiss() string {
	share := r.Miss() / math.Abs(r.Predicted)
	if !(0 < share && share < 10) {
		return ""
	}
	if share < 1e-4 {
		return notation.Number(share, 2)
	}
	return notation.Number(100*share, 2) + "%"
}

// danger orders points by deviation. Below any miss come the points on the right side of a bound, the nearest first.
func (r reading) danger() float64 {
	switch {
	case math.IsNaN(r.Deviation):
		return 1
	case r.Deviation > 0 || r.Measured == r.Predicted && r.Bound == "":
		return r.Deviation
	}
	return -math.Abs(r.Measured-r.Predicted) / (math.Abs(r.Measured) + math.Abs(r.Predicted))
}

func quantities(claim *evidence.Claim) []quantity {
	var all []quantity
	at, numeral := map[[2]string]int{}, regexp.MustCompile(` \d[\d.]*(e[+-]\d+)?`)
	for number, c := range claim.Cases {
		for k := range c.Comparisons {
			comparison := &c.Comparisons[k]
			kind := [2]string{numeral.ReplaceAllString(comparison.Name, " #"), string(comparison.Relation)}
			for i := range comparison.X {
				point := read(evidence.Point{Comparison: comparison, Index: i}, number+1)
				if _, known := at[kind]; !known {
					at[kind], all = len(all), append(all, quantity{Point: point, Origin: comparison.Origin})
				}
				q := &all[at[kind]]
				q.Varied = q.Varied || q.Point.Name != point.Name
				q.Points++
				if cmp.Less(q.Point.danger(), point.danger()) {
					q.Point, q.Origin = point, comparison.Origin
				}
			}
		}
	}
	return all
}

func decoyRows(claim *evidence.Claim) []decoyRow {
	rows := make([]decoyRow, len(claim.Decoys))
	for i, decoy := range claim.Decoys {
		row := &rows[i]
		row.Decoy = decoy
		for number, c := range claim.Cases {
			for _, trial := range c.Decoys {
				worst, found := evidence.Worst(trial.Comparison)
				if trial.Name != decoy.Name || !found {
					continue
				}
				row.Tried++
				if row.Tried == 1 || worst.Deviation() > row.Point.Deviation {
					row.Point = read(worst, number+1)
				}
				if worst.Deviation() > 1 {
					row.Rejecting++
				}
			}
		}
	}
	return rows
}
