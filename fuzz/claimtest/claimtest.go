// Package claimtest tests a claim from go test: on its built-in cases, and as a rapid property on its domain.
//
//	func TestMyClaim(t *testing.T) {
//		claimtest.BuiltIn(t, suite, claim)
//		claimtest.Property(t, suite, claim, 50)
//	}
package claimtest

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz/gen"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/fuzz/internal/domain"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// BuiltIn verifies a claim on its built-in cases, where it must hold and reject every decoy, and returns the evidence.
// With -short, a claim that samples runs at the least effort and without its decoys: no case may contradict it, and
// one must support it.
func BuiltIn(t *testing.T, suite checks.Suite, claim *checks.Claim) evidence.Claim {
	t.Helper()
	options := checks.Options{Seed: 1}
	if testing.Short() && claim.Samples() {
		options.Effort, options.SkipDecoys = checks.Quick, true
	}
	file, err := checks.Verify(t.Context(), checks.Request{Suite: suite, Claims: []*checks.Claim{claim}, Options: options})
	if err != nil {
		t.Fatal(err)
	}
	result := file.Claims[0]
	passed := result.Verdict == evidence.Holds
	if options.SkipDecoys {
		passed = result.Verdict != evidence.Violated && slices.ContainsFunc(result.Cases, supports)
	}
	if !passed {
		t.Errorf("%s: %s\n%s", result.Verdict, result.Reason, result.Repeat())
	} else if !options.SkipDecoys {
		t.Log(result.Power())
	}
	return result
}

func supports(c evidence.Case) bool {
	verdict, _ := c.Outcome()
	return verdict == evidence.Holds
}

func hasKey(c evidence.Case) bool {
	return slices.ContainsFunc(c.Comparisons, func(k evidence.Comparison) bool { return k.Key })
}

// Property tries a claim on cases from its domain, which differ from claim to claim. None may contradict it. Half of
// them must support it, and a quarter must do so on its key comparison, so that the property has bitten. A case that is
// too large to be sampled at all is drawn again.
func Property(t *testing.T, suite checks.Suite, claim *checks.Claim, cases int) {
	t.Helper()
	from, err := domain.Of(claim)
	if err != nil {
		t.Fatal(err)
	}
	var unaffordable, tried, supported, keyed int
	gen.CheckFrom(t, random.Seed(1).Named(claim.ID), cases, func(t *rapid.T) {
		options := checks.Options{Seed: 1, Effort: checks.Quick, SkipDecoys: true}
		result := try(t, claim, from, options)
		if verdict, reason := result.Outcome(); verdict == evidence.Violated {
			t.Fatalf("%s\n%s", reason, suite.WithInvariants().Repeat(claim, result.Setting, options))
		}
		if result.Undecided != "" && len(result.Comparisons) == 0 && claim.Samples() {
			unaffordable++
			t.Skip(result.Undecided)
		}
		tried++
		if supports(result) {
			supported++
			if hasKey(result) {
				keyed++
			}
		}
	})
	report := t.Logf
	if 2*supported < tried || 4*keyed < tried {
		report = t.Errorf
	}
	report("of %d cases, %d support the claim, and %d of those made its key comparison; %d more were too large", tried, supported, keyed, unaffordable)
}

func try(t *rapid.T, claim *checks.Claim, from domain.Domain, options checks.Options) evidence.Case {
	subject := gen.From(func(s draw.Source) evidence.Setting {
		subject := evidence.Setting{Prior: from.Priors(s)}
		if kind := chance.AnyKind(s); claim.SpeaksOf(kind) {
			subject.Model, subject.ColumnPrior = chance.Model(s, kind, from.Priors)
		}
		return subject
	}).Draw(t, "priors and model")
	curve, err := checks.Analyse(t.Context(), subject)
	if err != nil {
		t.Fatal(err)
	}
	setting := gen.From(func(s draw.Source) evidence.Setting {
		setting := evidence.Setting{Delta: from.Noise(s)(curve)}
		// Three cases in four leave the ring to the claim, which may then take the limit of long ones.
		if s.IntN(4) == 0 {
			setting.Window, setting.Length = from.Coupling(s)
		}
		return setting
	}).Draw(t, "setting")
	result, err := claim.Try(t.Context(), curve, setting, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
