package checks_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz"
	"github.com/spikecheck/spikecheck/fuzz/gen"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func TestEveryClaimHoldsOnGeneratedPriors(t *testing.T) {
	for _, claim := range slices.Concat(checks.Catalogue(), fuzz.Invariants()) {
		t.Run(claim.ID, func(t *testing.T) {
			domain, cases := draw.DomainOf(claim.ID, claim.Samples()), 150
			if domain.Samples || domain.Costly {
				if cases = 8; testing.Short() {
					t.Skip("it samples, or runs the high-precision twin")
				}
			}
			verdicts, tried := map[evidence.Verdict]int{}, 0
			gen.Check(t, cases, func(t *rapid.T) {
				verdict, reason, command := tryGenerated(t, claim, domain)
				if verdict == evidence.Violated {
					t.Fatalf("%s\n%s", reason, command)
				}
				verdicts[verdict]++
				tried++
			})
			if t.Log(verdicts); 2*verdicts[evidence.Holds] < tried {
				t.Errorf("most cases ended undecided: %v", verdicts)
			}
		})
	}
}

func tryGenerated(t *rapid.T, claim *checks.Claim, domain draw.Domain) (verdict evidence.Verdict, reason, command string) {
	curve, err := replica.Analyse(t.Context(), gen.Prior(domain.Priors).Draw(t, "prior"))
	if err != nil {
		t.Fatal(err)
	}
	setting := gen.From(func(s draw.Source) evidence.Setting {
		window, length := domain.Coupling(s)
		return evidence.Setting{Delta: domain.Noise(s)(curve), Window: window, Length: length}
	}).Draw(t, "setting")
	result, err := claim.Try(t.Context(), curve, setting, checks.Options{Seed: 1, Effort: checks.Quick, SkipDecoys: true})
	if err != nil {
		t.Fatal(err)
	}
	verdict, reason = result.Outcome()
	return verdict, reason, result.Command
}
