package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
)

// verifyFlags choose what to verify.
type verifyFlags struct {
	Claim []string `help:"Check only these claims." placeholder:"ID"`
	suiteFlags
	settingFlags
	Thorough bool `help:"Use larger n, more runs and so tighter tolerances."`
	seedFlag
}

func (f verifyFlags) request(s *session) (request checks.Request, err error) {
	request.Seed = f.Seed
	if f.Thorough {
		request.Effort = checks.Thorough
	}
	if request.Given, err = f.given(); err != nil {
		return request, err
	}
	if _, err = checks.ReadSetting(request.Given); err != nil {
		return request, err
	}
	if request.Suite, err = f.suite(s); err != nil {
		return request, err
	}
	request.Claims, err = request.Suite.Find(f.Claim...)
	return request, err
}

// verify checks the claims. Unless it is quiet, it first prints how a given prior was read.
func (f verifyFlags) verify(s *session, quiet bool, finished func(evidence.Claim)) (*evidence.File, error) {
	request, err := f.request(s)
	if err != nil {
		return nil, err
	}
	request.Finished = finished
	if f.Prior != "" && !quiet {
		curve, err := checks.Analyse(s.ctx, request.Given)
		if err != nil {
			return nil, err
		}
		readingOf(curve).print(s.out)
	}
	return checks.Verify(s.ctx, request)
}

type verifyCommand struct {
	verifyFlags
	jsonFlag
}

func (verifyCommand) Help() string {
	return `Prints a line a claim: its verdict; its sensitivity, the least relative change of the prediction that it would have rejected; how its decoys fared; what it left out; and its sharpest measurement. With --json it prints the whole evidence.

Examples:

	spikecheck verify
	spikecheck verify --claim se-monotone --prior community:0.1
	spikecheck verify --conjecture 'delta_amp <= delta_rs' --prior bernoulli:0.02`
}

func (c verifyCommand) Run(s *session) error {
	var finished func(evidence.Claim)
	if !c.JSON {
		finished = func(claim evidence.Claim) { printClaim(s.out, claim) }
	}
	file, err := c.verify(s, c.JSON, finished)
	if err != nil {
		return err
	}
	if c.JSON {
		err = writeJSON(s.out, file)
	} else {
		_, err = fmt.Fprintf(s.out, "\n%s, in %.1f s with seed %d\n", tally(file.Claims), file.Provenance.Seconds, c.Seed)
	}
	if err != nil {
		return err
	}
	return verdictStatus(evidence.Overall(file.Claims))
}

func printClaim(w io.Writer, claim evidence.Claim) {
	line := fmt.Sprintf("%-14s  %-22s", claim.Verdict, claim.ID)
	if point, in := claim.Featured(); in != nil && claim.Verdict != evidence.NotApplicable {
		line += fmt.Sprintf("  %s; %s (%s)", claim.Power(), point, in)
	}
	fmt.Fprintln(w, withShortPriors(strings.TrimSpace(line), claim))
	if claim.Verdict != evidence.Holds {
		fmt.Fprintf(w, "    why:    %s\n    repeat: %s\n", withShortPriors(claim.Reason, claim), claim.Repeat())
	}
}

// withShortPriors abridges the priors of a claim's cases in a text, so that what follows them can be seen.
func withShortPriors(text string, claim evidence.Claim) string {
	for _, each := range claim.Cases {
		text = strings.NewReplacer(each.Prior, abridged(each.Prior), each.ColumnPrior, abridged(each.ColumnPrior)).Replace(text)
	}
	return text
}

// tally counts verdicts, as in "holds: 20, not-applicable: 1".
func tally(claims []evidence.Claim) string {
	counts := map[evidence.Verdict]int{}
	for _, claim := range claims {
		counts[claim.Verdict]++
	}
	var parts []string
	for _, verdict := range []evidence.Verdict{evidence.Holds, evidence.Violated, evidence.Inconclusive, evidence.NotApplicable} {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", verdict, counts[verdict]))
		}
	}
	return strings.Join(parts, ", ")
}
