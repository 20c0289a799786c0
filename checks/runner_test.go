package checks_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

func verifyOne(t *testing.T, check checks.Check, given evidence.Setting) (evidence.Claim, error) {
	t.Helper()
	claim := &checks.Claim{About: evidence.About{ID: "mine"}, Uses: checks.N, Fixed: []evidence.Setting{{Prior: "rademacher"}}, Check: check}
	file, err := checks.Verify(t.Context(), checks.Request{Claims: []*checks.Claim{claim}, Given: given})
	if err != nil {
		return evidence.Claim{}, err
	}
	return file.Claims[0], nil
}

func TestADecoyIsNeverRejectedByAnError(t *testing.T) {
	claim, err := verifyOne(t, checks.Against(false, []checks.Decoy[bool]{{Name: "broken", Version: true}},
		func(context.Context, *checks.Trial) (checks.Compare[bool], error) {
			return func(broken bool) (checks.Comparisons, error) {
				c := evidence.Comparison{Relation: evidence.Equal}
				c.Add(0, 1, 1, 0)
				if broken {
					c.Add(1, 5, 1, 0)
					return checks.Comparisons{c}, errs.Convergence("diverged")
				}
				return checks.Comparisons{c}, nil
			}, nil
		}), evidence.Setting{})
	if err != nil || claim.Verdict != evidence.Inconclusive || claim.Decoys[0].Rejected {
		t.Errorf("%+v, %v", claim, err)
	}
}

func TestOnlyTheClaimItselfLeavesNotes(t *testing.T) {
	claim, err := verifyOne(t, checks.Against("truth", []checks.Decoy[string]{{Name: "wrong", Version: "decoy"}},
		func(_ context.Context, t *checks.Trial) (checks.Compare[string], error) {
			return func(version string) (checks.Comparisons, error) {
				t.Notef("%s", version)
				return nil, nil
			}, nil
		}), evidence.Setting{})
	if err != nil || !slices.Contains(claim.Cases[0].Notes, "truth") || slices.Contains(claim.Cases[0].Notes, "decoy") {
		t.Errorf("%+v, %v", claim, err)
	}
}

func TestALimitIsBadInputOnlyIfTheUserChoseTheSize(t *testing.T) {
	tooLarge := checks.Plain(func(context.Context, *checks.Trial) (checks.Comparisons, error) { return nil, errs.Limit("too large") })
	if claim, err := verifyOne(t, tooLarge, evidence.Setting{}); err != nil || claim.Verdict != evidence.Inconclusive {
		t.Errorf("own size: %s, %v", claim.Verdict, err)
	}
	var limit *errs.LimitError
	if _, err := verifyOne(t, tooLarge, evidence.Setting{N: 99}); !errors.As(err, &limit) {
		t.Errorf("user's size: %v", err)
	}
}

func TestTheTailsOfACaseSumToItsShareOfTheFalseAlarmRate(t *testing.T) {
	claim, err := verifyOne(t, checks.Plain(func(context.Context, *checks.Trial) (checks.Comparisons, error) {
		c := evidence.Comparison{Relation: evidence.Equal}
		for _, freedom := range []float64{3, 15, 200} {
			c.AddEstimate(0, evidence.Estimate{StandardError: 2, DegreesOfFreedom: freedom}, 0, 0.25)
		}
		return checks.Comparisons{c, c}, nil
	}), evidence.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	rate := 0.0
	for _, c := range claim.Cases[0].Comparisons {
		for i, freedom := range c.DegreesOfFreedom {
			rate += 2 * distuv.StudentsT{Sigma: 2, Nu: freedom}.CDF(0.25-c.Tolerance[i])
		}
	}
	if want := checks.FalseAlarmRate / checks.MaxSampledCases; math.Abs(rate/want-1) > 1e-9 {
		t.Errorf("rate %v, want %v", rate, want)
	}
}

func ExampleVerify() {
	claims, _ := paper.Suite().Find("threshold-order", "vanishing-bias")
	file, _ := checks.Verify(context.Background(), checks.Request{Claims: claims, Given: evidence.Setting{Prior: "atoms:0=0.97,1=0.02,2=0.01"}})
	for _, claim := range file.Claims {
		fmt.Println(claim.ID, claim.Verdict)
	}
	// Output:
	// threshold-order holds
	// vanishing-bias not-applicable
}

func TestARequestWithoutClaimsIsAnErrorThatNamesTheSuite(t *testing.T) {
	if _, err := checks.Verify(t.Context(), checks.Request{}); err == nil || !strings.Contains(err.Error(), "paper.Suite()") {
		t.Error(err)
	}
}
