// Package report turns evidence into one self-contained page, and into figures with their data.
//
// [Merge] joins the evidence of one or more runs, [Report.WriteHTML] sets it, and [Read] takes it from the page again.
// All that the page says of a paper comes from the evidence.
package report

import (
	"cmp"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Run is the evidence of one run, as checks.Verify or [evidence.Parse] returns it.
type Run struct {
	Name string // for messages, such as the name of its file
	*evidence.File
}

// Report is the evidence of several runs, with one entry a claim.
type Report struct {
	Runs       []evidence.Provenance `json:"runs"`
	Claims     []evidence.Claim      `json:"claims"`
	NotChecked []evidence.Omission   `json:"not_checked"`

	sources []Run
	suites  []evidence.Suite   // one for each title
	origins map[string]*origin // by claim
}

// origin says where the parts of a merged claim came from.
type origin struct {
	parts     []part
	caseParts []part // the first that had each case
}

// part is a claim as one run holds it. Runs count from 1.
type part struct {
	*evidence.Claim
	run int
}

// Merge pools the cases of each claim and derives its verdict from all of them. A case that several runs
// hold counts once. It is an error if they disagree on it, or state the claim differently.
func Merge(runs ...Run) (*Report, error) {
	if len(runs) == 0 {
		return nil, errs.Input("there is no evidence to report: give at least one run")
	}
	m := merger{Report: &Report{sources: runs, origins: map[string]*origin{}}, claimAt: map[string]int{}, caseAt: map[caseKey]int{}}
	for i, run := range runs {
		m.Runs = append(m.Runs, run.Provenance)
		m.addSuite(run.Suite)
		for k := range run.Claims {
			if err := m.add(part{&run.Claims[k], i + 1}); err != nil {
				return nil, err
			}
		}
		for _, omission := range run.NotChecked {
			if !slices.ContainsFunc(m.NotChecked, func(o evidence.Omission) bool { return o.ID == omission.ID }) {
				m.NotChecked = append(m.NotChecked, omission)
			}
		}
	}
	for i := range m.Claims {
		m.Claims[i].Derive()
	}
	rank, listed := map[string]int{}, m.listedClaims()
	for i, id := range listed {
		rank[id] = i - len(listed) // negative, so that claims which no suite lists come last
	}
	slices.SortStableFunc(m.Claims, func(a, b evidence.Claim) int { return cmp.Compare(rank[a.ID], rank[b.ID]) })
	return m.Report, nil
}

// listedClaims returns the ids of the suites' claims, whether they were run or not.
func (r *Report) listedClaims() (ids []string) {
	for _, suite := range r.suites {
		ids = append(ids, suite.Claims...)
	}
	return distinct(ids)
}

// caseKey is all that decides a case's numbers.
type caseKey struct {
	claim    string
	setting  evidence.Setting
	seed     uint64
	thorough bool
}

type merger struct {
	*Report
	claimAt map[string]int
	caseAt  map[caseKey]int
}

func (m *merger) addSuite(suite evidence.Suite) {
	at := slices.IndexFunc(m.suites, func(s evidence.Suite) bool { return s.Title == suite.Title })
	if at < 0 {
		m.suites = append(m.suites, suite)
		return
	}
	known := &m.suites[at]
	known.Claims, known.Terms = distinct(slices.Concat(known.Claims, suite.Claims)), distinct(slices.Concat(known.Terms, suite.Terms))
}

func (m *merger) add(claim part) error {
	if _, known := m.claimAt[claim.ID]; !known {
		m.claimAt[claim.ID], m.origins[claim.ID] = len(m.Claims), &origin{}
		m.Claims = append(m.Claims, evidence.Claim{About: claim.About, Command: claim.Command})
	}
	merged, from, source := &m.Claims[m.claimAt[claim.ID]], m.origins[claim.ID], m.sources[claim.run-1]
	if merged.Statement != claim.Statement {
		return errs.Input("%q and %q state the claim %.60q differently: run both with one release, or report them separately",
			m.sources[from.parts[0].run-1].Name, source.Name, claim.ID)
	}
	from.parts = append(from.parts, claim)
	merged.Title = cmp.Or(merged.Title, claim.Title)
	merged.BuiltIn = merged.BuiltIn || claim.BuiltIn
	merged.Seconds += claim.Seconds
	for _, decoy := range claim.Decoys {
		if at := slices.IndexFunc(merged.Decoys, func(d evidence.Decoy) bool { return d.Name == decoy.Name }); at < 0 {
			merged.Decoys = append(merged.Decoys, decoy)
		} else if decoy.Gross {
			merged.Decoys[at].Gross = true
		}
	}
	for _, c := range claim.Cases {
		key := caseKey{claim.ID, c.Setting, c.Seed, source.Provenance.Thorough}
		at, known := m.caseAt[key]
		if !known {
			m.caseAt[key] = len(merged.Cases)
			merged.Cases, from.caseParts = append(merged.Cases, c), append(from.caseParts, claim)
			continue
		}
		earlier := m.sources[from.caseParts[at].run-1]
		if what := disagreement(&merged.Cases[at], &c, sameArithmetic(earlier.Provenance, source.Provenance)); what != "" {
			return errs.Input("%q and %q disagree on the claim %.60q for %.120q with seed %d, in %.120q: run that case again, and leave out the file that differs",
				earlier.Name, source.Name, claim.ID, c.Setting, c.Seed, what)
		}
	}
	return nil
}
