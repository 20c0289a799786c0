package conjecture

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// suiteFile is a suite as it is written. docs/conjectures.md describes it.
type suiteFile struct {
	Title   string
	Authors []string
	Source  string
	Claim   []claimEntry
}

// claimEntry has one of Expression, Value and Builtin.
type claimEntry struct {
	ID, Title, Statement, Source, Formula string
	Headline                              bool

	Expression     string
	Assume, Decoys []string
	Value, Printed string
	Builtin        string

	Model       string
	ColumnPrior string `toml:"column_prior"`
	Family      string
	Cases       []map[string]any
}

// ParseSuite reads a suite from TOML. Its entries may name the claims of builtin. An error names its line.
func ParseSuite(text []byte, builtin checks.Suite) (checks.Suite, error) {
	var file suiteFile
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file); err != nil {
		return checks.Suite{}, syntaxError(err)
	}
	if file.Title == "" || len(file.Claim) == 0 {
		return checks.Suite{}, errs.Input(`line 1: a suite needs title = "…", and then a [[claim]] or more`)
	}
	suite := checks.Suite{Title: file.Title, Authors: file.Authors, Source: file.Source, Terms: builtin.Terms}
	for i, entry := range file.Claim {
		claim, err := entry.claim(builtin)
		if err == nil && slices.ContainsFunc(suite.Claims, func(c *checks.Claim) bool { return strings.EqualFold(c.ID, claim.ID) }) {
			err = at("id", errs.Input("the id %q is taken: give each claim its own", claim.ID))
		}
		if err != nil {
			return checks.Suite{}, errs.Input("line %d: %v", lineOf(text, i, err), err)
		}
		suite.Claims = append(suite.Claims, claim)
	}
	return suite, nil
}

func syntaxError(err error) error {
	if unknown, is := errors.AsType[*toml.StrictMissingError](err); is {
		first := unknown.Errors[0]
		line, _ := first.Position()
		keys := strings.Fields("title authors source claim id statement formula headline expression assume decoys value printed builtin model column_prior family cases")
		return errs.Input("line %d: %v", line, errs.Unknown("key", first.Key()[len(first.Key())-1], keys))
	}
	if located, is := errors.AsType[*toml.DecodeError](err); is {
		line, _ := located.Position()
		return errs.Input("line %d: %v. Text and printed values go in quotes, and authors, assume, decoys and cases in [ ]", line, located)
	}
	return errs.Input("the suite is not TOML: %v", err)
}

// placedError is an error together with a piece of the line that caused it.
type placedError struct {
	error
	piece string
}

func at(piece string, err error) error {
	if err == nil {
		return nil
	}
	return placedError{err, piece}
}

var claimHeader = regexp.MustCompile(`(?i)^\s*\[\[\s*claim\s*\]\]`)

// lineOf returns the first line of a claim, other than a comment, that holds an error's piece, or else its header's.
func lineOf(text []byte, claim int, err error) int {
	placed, _ := errors.AsType[placedError](err)
	header, number := 1, 0
	for line := range strings.Lines(string(text)) {
		number++
		if claimHeader.MatchString(line) {
			claim--
			if claim == -1 {
				header = number
			}
		}
		if claim == -1 && strings.Contains(line, placed.piece) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return number
		}
	}
	return header
}

var idForm = regexp.MustCompile(`^[\pL\d][\pL\d._-]*$`)

