package report

import (
	"fmt"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// page is what the template sets.
type page struct {
	*Report
	Sections     []section
	Overall      evidence.Verdict
	Answer       string
	Exceptions   []*section
	Certificates excerpt[certificate]
	Priors       excerpt[string]
	Dropped      string // an assumption that the user set aside
	AllBuiltIn   bool
	NotRun       []string
	Coverage     []coveredResult
	Remarks      []remark
	LongPriors   excerpt[string]
	Provenance   excerpt[numberedRun]
	// FalseAlarmRate is the sum over the runs, which bounds the chance that any raises one.
	FalseAlarmRate float64

	Cases, Points, Decoys, Rejected int
}

// excerpt is the start of a list.
type excerpt[T any] struct {
	Shown   []T
	Omitted int
}

func excerptOf[T any](list []T, most int) excerpt[T] {
	return excerpt[T]{list[:min(most, len(list))], max(len(list)-most, 0)}
}

// distinct returns the first of each element, in their order.
func distinct[T comparable](list []T) []T {
	var first []T
	seen := map[T]bool{}
	for _, element := range list {
		if !seen[element] {
			first, seen[element] = append(first, element), true
		}
	}
	return first
}

type numberedRun struct {
	evidence.Provenance
	Number int
	Claims []string
}

func (r *Report) newPage(names *priorNames, most detail) *page {
	p := &page{Report: r, Overall: evidence.Overall(r.Claims), AllBuiltIn: true, NotRun: r.notRun, LongPriors: excerptOf(names.Definitions, most.rows)}
	figures := map[string][]Figure{}
	for _, figure := range r.Figures() {
		figures[figure.claim] = append(figures[figure.claim], figure)
	}
	var priors []string
	drawn := 0
	for i := range r.Claims {
		claim := &r.Claims[i]
		s := r.newSection(claim, most)
		s.Number = i + 1
		s.placeFigures(figures[claim.ID], most.figures, &drawn)
		p.Sections = append(p.Sections, s)
		if s.Points > 0 {
			p.Cases, p.Points, p.Decoys, p.Rejected = p.Cases+len(claim.Cases), p.Points+s.Points, p.Decoys+len(claim.Decoys), p.Rejected+s.Rejected
		}
		p.AllBuiltIn = p.AllBuiltIn && claim.BuiltIn
		for _, c := range claim.Cases {
			if priors = append(priors, c.Prior); c.Drop != "" && !claim.BuiltIn {
				p.Dropped = c.Drop
			}
		}
	}
	p.Priors = excerptOf(distinct(priors), 3)
	p.sumUp()
	p.Coverage, p.Remarks = coverage(p.Sections), gatherRemarks(p.Sections, most)
	p.Certificates = excerptOf(gatherCertificates(p.Sections), most.rows)
	p.listRuns(most)
	return p
}

// Brief takes the prior off the front of a reason, if the page is about that prior alone.
func (p *page) Brief(reason string) string {
	if len(p.Priors.Shown) == 1 {
		if rest, found := strings.CutPrefix(reason, p.Priors.Shown[0]); found {
			return strings.TrimLeft(rest, ",: ")
		}
	}
	return reason
}

// sumUp counts the verdicts in a sentence, and lists the claims that do not hold. The worst come first.
func (p *page) sumUp() {
	var parts []string
	for _, kind := range []struct {
		verdict   evidence.Verdict
		one, many string
	}{
		{evidence.Violated, "is violated", "are violated"},
		{evidence.Inconclusive, "could not be decided", "could not be decided"},
		{evidence.Holds, "holds", "hold"},
		{evidence.NotApplicable, "does not apply", "do not apply"},
	} {
		claims := 0
		for i := range p.Sections {
			if s := &p.Sections[i]; s.Verdict == kind.verdict {
				if claims++; s.Verdict != evidence.Holds {
					p.Exceptions = append(p.Exceptions, s)
				}
			}
		}
		switch {
		case claims == 0:
		case len(p.Sections) == 1:
			p.Answer = "The one claim checked " + kind.one + "."
		case claims == len(p.Sections):
			p.Answer = fmt.Sprintf("All %d claims checked %s.", claims, kind.many)
		default:
			verb := kind.many
			if claims == 1 {
				verb = kind.one
			}
			parts = append(parts, fmt.Sprint(claims, " ", verb))
			p.Answer = fmt.Sprintf("Of %d claims checked, %s.", len(p.Sections), strings.Join(parts, ", "))
		}
	}
}

func (p *page) listRuns(most detail) {
	runs := make([]numberedRun, len(p.Runs))
	for i, run := range p.Runs {
		runs[i] = numberedRun{Provenance: run, Number: i + 1}
		p.FalseAlarmRate = min(p.FalseAlarmRate+run.FalseAlarmRate, 1)
	}
	for _, claim := range p.Claims {
		for _, number := range distinct(p.origins[claim.ID].runs) {
			runs[number-1].Claims = append(runs[number-1].Claims, claim.ID)
		}
	}
	p.Provenance = excerptOf(runs, 25*most.rows)
}
