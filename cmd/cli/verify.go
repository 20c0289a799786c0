package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// verifyFlags choose what to verify.
type verifyFlags struct {
	Claim    []string      `help:"Check only these claims." placeholder:"ID"`
	Prior    priorArgument `help:"Check the claims on this prior, in place of the built-in cases." placeholder:"P"`
	Thorough bool          `help:"Use larger n, more runs and so tighter tolerances."`
	noiseFlags
	N      *int   `help:"Number of variables, for claims that sample."`
	Runs   *int   `help:"Number of independent runs, for claims that sample." placeholder:"R"`
	Window *int   `help:"Coupling window w, for claims on the ring." placeholder:"W"`
	Length *int   `help:"Ring length L, for claims on the ring." placeholder:"L"`
	Drop   string `help:"Check claims even where this assumption fails." placeholder:"A3"`
	seedFlag
}

func (f verifyFlags) request() (request checks.Request, err error) {
	request.Seed, request.Given.Drop = f.Seed, f.Drop
	if f.Thorough {
		request.Effort = checks.Thorough
	}
	for _, size := range []struct {
		name         string
		flag, target *int
	}{{"--n", f.N, &request.Given.N}, {"--runs", f.Runs, &request.Given.Runs}, {"--window", f.Window, &request.Given.Window}, {"--length", f.Length, &request.Given.Length}} {
		if size.flag == nil {
			continue
		}
		if *size.target = *size.flag; *size.flag == 0 {
			return request, errs.Input("%s is 0: give a larger number, or leave the flag out", size.name)
		}
	}
	if request.Given.Delta, err = f.optionalDelta(); err != nil {
		return request, err
	}
	if request.Given.Prior, err = f.Prior.text(); err != nil {
		return request, err
	}
	request.Claims, err = checks.Find(f.Claim...)
	return request, err
}

// verify checks the claims. Unless it is quiet, it first prints how a given prior was read.
func (f verifyFlags) verify(s *session, quiet bool, finished func(evidence.Claim)) (*evidence.File, error) {
	request, err := f.request()
	if err != nil {
		return nil, err
	}
	if request.Finished = finished; f.Prior != "" && !quiet {
		curve, err := priorArgument(request.Given.Prior).analyse(s) // a pipe cannot be read twice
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
	return `Prints a line a claim: its verdict, the decoys rejected, and its main measurement against the prediction. With --json it prints the whole evidence.

Examples:

	spikecheck verify
	spikecheck verify --claim se-monotone --prior community:0.1`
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
	line := fmt.Sprintf("%-14s  %-21s", claim.Verdict, claim.ID)
	if point, in := claim.Featured(); in != nil && claim.Verdict != evidence.NotApplicable {
		rejected := 0
		for _, decoy := range claim.Decoys {
			if decoy.Rejected {
				rejected++
			}
		}
		line += fmt.Sprintf("  %d/%d decoys rejected; %s (%s)", rejected, len(claim.Decoys), point, abridged(in.String()))
	}
	if line = strings.TrimSpace(line); claim.Verdict != evidence.Holds {
		line += fmt.Sprintf("\n    why:    %s\n    repeat: %s", claim.Reason, claim.Repeat())
	}
	fmt.Fprintln(w, line)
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
