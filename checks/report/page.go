package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// page is what the template sets.
type page struct {
	*Report
	Suites   []evidence.Suite
	Terms    []evidence.Term
	Installs []string

	Sections               []*section // the violated ones first
	Violations, Exceptions []*section // Exceptions are neither violated nor hold
	Overall                evidence.Verdict
	Answer                 string
	Scope                  scope
	NotRun                 []string
	Remarks                []remark
	Proofs                 excerpt[proof]
	Proving                []*section // the claims that have a proof
	Coverage               []coveredResult
	LongPriors             excerpt[string]
	Provenance             excerpt[numberedRun]
	// FalseAlarmRate is the sum over the runs, which bounds the chance that any raises one.
	FalseAlarmRate float64

	Cases, Points, Decoys, Rejected int
}

// scope says which cases were whose.
type scope struct {
	BuiltIn int        // claims that ran on their own cases
	Chosen  []*section // claims that ran on cases of the user's
	// Settings are the priors of those cases, each with its model and the assumption that was set aside.
	Settings excerpt[string]
}

type numberedRun struct {
	evidence.Provenance
	Number int
	Claims []string
}

func (r *Report) newPage(names *priorNames, most detail) *page {
	p := &page{Report: r, Suites: r.suites, Overall: evidence.Overall(r.Claims), LongPriors: excerptOf(names.Definitions, most.rows)}
	for _, suite := range r.suites {
		p.Terms = distinct(append(p.Terms, suite.Terms...))
		if suite.Install != "" {
			p.Installs = distinct(append(p.Installs, suite.Install))
		}
	}
	p.addSections(most)
	p.sumUp()
	p.findScope()
	p.NotRun = slices.DeleteFunc(r.listedClaims(), func(id string) bool { return r.origins[id] != nil })
	p.Coverage, p.Remarks = coverage(p.Sections), gatherRemarks(p.Sections, most)
	proofs := gatherProofs(p.Sections)
	for _, each := range proofs {
		p.Proving = slices.Compact(append(p.Proving, each.Section))
	}
	p.Proofs = excerptOf(proofs, most.rows)
	p.listRuns(most)
	return p
}

func (p *page) addSections(most detail) {
	var others []*section
	for i := range p.Claims {
		s := p.newSection(&p.Claims[i], most)
		if s.Verdict == evidence.Violated {
			p.Violations = append(p.Violations, s)
		} else {
			others = append(others, s)
		}
		if s.Points > 0 {
			p.Cases, p.Points, p.Decoys, p.Rejected = p.Cases+len(s.Cases), p.Points+s.Points, p.Decoys+len(s.Decoys), p.Rejected+s.Rejected
		}
	}
	p.Sections = slices.Concat(p.Violations, others)
	figures := map[string][]Figure{}
	for _, figure := range p.Figures() {
		figures[figure.claim] = append(figures[figure.claim], figure)
	}
	drawn := 0
	for i, s := range p.Sections {
		s.Number = i + 1
		s.placeFigures(figures[s.ID], most.figures, drawn)
		drawn += len(s.Plates)
	}
}

func (p *page) findScope() {
	var settings []string
	for _, s := range p.Sections {
		if s.BuiltIn {
			p.Scope.BuiltIn++
		}
		for i, c := range s.Cases {
			if !p.origins[s.ID].caseParts[i].BuiltIn {
				p.Scope.Chosen = slices.Compact(append(p.Scope.Chosen, s))
				settings = append(settings, evidence.Setting{Prior: c.Prior, Model: c.Model, ColumnPrior: c.ColumnPrior, Drop: c.Drop}.String())
			}
		}
	}
	p.Scope.Settings = excerptOf(distinct(settings), 3)
}

// Brief takes the prior off the front of a reason, if the page is about that prior alone.
func (p *page) Brief(reason string) string {
	if settings := p.Scope.Settings.Shown; len(settings) == 1 && p.Scope.BuiltIn == 0 {
		if rest, found := strings.CutPrefix(reason, settings[0]); found {
			return strings.TrimLeft(rest, ",: ")
		}
	}
	return reason
}

// sumUp counts the verdicts in a sentence, and lists the exceptions. The worst come first.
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
		for _, s := range p.Sections {
			if s.Verdict != kind.verdict {
				continue
			}
			claims++
			if s.Verdict == evidence.Inconclusive || s.Verdict == evidence.NotApplicable {
				p.Exceptions = append(p.Exceptions, s)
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
		for _, from := range p.origins[claim.ID].parts {
			runs[from.run-1].Claims = append(runs[from.run-1].Claims, claim.ID)
		}
	}
	p.Provenance = excerptOf(runs, 25*most.rows)
}
