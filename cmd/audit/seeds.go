package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

type seedsCommand struct {
	Seeds int      `default:"100" help:"Number of seeds."`
	First uint64   `default:"1" help:"The first of them."`
	Claim []string `help:"Run only these claims."`
	Prior string   `help:"Run on this prior, in place of the built-in cases."`
}

func (c seedsCommand) Run(ctx context.Context) error {
	claims, err := paper.Suite().Find(c.Claim...)
	if err = cmp.Or(err, errs.AtLeast("the number of seeds", c.Seeds, 1)); err != nil {
		return err
	}
	var spreads calibration
	tally := map[evidence.Verdict]int{}
	for seed := c.First; seed < c.First+uint64(c.Seeds); seed++ {
		file, err := checks.Verify(ctx, checks.Request{Suite: paper.Suite(), Claims: claims, Options: checks.Options{Seed: seed}, Given: evidence.Setting{Prior: c.Prior}})
		if err != nil {
			return err
		}
		verdict := evidence.Overall(file.Claims)
		tally[verdict]++
		fmt.Printf("seed %d: %s\n", seed, verdict)
		for _, claim := range file.Claims {
			spreads.add(claim)
			if claim.Verdict == evidence.Violated || claim.Verdict == evidence.Inconclusive {
				fmt.Printf("    %s %s: %s\n    %s\n", claim.Verdict, claim.ID, claim.Reason, claim.Repeat())
			}
		}
	}
	dishonest := 0
	fmt.Println("\nspread  allowed  worst  comparison")
	for _, s := range spreads.summaries() {
		fmt.Printf("%6.2f  %7.2f  %5.2f  %s\n", s.spread, s.allowed, s.worst, s.name)
		if !s.honest() {
			dishonest++
		}
	}
	fmt.Println("\nleast margin  decoy")
	for _, d := range spreads.decoys {
		fmt.Printf("%12.3g  %s\n", d.Margin, d.Name)
	}
	summary := fmt.Sprintf("%d seeds: %d violated, %d inconclusive; %d comparisons scatter more than their standard errors allow",
		c.Seeds, tally[evidence.Violated], tally[evidence.Inconclusive], dishonest)
	if tally[evidence.Violated] > 0 || 50*tally[evidence.Inconclusive] > c.Seeds || dishonest > 0 {
		return errors.New(summary)
	}
	fmt.Println("\n" + summary)
	return nil
}
