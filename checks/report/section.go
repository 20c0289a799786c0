package report

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report/internal/notation"
)

// section is what the page says of one claim. Its cases count from 1.
type section struct {
	*evidence.Claim
	Number           int
	Points, Rejected int
	Plates           []plate
	FiguresOmitted   int
	CaseRows         excerpt[caseRow]
	Quantities       excerpt[quantity]
	DecoyRows        []decoyRow
	Notes            excerpt[note]
	Commands         excerpt[string]
	Merged           bool
}

type caseRow struct {
	*evidence.Case
	Number, Run, Points, Rejected int
	Outcome                       evidence.Verdict
	Why                           string
	Deviation                     float64
}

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

type note struct {
	Text  string
	Cases []int
}

// plate is the figures that share a caption.
type plate struct {
	Number  int
	Caption string
	Panels  []evidence.Figure
	Cases   []int
	HasBars bool
}

func (r *Report) newSection(claim *evidence.Claim, most detail) section {
	from := r.origins[claim.ID]
	s := section{Claim: claim, Commands: excerptOf(distinct(from.commands), most.rows), Merged: len(r.Runs) > 1}
	rows := make([]caseRow, len(claim.Cases))
	for i := range claim.Cases {
		rows[i] = newCaseRow(&claim.Cases[i])
		rows[i].Number, rows[i].Run = i+1, from.caseRuns[i]
		s.Points += rows[i].Points
	}
	s.DecoyRows = decoyRows(claim)
	cited := map[int]bool{}
	for _, row := range s.DecoyRows {
		if cited[row.Point.Case] = true; row.Rejected {
			s.Rejected++
		}
	}
	s.Quantities = mostTelling(quantities(claim), 2*most.rows, func(q quantity) float64 { return q.Point.danger() })
	for i, q := range s.Quantities.Shown {
		cited[q.Point.Case] = true
		s.Quantities.Shown[i].Repeated = i > 0 && q.Origin == s.Quantities.Shown[i-1].Origin
	}
	s.CaseRows = mostTelling(rows, most.rows, func(row caseRow) float64 {
		switch {
		case row.Outcome == evidence.Violated:
			return 2 + row.Deviation
		case row.Outcome == evidence.Inconclusive:
			return 2
		case cited[row.Number]:
			return 1
		}
		return 0
	})
	s.Notes = excerptOf(notes(s.CaseRows.Shown), most.rows)
	return s
}

// mostTelling keeps the rows of greatest weight, in their order.
func mostTelling[T any](rows []T, most int, weight func(T) float64) excerpt[T] {
	order := indicesBy(len(rows), func(i int) float64 { return -weight(rows[i]) })
	kept := excerpt[T]{Omitted: max(len(rows)-most, 0)}
	for _, i := range slices.Sorted(slices.Values(order[:len(rows)-kept.Omitted])) {
		kept.Shown = append(kept.Shown, rows[i])
	}
	return kept
}

// indicesBy returns 0…n−1 by rising key.
func indicesBy(n int, key func(int) float64) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(key(i), key(j)) })
	return order
}

func newCaseRow(c *evidence.Case) caseRow {
	row := caseRow{Case: c}
	row.Outcome, row.Why = c.Outcome()
	if worst, found := evidence.Worst(c.Comparisons...); found {
		row.Deviation = worst.Deviation()
	}
	for _, comparison := range c.Comparisons {
		row.Points += len(comparison.X)
	}
	for _, trial := range c.Decoys {
		if trial.Margin() > 1 {
			row.Rejected++
		}
	}
	return row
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
				if q.Points++; cmp.Less(q.Point.danger(), point.danger()) {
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
				if row.Tried++; row.Tried == 1 || worst.Deviation() > row.Point.Deviation {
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

// notes gives each note once, with the cases that made it.
func notes(rows []caseRow) []note {
	var all []note
	for _, row := range rows {
		for _, text := range row.Notes {
			if citation().MatchString(text) {
				text = "The thresholds are certified; see “Certified thresholds”."
			}
			at := slices.IndexFunc(all, func(n note) bool { return n.Text == text })
			if at < 0 {
				at, all = len(all), append(all, note{Text: text})
			}
			all[at].Cases = slices.Compact(append(all[at].Cases, row.Number))
		}
	}
	return all
}

// placeFigures shows each kind of figure for at most two cases, and the first case of every kind before the second of any.
func (s *section) placeFigures(figures []Figure, most int, drawn *int) {
	const mostOfAKind = 2
	cases, rank := map[string][]int{}, map[string]int{}
	candidates := slices.DeleteFunc(slices.Clone(figures), func(f Figure) bool {
		if seen := cases[f.Name]; len(seen) == 0 || seen[len(seen)-1] != f.caseNumber {
			cases[f.Name] = append(seen, f.caseNumber)
		}
		rank[f.Stem] = len(cases[f.Name]) - 1
		return rank[f.Stem] >= mostOfAKind
	})
	shown := mostTelling(candidates, most, func(f Figure) float64 { return -float64(rank[f.Stem]) }).Shown
	s.FiguresOmitted = len(figures) - len(shown)
	for _, figure := range shown {
		at := slices.IndexFunc(s.Plates, func(p plate) bool { return p.Caption == figure.Caption && p.Panels[0].Name == figure.Name })
		if at < 0 {
			*drawn++
			at, s.Plates = len(s.Plates), append(s.Plates, plate{Number: *drawn, Caption: figure.Caption})
		}
		p := &s.Plates[at]
		p.Panels, p.Cases = append(p.Panels, figure.Figure), slices.Compact(append(p.Cases, figure.caseNumber))
		p.HasBars = p.HasBars || slices.ContainsFunc(figure.Series, func(s evidence.Series) bool { return len(s.Error) > 0 })
	}
}
