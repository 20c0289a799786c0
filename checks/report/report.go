// Package report turns evidence into one self-contained page, and into figures with their data.
//
// [Merge] joins the evidence of one or more runs, and [Report.WriteHTML] sets it.
package report

import (
	"cmp"
	"math"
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

	origins map[string]*origin // by claim
	notRun  []string           // claims of the catalogue
}

// origin says where the parts of a merged claim came from. Runs count from 1.
type origin struct {
	runs     []int
	caseRuns []int // the first run that had each case
	commands []string
}

// Merge pools the cases of each claim and derives its verdict from all of them. A case that several runs
// hold counts once. It is an error if they disagree on it, or state the claim differently.
func Merge(runs ...Run) (*Report, error) {
	if len(runs) == 0 {
		return nil, errs.Input("there is no evidence to report: give at least one run")
	}
	m := merger{Report: &Report{origins: map[string]*origin{}}, sources: runs, claimAt: map[string]int{}, caseAt: map[caseKey]int{}}
	for i, run := range runs {
		m.Runs = append(m.Runs, run.Provenance)
		for _, claim := range run.Claims {
			if err := m.add(claim, i+1); err != nil {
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
	return m.Report, nil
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
	sources []Run
	claimAt map[string]int
	caseAt  map[caseKey]int
}

func (m *merger) add(claim evidence.Claim, run int) error {
	if _, known := m.claimAt[claim.ID]; !known {
		m.claimAt[claim.ID], m.origins[claim.ID] = len(m.Claims), &origin{}
		m.Claims = append(m.Claims, evidence.Claim{About: claim.About, Command: claim.Command})
	}
	merged, from, source := &m.Claims[m.claimAt[claim.ID]], m.origins[claim.ID], m.sources[run-1]
	if merged.Statement != claim.Statement {
		return errs.Input("%q and %q state the claim %.60q differently: run both with one release, or report them separately",
			m.sources[from.runs[0]-1].Name, source.Name, claim.ID)
	}
	merged.BuiltIn, merged.Seconds = merged.BuiltIn || claim.BuiltIn, merged.Seconds+claim.Seconds
	from.runs, from.commands = append(from.runs, run), append(from.commands, claim.Command)
	for _, decoy := range claim.Decoys {
		merged.Decoys = append(merged.Decoys, evidence.Decoy{Name: decoy.Name})
	}
	merged.Decoys = distinct(merged.Decoys)
	for _, c := range claim.Cases {
		key := caseKey{claim.ID, c.Setting, c.Seed, source.Provenance.Thorough}
		at, known := m.caseAt[key]
		if !known {
			m.caseAt[key] = len(merged.Cases)
			merged.Cases, from.caseRuns = append(merged.Cases, c), append(from.caseRuns, run)
			continue
		}
		earlier := m.sources[from.caseRuns[at]-1]
		if what := disagreement(&merged.Cases[at], &c, sameArithmetic(earlier.Provenance, source.Provenance)); what != "" {
			return errs.Input("%q and %q disagree on the claim %.60q for %.120q with seed %d, in %.120q: run that case again, and leave out the file that differs",
				earlier.Name, source.Name, claim.ID, c.Setting, c.Seed, what)
		}
	}
	return nil
}

// sameArithmetic tells whether two runs had one build and one processor, and so owe each other the same bits.
func sameArithmetic(a, b evidence.Provenance) bool {
	return a.Version == b.Version && a.Commit == b.Commit && a.Go == b.Go && a.Processor == b.Processor && a.Kernel == b.Kernel
}

// disagreement names the first thing in which two results for one case differ, if there is any.
func disagreement(a, b *evidence.Case, exact bool) string {
	if len(a.Comparisons) != len(b.Comparisons) {
		return "the number of comparisons"
	}
	for k, comparison := range a.Comparisons {
		if !agree(comparison, b.Comparisons[k], exact) {
			return comparison.Name
		}
	}
	if outcome(a) != outcome(b) {
		return "the outcome"
	}
	// Rounding can change which comparison a decoy does worst on, so other builds are held only to its fate.
	if !slices.EqualFunc(a.Decoys, b.Decoys, func(x, y evidence.DecoyTrial) bool {
		return x.Name == y.Name && (x.Margin() > 1) == (y.Margin() > 1) && (!exact || agree(x.Comparison, y.Comparison, exact))
	}) {
		return "the decoys"
	}
	return ""
}

func outcome(c *evidence.Case) evidence.Verdict {
	verdict, _ := c.Outcome()
	return verdict
}

// agree allows two builds the sum of their tolerances. An inequality's tolerance says nothing of a value
// far from its bound, so they are also allowed the ninth digit.
func agree(a, b evidence.Comparison, exact bool) bool {
	if a.Name != b.Name || a.Relation != b.Relation || len(a.X) != len(b.X) {
		return false
	}
	for i := range a.X {
		for _, pair := range [][2]float64{{a.X[i], b.X[i]}, {a.Measured[i], b.Measured[i]}, {a.Predicted[i], b.Predicted[i]}, {a.Tolerance[i], b.Tolerance[i]}} {
			allowed := a.Tolerance[i] + b.Tolerance[i] + 1e-9*min(math.Abs(pair[0]), math.Abs(pair[1]))
			if cmp.Compare(pair[0], pair[1]) != 0 && (exact || !(math.Abs(pair[0]-pair[1]) <= allowed)) {
				return false
			}
		}
	}
	return true
}
