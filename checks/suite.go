package checks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Suite is the claims of one source. The commands, the search and the report all take one.
type Suite struct {
	Title   string
	Authors []string
	Source  string          // a citation or an address
	Terms   []evidence.Term // the words and symbols that the claims use

	Claims []*Claim
	// Invariants test the numerics and not the source. They have no cases of their own, so only a search tries them.
	Invariants []*Claim
	// Models are the other models that have built-in cases. In any further one, the same priors count as a user's.
	Models []string
	// Omissions are the statements of the source that no claim checks.
	Omissions []evidence.Omission

	// Program starts a command line that runs the suite, and Flags are what that program needs to choose it.
	// Without a Program the evidence has no repeat commands; cli.Main fills one in.
	Program, Flags []string
	// Install is the shell command that gets the program.
	Install string
}

// Find returns the claims with these ids, each once.
func (s Suite) Find(ids ...string) ([]*Claim, error) {
	known := idsOf(s.Claims)
	var found []*Claim
	for _, id := range ids {
		id = strings.TrimSpace(id)
		for _, omission := range s.Omissions {
			if strings.EqualFold(omission.ID, id) {
				return nil, errs.Input("%s cannot be checked. %s The command `claims` lists those that can", omission.ID, omission.Reason)
			}
		}
		switch i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, id) }); {
		case i < 0:
			return nil, errs.Unknown("claim", id, known)
		case !slices.Contains(found, s.Claims[i]):
			found = append(found, s.Claims[i])
		}
	}
	return found, nil
}

// WithInvariants returns the suite with its invariants among its claims.
func (s Suite) WithInvariants() Suite {
	s.Claims = slices.Concat(s.Claims, s.Invariants)
	return s
}

// isBuiltIn reports whether what a user gave leaves a claim to its built-in cases: nothing, or one of the suite's models.
func (s Suite) isBuiltIn(given evidence.Setting) bool {
	return given == evidence.Setting{} || slices.ContainsFunc(s.Models, func(model string) bool {
		alone, err := ReadSetting(evidence.Setting{Model: model})
		return err == nil && given == alone
	})
}

func idsOf(claims []*Claim) []string {
	ids := make([]string, len(claims))
	for i, claim := range claims {
		ids[i] = claim.ID
	}
	return ids
}

// Repeat returns the shell command that verifies a claim on a setting. It is empty if no program knows the claim.
func (s Suite) Repeat(claim *Claim, setting evidence.Setting, options Options) string {
	var flags []string
	if options.Effort == Thorough {
		flags = []string{"--thorough"}
	}
	return s.Command("verify", claim, setting, options.Seed, flags...)
}

// Command returns the shell command that gives one claim and a setting to any of the program's commands.
// It is empty if no program knows the claim.
func (s Suite) Command(name string, claim *Claim, setting evidence.Setting, seed uint64, flags ...string) string {
	if len(s.Program) == 0 || !slices.Contains(idsOf(s.Claims), claim.ID) {
		return ""
	}
	words := slices.Concat(s.Program, []string{name}, s.Flags)
	if len(s.Claims) > 1 {
		words = append(words, "--claim", claim.ID)
	}
	return shellquote.Join(slices.Concat(words, flagsOf(setting), flags, []string{"--seed", strconv.FormatUint(seed, 10)})...)
}

// described returns what the evidence keeps of the suite. It always has a title, since evidence without one is the paper's.
func (s Suite) described() evidence.Suite {
	return evidence.Suite{
		Title: cmp.Or(s.Title, "Untitled claims"), Authors: s.Authors, Source: s.Source,
		Install: s.Install, Terms: s.Terms, Claims: idsOf(s.Claims),
	}
}
