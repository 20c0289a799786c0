package paper_test

import (
	"slices"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/fuzz"
	"github.com/spikecheck/spikecheck/fuzz/claimtest"
)

// builtIn keeps each claim's evidence on its built-in cases, for the tests that read it.
var builtIn = map[string]evidence.Claim{}

func onBuiltInCases(t *testing.T, claim *checks.Claim) evidence.Claim {
	t.Helper()
	if _, known := builtIn[claim.ID]; !known {
		if result := claimtest.BuiltIn(t, paper.Suite(), claim); !t.Failed() {
			builtIn[claim.ID] = result
		} else {
			return result
		}
	}
	return builtIn[claim.ID]
}

func slow(claim *checks.Claim) bool { return fuzz.Samples(claim) || claim.Domain.Costly }

func asProperty(t *testing.T, claim *checks.Claim) {
	cases := 150
	if claim.Domain.Costly {
		cases = 8
	} else if fuzz.Samples(claim) {
		cases = 14
	}
	claimtest.Property(t, paper.Suite(), claim, cases)
}

func claimsWhere(keep func(*checks.Claim) bool) []*checks.Claim {
	return slices.DeleteFunc(paper.Suite().Claims, func(c *checks.Claim) bool { return !keep(c) })
}

func TestHeadline(t *testing.T) {
	for _, claim := range claimsWhere(func(c *checks.Claim) bool { return c.Headline }) {
		t.Run(claim.ID, func(t *testing.T) {
			t.Run("golden", func(t *testing.T) { golden(t, claim.ID) })
			t.Run("built-in", func(t *testing.T) { onBuiltInCases(t, claim) })
			t.Run("property", func(t *testing.T) { asProperty(t, claim) })
		})
	}
}

func TestClaim(t *testing.T) {
	for _, claim := range claimsWhere(func(c *checks.Claim) bool { return !c.Headline }) {
		t.Run(claim.ID, func(t *testing.T) {
			if testing.Short() && slow(claim) {
				t.Skip("it samples, or runs the high-precision twin")
			}
			t.Run("built-in", func(t *testing.T) { onBuiltInCases(t, claim) })
			t.Run("property", func(t *testing.T) { asProperty(t, claim) })
		})
	}
}

func TestInvariant(t *testing.T) {
	for _, claim := range paper.Suite().Invariants {
		t.Run(claim.ID, func(t *testing.T) { asProperty(t, claim) })
	}
}

func TestHeadlineInOtherModels(t *testing.T) {
	if testing.Short() {
		t.Skip("it samples")
	}
	for _, model := range paper.Suite().Models {
		for _, claim := range claimsWhere(func(c *checks.Claim) bool { return c.Headline }) {
			t.Run(model+"/"+claim.ID, func(t *testing.T) {
				file, err := checks.Verify(t.Context(), checks.Request{
					Suite: paper.Suite(), Claims: []*checks.Claim{claim}, Given: evidence.Setting{Model: model}, Options: checks.Options{Seed: 1},
				})
				if err != nil {
					t.Fatal(err)
				}
				if result := file.Claims[0]; result.Verdict != evidence.Holds || !result.BuiltIn {
					t.Errorf("%s, built in: %v. %s\n%s", result.Verdict, result.BuiltIn, result.Reason, result.Repeat())
				}
			})
		}
	}
}
