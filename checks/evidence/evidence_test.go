package evidence_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// compared predicts 0 with a tolerance of 1.
func compared(relation evidence.Relation, measured float64) evidence.Comparison {
	c := evidence.Comparison{Name: "x", Relation: relation}
	c.Add(0, measured, 0, 1)
	return c
}

// measuredCase has one comparison, and decoys a, b, … that measure the given values.
func measuredCase(measured float64, decoys ...float64) evidence.Case {
	c := evidence.Case{Comparisons: []evidence.Comparison{compared(evidence.Equal, measured)}}
	for i, value := range decoys {
		c.Decoys = append(c.Decoys, evidence.DecoyTrial{Name: string(rune('a' + i)), Comparison: compared(evidence.Equal, value)})
	}
	return c
}

func TestVerdictsFollowFromTheNumbers(t *testing.T) {
	blunt, unfinished := measuredCase(0, 5, 5), measuredCase(2)
	blunt.Comparisons[0].Resolution, unfinished.Undecided = 0.5, "slow"
	for name, c := range map[string]struct {
		builtIn bool
		cases   []evidence.Case
		want    evidence.Verdict
	}{
		"each decoy falls on some case":          {true, []evidence.Case{measuredCase(1, 5, 0), measuredCase(-1, 0, 5)}, evidence.Holds},
		"a decoy survives the built-in cases":    {true, []evidence.Case{measuredCase(0, 5, 1)}, evidence.Inconclusive},
		"one decoy is enough on a user's prior":  {false, []evidence.Case{measuredCase(0, 5, 1)}, evidence.Holds},
		"no decoy falls":                         {false, []evidence.Case{measuredCase(0, 1, 1)}, evidence.Inconclusive},
		"NaN rejects no decoy":                   {false, []evidence.Case{measuredCase(0, math.NaN(), math.NaN())}, evidence.Inconclusive},
		"NaN supports no claim":                  {false, []evidence.Case{measuredCase(math.NaN(), 5, 5)}, evidence.Inconclusive},
		"one violation outweighs all":            {true, []evidence.Case{{Undecided: "slow"}, measuredCase(0, 5, 5), measuredCase(1.01)}, evidence.Violated},
		"an unfinished case can still violate":   {true, []evidence.Case{unfinished}, evidence.Violated},
		"an undecided case is not passed over":   {true, []evidence.Case{measuredCase(0, 5, 5), {Undecided: "slow"}}, evidence.Inconclusive},
		"an inapplicable case is":                {true, []evidence.Case{measuredCase(0, 5, 5), {NotApplicable: "A3"}}, evidence.Holds},
		"nothing applies":                        {true, []evidence.Case{{NotApplicable: "A3"}}, evidence.NotApplicable},
		"the tolerance is wider than is of use":  {true, []evidence.Case{blunt}, evidence.Inconclusive},
		"a case that compares nothing is no use": {false, []evidence.Case{{}}, evidence.Inconclusive},
		"nor is a claim without cases":           {false, nil, evidence.Inconclusive},
	} {
		claim := evidence.Claim{Verdict: "forged", BuiltIn: c.builtIn, Cases: c.cases, Decoys: []evidence.Decoy{{Name: "a", Rejected: true}, {Name: "b", Rejected: true}}}
		claim.Derive()
		if claim.Verdict != c.want || (claim.Reason == "") != (c.want == evidence.Holds) {
			t.Errorf("%s: %s (%s), want %s", name, claim.Verdict, claim.Reason, c.want)
		}
	}
}

