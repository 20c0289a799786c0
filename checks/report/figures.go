package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// Figure is a figure of a report.
type Figure struct {
	evidence.Figure
	// Stem names its files. It is unique in the report, and holds only lower-case letters, digits and hyphens.
	Stem string

	claim      string
	caseNumber int
}

// Figures returns every figure, claim by claim. A violation is drawn too. So is the worst comparison of a claim that
// brings no figure.
func (r *Report) Figures() []Figure {
	var figures []Figure
	unsafe, taken := regexp.MustCompile(`[^a-z0-9]+`), map[string]int{}
	for i := range r.Claims {
		for _, figure := range figuresOf(&r.Claims[i]) {
			name := fmt.Sprintf("figure %.50s %.50s", figure.claim, figure.Name)
			stem := strings.TrimPrefix(strings.Trim(unsafe.ReplaceAllString(strings.ToLower(name), "-"), "-"), "figure-")
			figure.Stem = stem
			if taken[stem]++; taken[stem] > 1 {
				figure.Stem = fmt.Sprintf("%s--%d", stem, taken[stem])
			}
			figures = append(figures, figure)
		}
	}
	return figures
}

func figuresOf(claim *evidence.Claim) []Figure {
	var figures []Figure
	for i := range claim.Cases {
		for _, figure := range claim.Cases[i].Figures {
			figures = append(figures, Figure{Figure: figure, claim: claim.ID, caseNumber: i + 1})
		}
	}
	violated := claim.Verdict == evidence.Violated
	if len(figures) > 0 && !violated {
		return figures
	}
	var (
		chosen  []Figure
		nearest = -1.0
	)
	for i := range claim.Cases {
		for _, comparison := range claim.Cases[i].Comparisons {
			worst, found := evidence.Worst(comparison)
			telling := found && worst.Deviation() > 1 || !violated
			if found && telling && worst.Deviation() > nearest && isCurve(comparison) {
				nearest, chosen = worst.Deviation(), []Figure{{Figure: comparisonFigure(comparison), claim: claim.ID, caseNumber: i + 1}}
			}
		}
	}
	return append(chosen, figures...)
}

// isCurve tells whether a comparison is a function of its axis, with enough points to show a shape.
func isCurve(c evidence.Comparison) bool {
	return c.Axis != "" && len(c.X) >= 3 && len(slices.Compact(slices.Sorted(slices.Values(c.X)))) == len(c.X)
}

func comparisonFigure(c evidence.Comparison) evidence.Figure {
	name := map[evidence.Relation]string{evidence.Equal: "predicted", evidence.AtMost: "upper bound", evidence.AtLeast: "lower bound"}[c.Relation]
	predicted := evidence.Series{Name: name, Style: evidence.Line}
	for _, i := range indicesBy(len(c.X), func(i int) float64 { return c.X[i] }) {
		predicted.Add(c.X[i], c.Predicted[i])
	}
	return evidence.Figure{
		Name: "comparison", Title: c.Name, Caption: "One of the comparisons in the table below, point by point.",
		X: evidence.Axis{Label: c.Axis, Log: spansDecades(c.X)}, Y: evidence.Axis{Label: "value", Log: spansDecades(slices.Concat(c.Measured, c.Predicted))},
		Series: []evidence.Series{predicted, {Name: "measured", Style: evidence.Points, X: c.X, Y: c.Measured, Error: c.StandardError}},
	}
}

func spansDecades(values []float64) bool {
	return slices.Min(values) > 0 && slices.Max(values) > 100*slices.Min(values)
}
