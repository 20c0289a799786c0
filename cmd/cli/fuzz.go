package cli

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/spikecheck/spikecheck/fuzz"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

type fuzzCommand struct {
	Claim []string       `help:"Try only these claims, each on every case." placeholder:"ID"`
	Cases *int           `help:"Number of cases; 1000 unless --for is given." placeholder:"N" xor:"extent"`
	For   *time.Duration `help:"Search for this long, such as 90s, 5m or 8h." placeholder:"TIME" xor:"extent"`
	suiteFlags
	settingFlags
	seedFlag
	jsonFlag
}

func (fuzzCommand) Help() string {
	return `Tries the claims that need no sampling, and the suite's invariants, on generated priors, noise levels and couplings. A flag such as --prior or --delta keeps that part of every case fixed; --prior may also name a family, such as bernoulli, and --model a kind, such as tensor. Each counterexample is shrunk, confirmed at high precision and printed with a command that repeats it. Ctrl-C keeps what was found.

Examples:

	spikecheck fuzz --for 5m
	spikecheck fuzz --drop A3 --claim amp-optimal
	spikecheck fuzz --conjecture 'delta_spinodal <= 1.25 * delta_rs' --assume 'jumps > 0'`
}

func (c fuzzCommand) request(s *session) (request fuzz.Request, err error) {
	request.Seed = c.Seed
	if request.Suite, err = c.suite(s); err != nil {
		return request, err
	}
	if request.Given, err = c.given(); err != nil {
		return request, err
	}
	if c.Cases != nil {
		request.Cases, err = *c.Cases, errs.AtLeast("--cases", *c.Cases, 1)
	}
	if c.For != nil {
		request.For = *c.For
		if request.For <= 0 {
			err = errs.Input("--for is %v: give a positive time, such as 5m", request.For)
		}
	}
	claims, unknown := request.Suite.WithInvariants().Find(c.Claim...)
	request.Claims = claims
	return request, cmp.Or(err, unknown)
}

func (c fuzzCommand) Run(s *session) error {
	request, err := c.request(s)
	if err != nil {
		return err
	}
	if !c.JSON {
		request.Found = func(found fuzz.Finding) { printFinding(s.out, "counterexample to", found) }
	}
	report, err := fuzz.Run(s.ctx, request)
	if report == nil {
		return err
	}
	return cmp.Or(c.print(s, fuzzResult{report}), err, verdictStatus(report.Verdict()))
}

func printFinding(w io.Writer, heading string, found fuzz.Finding) {
	fmt.Fprintf(w, "%s %s, from case %d: %s\n    why:    %s\n", heading, found.Claim, found.Case, abridged(found.String()), found.Reason)
	if found.Cause != "" {
		fmt.Fprintf(w, "    cause:  %s (%s)\n", found.Cause, found.Confirmation)
	}
	fmt.Fprintf(w, "    repeat: %s\n\n", found.Command)
}

type fuzzResult struct{ *fuzz.Report }

// mostClosestShown keeps a search of many claims to its tables. Its JSON has the closest cases all the same.
const mostClosestShown = 10

func (r fuzzResult) table(w io.Writer) {
	for _, found := range r.Undecided {
		printFinding(w, "inconclusive on", found)
	}
	fmt.Fprintln(w, "class\tcases")
	for _, class := range r.Classes {
		if class.Cases > 0 {
			fmt.Fprintf(w, "%s\t%d\n", class.Class, class.Cases)
		}
	}
	fmt.Fprintln(w, "\nclaim\tcases tried\tholds\tviolated\tinconclusive\tnot-applicable\tfaults")
	for _, t := range r.Claims {
		share := "all"
		if t.Every > 1 {
			share = fmt.Sprintf("1 in %d", t.Every)
		}
		fmt.Fprintf(w, "%s\t%s\t%d\t%d\t%d\t%d\t%d\n", t.Claim, share, t.Holds, t.Violated, t.Inconclusive, t.NotApplicable, t.Faults)
	}
	for _, t := range r.Claims {
		if t.Closest != nil && len(r.Claims) <= mostClosestShown {
			fmt.Fprintf(w, "\nclosest case that %s held on: %s\n    %s\n", t.Claim, abridged(t.Closest.String()), t.Closest.Reason)
		}
	}
	fmt.Fprintf(w, "\ncases: %d, counterexamples: %d, in %.1f s with seed %d\n", r.Cases, len(r.Counterexamples), r.Seconds, r.Seed)
}