func TestAGrossDecoyMustFallUnlessItIsTheClaimItself(t *testing.T) {
	same := measuredCase(0, 5)
	same.Coinciding = []string{"b"}
	for want, cases := range map[string][]evidence.Case{
		"holds: 2/2 decoys rejected":                                    {measuredCase(0, 5, 5)},
		"inconclusive: 1/2 decoys rejected; survived: “b”":              {same, measuredCase(0, 5, 1)},
		"holds: 1/2 decoys rejected; no different here: “b”":            {same, {NotApplicable: "A3"}},
		"inconclusive: 1/2 decoys rejected; survived: “b”; left out: y": {{Comparisons: same.Comparisons, Decoys: same.Decoys, LeftOut: []evidence.Remark{{Title: "y"}}}},
	} {
		claim := evidence.Claim{Cases: cases, Decoys: []evidence.Decoy{{Name: "a"}, {Name: "b", Gross: true}}}
		claim.Derive()
		if got := fmt.Sprintf("%s: %s", claim.Verdict, claim.Power()); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
}

func TestSensitivityIsTheLeastChangeOfAKeyPredictionThatIsRejected(t *testing.T) {
	key, other := evidence.Comparison{Relation: evidence.Equal, Key: true}, evidence.Comparison{Relation: evidence.Equal}
	key.Add(1, 10.1, 10, 0.5)
	key.Add(2, 3.98, 4, 0.1)
	other.Add(0, 1, 1, 1e-9)
	claim := evidence.Claim{Cases: []evidence.Case{{Comparisons: []evidence.Comparison{other, key}}}}
	claim.Derive()
	if point, _ := claim.Featured(); point.Index != 1 || claim.Power() != "sensitivity 3%; no decoys" || claim.Cases[0].Sensitivity != claim.Sensitivity {
		t.Fatalf("%s, featuring %s", claim.Power(), point)
	}
	for factor, want := range map[float64]evidence.Verdict{1 + 0.0301: evidence.Violated, 1 - 0.0301: evidence.Violated, 1 - 0.0299: evidence.Holds} {
		key.Predicted[1] = 4 * factor
		claim.Derive()
		if claim.Verdict != want {
			t.Errorf("a prediction times %v is %s", factor, claim.Verdict)
		}
	}
}

func TestABoundIsOnlyBrokenOnItsOwnSide(t *testing.T) {
	for relation, want := range map[evidence.Relation][2]float64{evidence.Equal: {3, 3}, evidence.AtMost: {0, 3}, evidence.AtLeast: {3, 0}} {
		below, _ := evidence.Worst(compared(relation, -3))
		above, _ := evidence.Worst(compared(relation, 3))
		if got := [2]float64{below.Deviation(), above.Deviation()}; got != want {
			t.Errorf("%s: deviations %v, want %v", relation, got, want)
		}
	}
}

func TestEveryFloatSurvivesStorage(t *testing.T) {
	want := evidence.Numbers{0.1, 5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	stored, err := json.Marshal(want)
	var got evidence.Numbers
	if err == nil {
		err = json.Unmarshal(stored, &got)
	}
	if err != nil || !cmp.Equal(want, got, cmpopts.EquateNaNs()) || !strings.HasSuffix(string(stored), `"Infinity","-Infinity",null]`) {
		t.Errorf("stored %s, read %v, %v", stored, got, err)
	}
}

func TestUnreadableEvidenceIsAnInputErrorThatNamesTheCause(t *testing.T) {
	for stored, cause := range map[string]string{
		`{"format":1,"claims":[{"id":"a"`: "cut off",
		`{"format":2,"claims":7}`:         "upgrade",
		`{"mmse":1}`:                      "not evidence",
		`{"format":1}`:                    "no claim",
		`{"format":1,"claims":[{"cases":[{"comparisons":[{"relation":"near"}]}]}]}`:                 `relation "near"`,
		`{"format":1,"claims":[{"cases":[{"comparisons":[{"relation":"equal","measured":[1]}]}]}]}`: "differ in length",
	} {
		var input *errs.InputError
		if _, err := evidence.Parse([]byte(stored)); !errors.As(err, &input) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", stored, err, cause)
		}
	}
}

// The stored files were written by the releases that introduced their formats. They must never be rewritten.
func TestReleasedEvidenceOpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	file, err := evidence.Parse(stored)
	if err != nil {
		t.Fatal(err)
	}
	again, err := json.Marshal(file)
	var want, got any
	if err := errors.Join(err, json.Unmarshal(stored, &want), json.Unmarshal(again, &got)); err != nil {
		t.Fatal(err)
	}
	derived := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return key == "reason" || key == "sensitivity" || key == "suite" })
	if diff := cmp.Diff(want, got, derived); diff != "" || file.Suite.Source != "arXiv:1812.02537" {
		t.Error(file.Suite, diff)
	}
}

func ExampleParse() {
	file, _ := evidence.Parse([]byte(`{"format": 1, "claims": [{"id": "mine", "verdict": "holds", "cases": [{"prior": "rademacher",
		"comparisons": [{"name": "error", "relation": "equal", "x": [0], "measured": [0.52], "predicted": [0.5], "tolerance": [0.01]}]}]}]}`))
	fmt.Println(file.Claims[0].Verdict)
	fmt.Println(file.Claims[0].Reason)
	// Output:
	// violated
	// rademacher: error: measured 0.52, predicted 0.5, tolerance 0.01
}
