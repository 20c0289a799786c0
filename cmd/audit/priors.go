package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"text/tabwriter"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/numerics/random"
)

type priorsCommand struct {
	Priors int      `default:"200" help:"Number of priors."`
	Seed   uint64   `default:"1" help:"Seed of the priors and of the runs."`
	Claim  []string `help:"Run only these claims."`
	Model  string   `help:"Run in this model."`
	Quick  bool     `help:"Use the sizes of the property tests, not those of verify."`
	Ledger string   `default:"audit-priors.jsonl" help:"Keep results here, and resume from them. Delete it after a change of the code."`
}

// leastDecided is the share of the claims that apply which must hold or be violated.
const leastDecided = 0.7

// priorResult is what one claim made of one prior.
type priorResult struct {
	Verdict evidence.Verdict `json:"verdict"`
	Reason  string           `json:"reason,omitempty"`
	Command string           `json:"command"`
	Cases   int              `json:"cases"`
	Worst   float64          `json:"worst"` // the largest deviation of a sampled point, in tolerances
	Seconds float64          `json:"seconds"`
}

func (c priorsCommand) Run(ctx context.Context) error {
	suite := paper.Suite()
	claims, err := suite.Find(c.Claim...)
	if err != nil {
		return err
	}
	if len(claims) == 0 {
		claims = slices.DeleteFunc(slices.Clone(suite.Claims), func(claim *checks.Claim) bool { return !claim.Samples() })
	}
	kept, err := openLedger[priorResult](c.Ledger)
	if err != nil {
		return err
	}
	kinds, counts := draw.OrdinaryKinds(), tallies{}
	for i := range c.Priors {
		kind := kinds[i%len(kinds)]
		request := checks.Request{
			Suite: suite, Options: checks.Options{Seed: c.Seed + uint64(i)},
			Given: evidence.Setting{Prior: kind.Draw(random.Seed(c.Seed).At(i).Rand()), Model: c.Model},
		}
		if c.Quick {
			request.Effort = checks.Quick
		}
		for _, claim := range claims {
			request.Claims = []*checks.Claim{claim}
			result, err := kept.get(fmt.Sprint(claim.ID, " ", request.Given, " ", request.Options), func() (priorResult, error) { return verifyOne(ctx, request) })
			if err != nil {
				return errors.Join(err, counts.conclude())
			}
			if result.Verdict == evidence.Violated {
				fmt.Printf("violated: %s\n    %s\n", result.Reason, result.Command)
			}
			counts.add(result, everything, "claim "+claim.ID, "prior: "+kind.Name)
		}
	}
	return counts.conclude()
}

func verifyOne(ctx context.Context, request checks.Request) (priorResult, error) {
	file, err := checks.Verify(ctx, request)
	if err != nil {
		return priorResult{}, err
	}
	claim := file.Claims[0]
	result := priorResult{Verdict: claim.Verdict, Reason: claim.Reason, Command: claim.Repeat(), Cases: len(claim.Cases), Seconds: claim.Seconds}
	for _, each := range claim.Cases {
		sampled := slices.DeleteFunc(each.Comparisons, func(c evidence.Comparison) bool { return len(c.StandardError) == 0 })
		if point, found := evidence.Worst(sampled...); found {
			result.Worst = max(result.Worst, min(point.Deviation(), 1e300)) // JSON has no infinity
		}
	}
	return result, nil
}

// tally sums the results of a claim, of a kind of prior, or of everything.
type tally struct {
	verdicts       map[evidence.Verdict]int
	cases          int
	worst, seconds float64
}

type tallies map[string]*tally

const everything = "all"

func (t tallies) add(result priorResult, rows ...string) {
	for _, row := range rows {
		if t[row] == nil {
			t[row] = &tally{verdicts: map[evidence.Verdict]int{}}
		}
		sum := t[row]
		sum.verdicts[result.Verdict]++
		sum.cases, sum.worst, sum.seconds = sum.cases+result.Cases, max(sum.worst, result.Worst), sum.seconds+result.Seconds
	}
}

func (t *tally) decided() float64 {
	decided := t.verdicts[evidence.Holds] + t.verdicts[evidence.Violated]
	return float64(decided) / float64(decided+t.verdicts[evidence.Inconclusive])
}

// conclude prints the tallies. It fails if too little was decided, or if the stated rate of false alarms would give so
// many violations less than one time in a hundred.
func (t tallies) conclude() error {
	all := t[everything]
	if all == nil {
		return errors.New("no prior was tried")
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\tholds\tviolated\tinconclusive\tnot-applicable\tdecided\tworst deviation\tseconds")
	for _, row := range slices.Sorted(maps.Keys(t)) {
		sum, v := t[row], t[row].verdicts
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%.0f%%\t%.2f\t%.0f\n", row,
			v[evidence.Holds], v[evidence.Violated], v[evidence.Inconclusive], v[evidence.NotApplicable], 100*sum.decided(), sum.worst, sum.seconds)
	}
	const significance = 0.01
	expected, violated := float64(all.cases)*checks.FalseAlarmRate/checks.MaxSampledCases, all.verdicts[evidence.Violated]
	fmt.Fprintf(w, "\n%d cases, in which noise alone should give at most %.2g violations\n", all.cases, expected)
	switch {
	case violated > 0 && (distuv.Poisson{Lambda: expected}).Survival(float64(violated-1)) < significance:
		return errors.Join(w.Flush(), fmt.Errorf("%d violations are beyond the stated rate of false alarms", violated))
	case !(all.decided() >= leastDecided):
		return errors.Join(w.Flush(), fmt.Errorf("under %.0f%% were decided", 100*leastDecided))
	}
	return w.Flush()
}
