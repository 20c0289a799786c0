package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// section is what the page says of one claim. Its cases count from 1.
type section struct {
	*evidence.Claim
	Number           int
	Suite            string // its title, on a page of several suites
	Formulas         []formula
	Points, Rejected int
	Result           *result
	// Dropped is the assumption that the case of the result sets aside, if the suite defines it.
	Dropped evidence.Term
	// BuiltInAgree tells that the claim has built-in cases, and that none of them contradicts it.
	BuiltInAgree   bool
	Plates         []plate
	FiguresOmitted int
	CaseRows       excerpt[caseRow]
	Quantities     excerpt[quantity]
	DecoyRows      []decoyRow
	LeftOut, Notes excerpt[note]
	Repeats        excerpt[repeat]
	Merged         bool
}

// formula is one form of the claim. Model is set where it has several.
type formula struct{ Text, Model string }

// result is the point that the claim features, which is the one that its command prints.
type result struct {
	reading
	Text string
	Row  caseRow
}

// repeat is a command, and the point that it prints if that is not the section's result.
type repeat struct{ Command, Prints string }

type caseRow struct {
	*evidence.Case
	Number, Run, Points, Rejected int
	BuiltIn                       bool
	Outcome                       evidence.Verdict
	Why                           string
	Deviation                     float64
}

type note struct {
	Text  string
	Cases []int
}

// Name is the claim's title, or else its id.
func (s *section) Name() string { return cmp.Or(s.Title, s.ID) }

// SensitivityText is empty unless the claim holds and compares values.
func (s *section) SensitivityText() string {
	if s.Verdict != evidence.Holds || !(s.Sensitivity > 0) {
		return ""
	}
	return evidence.Share(float64(s.Sensitivity))
}

func (r *Report) newSection(claim *evidence.Claim, most detail) *section {
	from := r.origins[claim.ID]
	s := &section{Claim: claim, Formulas: formulasOf(from.parts), DecoyRows: decoyRows(claim), Merged: len(r.Runs) > 1}
	if len(r.suites) > 1 {
		s.Suite = r.sources[from.parts[0].run-1].Suite.Title
	}
	featured, featuredCase := claim.Featured()
	rows := make([]caseRow, len(claim.Cases))
	for i := range claim.Cases {
		rows[i] = newCaseRow(&claim.Cases[i], i+1, from.caseParts[i])
		s.Points += rows[i].Points
		if rows[i].Case == featuredCase && claim.Verdict != evidence.NotApplicable {
			s.Result = &result{read(featured, i+1), featured.String(), rows[i]}
			s.Dropped = termNamed(r.sources[rows[i].Run-1].Suite, featuredCase.Drop)
		}
	}
	s.BuiltInAgree = claim.BuiltIn && !slices.ContainsFunc(rows, func(row caseRow) bool { return row.BuiltIn && row.Outcome == evidence.Violated })
	s.Repeats = excerptOf(s.repeats(from), most.rows)
	s.fillTables(rows, most)
	return s
}

func termNamed(suite evidence.Suite, name string) evidence.Term {
	if at := slices.IndexFunc(suite.Terms, func(t evidence.Term) bool { return strings.EqualFold(t.Name, name) }); at >= 0 {
		return suite.Terms[at]
	}
	return evidence.Term{}
}

func formulasOf(parts []part) []formula {
	var formulas []formula
	for _, p := range parts {
		if p.Formula == "" || slices.ContainsFunc(formulas, func(f formula) bool { return f.Text == p.Formula }) {
			continue
		}
		formulas = append(formulas, formula{Text: p.Formula})
		if len(p.Cases) > 0 && !p.BuiltIn {
			formulas[len(formulas)-1].Model, _, _ = strings.Cut(p.Cases[0].Model, ":")
		}
	}
	return formulas
}

// repeats lists each run's command, starting with the one that prints the section's result.
func (s *section) repeats(from *origin) []repeat {
	var all []repeat
	if s.Result != nil {
		all = append(all, repeat{Command: from.caseParts[s.Result.Case-1].Command})
	}
	for _, p := range from.parts {
		if slices.ContainsFunc(all, func(r repeat) bool { return r.Command == p.Command }) {
			continue
		}
		all = append(all, repeat{Command: p.Command})
		if point, in := p.Featured(); in != nil && p.Verdict != evidence.NotApplicable {
			all[len(all)-1].Prints = point.String() + " (" + in.String() + ")"
		}
	}
	return slices.DeleteFunc(all, func(r repeat) bool { return r.Command == "" })
}

// fillTables keeps the violated and undecided cases first, and then those that the other tables cite.
func (s *section) fillTables(rows []caseRow, most detail) {
	cited := map[int]bool{}
	if s.Result != nil {
		cited[s.Result.Case] = true
	}
	for _, row := range s.DecoyRows {
		cited[row.Point.Case] = true
		if row.Rejected {
			s.Rejected++
		}
	}
	s.Quantities = mostTelling(quantities(s.Claim), 2*most.rows, func(q quantity) float64 { return q.Point.danger() })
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
	s.Notes = excerptOf(gatherNotes(s.CaseRows.Shown, func(c *evidence.Case) []string {
		return slices.DeleteFunc(slices.Clone(c.Notes), citesCertificate)
	}), most.rows)
	s.LeftOut = excerptOf(gatherNotes(rows, func(c *evidence.Case) (texts []string) {
		for _, omitted := range c.LeftOut {
			texts = append(texts, omitted.Title+": "+omitted.Text)
		}
		return texts
	}), most.rows)
}

func newCaseRow(c *evidence.Case, number int, from part) caseRow {
	row := caseRow{Case: c, Number: number, Run: from.run, BuiltIn: from.BuiltIn}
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

// gatherNotes gives each text once, with the cases that have it.
func gatherNotes(rows []caseRow, textsOf func(*evidence.Case) []string) []note {
	var all []note
	at := map[string]int{}
	for _, row := range rows {
		for _, text := range textsOf(row.Case) {
			if _, known := at[text]; !known {
				at[text], all = len(all), append(all, note{Text: text})
			}
			n := &all[at[text]]
			n.Cases = slices.Compact(append(n.Cases, row.Number))
		}
	}
	return all
}
