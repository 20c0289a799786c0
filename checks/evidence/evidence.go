// Package evidence is what a verification found, as plain data, and the rules that turn it into
// verdicts. Its JSON form is what `spikecheck verify --json` writes; docs/evidence.md describes it.
package evidence

// Format is the version of the stored form that this release writes.
const Format = 1

// File is the evidence of one run.
type File struct {
	Format     int        `json:"format"`
	Suite      Suite      `json:"suite,omitzero"` // absent for the paper's suite in older files
	Provenance Provenance `json:"provenance"`
	Claims     []Claim    `json:"claims"`
	NotChecked []Omission `json:"not_checked"`
}

// Suite says whose claims these are. All of it is plain text.
type Suite struct {
	Title   string   `json:"title"`
	Authors []string `json:"authors,omitempty"`
	Source  string   `json:"source,omitempty"` // a citation or an address
	// Install is the shell command that gets the program which the repeat commands call.
	Install string `json:"install,omitempty"`
	// Terms define the words and symbols that the claims use.
	Terms []Term `json:"terms,omitempty"`
	// Claims lists the ids of all its claims in order, whether they were run or not.
	Claims []string `json:"claims,omitempty"`
}

// Term is one entry of a suite's glossary.
type Term struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
	Formula string `json:"formula,omitempty"` // TeX
}

// Provenance says what produced a run.
type Provenance struct {
	Version   string  `json:"version"`
	Commit    string  `json:"commit,omitempty"`
	Seed      uint64  `json:"seed"`
	Thorough  bool    `json:"thorough"`
	Go        string  `json:"go"`
	Processor string  `json:"processor"`
	Cores     int     `json:"cores"`
	Kernel    string  `json:"kernel"`
	Started   string  `json:"started"` // RFC 3339
	Seconds   float64 `json:"seconds"`
	// FalseAlarmRate bounds the chance that noise alone makes the run report a violation.
	FalseAlarmRate float64 `json:"false_alarm_rate"`
}

// Omission is a statement of the source that no claim checks.
type Omission struct {
	ID        string `json:"id"`
	Statement string `json:"statement"`
	Source    string `json:"source"`
	Reason    string `json:"reason"`
}

// About describes a claim to a reader. All of it is plain text but Formula.
type About struct {
	ID          string   `json:"id"`
	Title       string   `json:"title,omitempty"` // a few plain words
	Headline    bool     `json:"headline,omitempty"`
	Statement   string   `json:"statement"`
	Formula     string   `json:"formula,omitempty"` // TeX, one displayed equation
	Source      string   `json:"source"`            // its place in the paper
	Assumptions []string `json:"assumptions,omitempty"`
	Method      string   `json:"method,omitempty"`
}

// Claim is the evidence on one claim. [Claim.Derive] fills Verdict, Reason, Margins and all.
type Claim struct {
	About
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"` // for any verdict but Holds
	Command string  `json:"command"`          // repeats all the cases
	// BuiltIn tells that these are the claim's own fixed cases, on which every decoy must be rejected.
	BuiltIn bool `json:"built_in"`
	// Sensitivity is that of the sharpest case.
	Sensitivity Number  `json:"sensitivity,omitempty"`
	Decoys      []Decoy `json:"decoys"`
	Cases       []Case  `json:"cases"`
	Seconds     float64 `json:"seconds"`
}

// Decoy is how one wrong version of a claim fared over all cases.
type Decoy struct {
	Name string `json:"name"`
	// Gross marks a dropped term or a factor of 2, which any check worth the name rejects.
	Gross    bool   `json:"gross,omitempty"`
	Rejected bool   `json:"rejected"`
	Margin   Number `json:"margin"` // its largest deviation, in tolerances; above 1 it is rejected
	// Coincides tells that in no case did it differ from the claim itself.
	Coincides bool `json:"coincides,omitempty"`
}

// Case is the evidence from one setting.
type Case struct {
	Setting
	Seed    uint64 `json:"seed"`
	Command string `json:"command"` // repeats this case alone
	// Verdict and Reason are what that command gives: the claim judged on this case and nothing else.
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
	// Sensitivity is the least relative change of the prediction that would have been rejected. It is 0 if
	// the case compares no values.
	Sensitivity Number `json:"sensitivity,omitempty"`

	NotApplicable string   `json:"not_applicable,omitempty"` // the assumption that fails
	Undecided     string   `json:"undecided,omitempty"`      // why the check could not finish
	Remedy        string   `json:"remedy,omitempty"`         // what would give it more power
	Notes         []string `json:"notes,omitempty"`
	Remarks       []Remark `json:"remarks,omitempty"`
	// LeftOut lists the comparisons that the case could not make, each with the reason.
	LeftOut []Remark `json:"left_out,omitempty"`
	// Proved lists what a certificate proves of the case. All else is only tested.
	Proved []string `json:"proved,omitempty"`

	Comparisons []Comparison `json:"comparisons,omitempty"`
	Decoys      []DecoyTrial `json:"decoys,omitempty"`
	// Coinciding names the decoys that say the same as the claim in this case, or have no meaning in it.
	Coinciding []string `json:"coinciding,omitempty"`
	Figures    []Figure `json:"figures,omitempty"`
}

// Remark is a place where the paper's wording needs care, with the numbers that show it.
type Remark struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// DecoyTrial is the comparison on which a decoy did worst in one case.
type DecoyTrial struct {
	Name       string     `json:"name"`
	Comparison Comparison `json:"comparison"`
}