func (e claimEntry) claim(builtin checks.Suite) (*checks.Claim, error) {
	if _, err := spike.Parse(e.Model, e.ColumnPrior); err != nil {
		return nil, at(cmp.Or(e.ColumnPrior, e.Model), err)
	}
	if _, err := spec.ParseFamily(cmp.Or(e.Family, "bernoulli")); err != nil {
		return nil, at("family", err)
	}
	cases, err := e.cases()
	if err != nil {
		return nil, err
	}
	claim, err := e.checked(builtin, cases)
	if err != nil {
		return nil, err
	}
	claim.ID, claim.Title, claim.Statement = cmp.Or(e.ID, e.Builtin), cmp.Or(e.Title, claim.Title), cmp.Or(e.Statement, claim.Statement)
	claim.Source, claim.Formula, claim.Headline = cmp.Or(e.Source, claim.Source), cmp.Or(e.Formula, claim.Formula), e.Headline
	claim.Model, claim.ColumnPrior, claim.Domain.Family = cmp.Or(e.Model, spike.Wigner.String()), e.ColumnPrior, cmp.Or(e.Family, claim.Domain.Family)
	if !idForm.MatchString(claim.ID) {
		return nil, at(claim.ID, errs.Input(`the id is %.40q: give one of letters, digits and hyphens, as in id = "theorem-1"`, claim.ID))
	}
	return claim, nil
}

// checked returns a claim of the entry's kind, on its cases.
func (e claimEntry) checked(builtin checks.Suite, cases []evidence.Setting) (*checks.Claim, error) {
	kinds := indicator(e.Expression != "") + indicator(e.Value != "" || e.Printed != "") + indicator(e.Builtin != "")
	switch {
	case kinds != 1:
		return nil, errs.Input("a claim needs one of: expression; value with printed; builtin")
	case e.Expression != "":
		return e.conjecture(cases)
	case len(e.Assume)+len(e.Decoys) > 0:
		return nil, errs.Input("only an expression takes assume and decoys: drop them")
	case e.Builtin != "":
		found, err := builtin.Find(e.Builtin)
		if err != nil {
			return nil, at("builtin", err)
		}
		claim := *found[0]
		claim.Chosen, claim.Source = cases, strings.TrimSpace(builtin.Source+", "+claim.Source)
		return &claim, nil
	case len(cases) != 1:
		return nil, errs.Input(`a printed value needs exactly one case, as in cases = [{ prior = "bernoulli:0.02" }]`)
	}
	if _, _, err := readPrinted(e.Printed); err != nil {
		return nil, at("printed", err)
	}
	claim, err := printedClaim(e.Value, e.Printed, evidence.Setting{Model: e.Model, ColumnPrior: e.ColumnPrior}.Over(cases[0]))
	return claim, at("value", err)
}

func (e claimEntry) conjecture(cases []evidence.Setting) (*checks.Claim, error) {
	for _, text := range slices.Concat([]string{e.Expression}, e.Assume, e.Decoys) {
		if _, err := (Conjecture{Expression: text}).claim(); err != nil {
			return nil, at(text, err)
		}
	}
	conjecture := Conjecture{Expression: e.Expression, Assume: e.Assume}
	for _, text := range e.Decoys {
		conjecture.Decoys = append(conjecture.Decoys, checks.Decoy[string]{Version: text})
	}
	claim, err := conjecture.claim()
	if err == nil && len(cases) > 0 {
		claim.Fixed, claim.Chosen = cases, nil
	}
	return claim, err
}

// cases reads each by the keys that the evidence gives a setting.
func (e claimEntry) cases() ([]evidence.Setting, error) {
	cases := make([]evidence.Setting, len(e.Cases))
	for i, written := range e.Cases {
		text, err := json.Marshal(written)
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		if err = cmp.Or(err, decoder.Decode(&cases[i])); err != nil {
			err = errs.Input("%s. Its keys are the flags of verify, such as prior and delta", strings.TrimPrefix(err.Error(), "json: "))
		} else if cases[i].Model != "" || cases[i].ColumnPrior != "" {
			err = errs.Input("the model belongs to the whole claim: move it out of the case")
		} else if _, err = prior.Parse(cases[i].Prior); err == nil {
			cases[i], err = checks.ReadSetting(cases[i])
		}
		if err != nil {
			piece, _ := written["prior"].(string)
			return nil, at(cmp.Or(piece, "cases"), fmt.Errorf("in case %d: %w", i+1, err))
		}
	}
	return cases, nil
}
