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

// Figures returns every figure, claim by claim. A violation is drawn too, and so is the main comparison of a claim
// that brings no figure.
func (r *Report) Figures() []Figure {
	var figures []Figure
	unsafe, taken := regexp.MustCompile(`[^a-z0-9]+`), map[string]int{}
	for i := range r.Claims {
		for _, figure := range figuresOf(&r.Claims[i]) {
			name := fmt.Sprintf("figure %.50s %.50s", figure.claim, figure.Name)
			stem := strings.TrimPrefix(strings.Trim(unsafe.ReplaceAllString(strings.ToLower(name), "-"), "-"), "figure-")
			figure.Stem = stem
			taken[stem]++
			if taken[stem] > 1 {
				figure.Stem = fmt.Sprintf("%s--%d", stem, taken[stem])
			}
			figures = append(figures, figure)
		}
	}
	return figures
}

func figuresOf(claim *evidence.Claim) []Figure {
	var (
		figures []Figure
		main    []Figure
	)
	featured, featuredCase := claim.Featured()
	for i := range claim.Cases {
		c := &claim.Cases[i]
		for _, figure := range c.Figures {
			figures = append(figures, Figure{Figure: annotated(figure, c), claim: claim.ID, caseNumber: i + 1})
		}
		if c == featuredCase && (claim.Verdict == evidence.Violated || isCurve(featured.Comparison)) {
			main = []Figure{{Figure: comparisonFigure(featured.Comparison, c), claim: claim.ID, caseNumber: i + 1}}
		}
	}
	if len(figures) > 0 && claim.Verdict != evidence.Violated {
		return figures
	}
	return append(main, figures...)
}

// plate is the figures that share a caption.
type plate struct {
	Number  int
	Caption string
	Panels  []Figure
	Cases   []int
}

// placeFigures shows each kind of figure for at most two cases, starting with the case of the section's result, and
// the first case of every kind before the second of any. The plates are numbered on from those drawn before.
func (s *section) placeFigures(figures []Figure, most, drawnBefore int) {
	const mostOfAKind = 2
	var featured, others []Figure
	for _, f := range figures {
		if s.Result != nil && f.caseNumber == s.Result.Case {
			featured = append(featured, f)
		} else {
			others = append(others, f)
		}
	}
	cases, rank := map[string][]int{}, map[string]int{}
	candidates := slices.DeleteFunc(append(featured, others...), func(f Figure) bool {
		cases[f.Name] = slices.Compact(append(cases[f.Name], f.caseNumber))
		rank[f.Stem] = len(cases[f.Name]) - 1
		return rank[f.Stem] >= mostOfAKind
	})
	shown := mostTelling(candidates, most, func(f Figure) float64 { return -float64(rank[f.Stem]) }).Shown
	s.FiguresOmitted = len(figures) - len(shown)
	for _, figure := range shown {
		at := slices.IndexFunc(s.Plates, func(p plate) bool { return p.Caption == figure.Caption && p.Panels[0].Name == figure.Name })
		if at < 0 {
			at, s.Plates = len(s.Plates), append(s.Plates, plate{Number: drawnBefore + len(s.Plates) + 1, Caption: figure.Caption})
		}
		p := &s.Plates[at]
		p.Panels, p.Cases = append(p.Panels, figure), slices.Compact(append(p.Cases, figure.caseNumber))
	}
}
