package spec_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

func components(t *testing.T, text string) string {
	t.Helper()
	s, err := spec.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(s.Components, s.ScaleSquared, s.Centred)
}

func TestSpellingsOfOnePriorParseAlike(t *testing.T) {
	for clean, others := range map[string][]string{
		"bernoulli:0.25":        {" Bernoulli : 1/4 ", "atoms:1=.25, 0=0.75,", "atoms:0=0.5;1=25e-2;0=1/4;7=0", "atoms:0=0.7503,1=0.2501"},
		"rademacher":            {"sparse-rademacher:1", "atoms:−1=0.5,+1=0.5", "atoms:-0.999999999999999=0.5,1.000000000000001=0.5"},
		"gauss-bernoulli:0.1":   {"mixture:Normal(0, 1)=0.1,0=0.9", "atoms:normal(0,0)=0.9,normal(0,1)=1-0.9"},
		"atoms:0=0.5,10=0.5":    {"atoms:0=0.5,010=0.5"},
		"sparse-rademacher:0.5": {"atoms:-1=1/4,0=1/2,1=1/4"},
	} {
		for _, other := range others {
			if got, want := components(t, other), components(t, clean); got != want {
				t.Errorf("%q is %s, but %q is %s", other, got, clean, want)
			}
		}
	}
}

func TestBadPriorsGetAnInputErrorThatNamesTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"bernouli:0.1":                `did you mean "bernoulli"`,
		"bernoulli":                   "needs a density",
		"bernoulli:NaN":               `"nan" is not a finite number`,
		"bernoulli:0,1":               `"0,1" is not a finite number`,
		"bernoulli:1":                 "between 0 and 1",
		"bernoulli:1//2":              "not a finite number",
		"community:0":                 "between 0 and 1",
		"bernoulli:1e-99":             "at least 1e-60",
		"atoms:1e40=0.5,1e40+1e5=0.5": "cannot tell from one atom",
		"rademacher:0.5":              "takes no parameter",
		"atoms:":                      "empty",
		"atoms:0=1.5,1=-0.5":          "negative",
		"atoms:0=0.5,1=0.4":           "sum to 0.9",
		"atoms:3=0.5,3=0.5":           "one atom",
		"atoms:0=0,5,1=0,5":           "decimal points",
		"atoms:0=0.5,1e90=0.5":        "leaves float64",
		"atoms:0=0.5,1e-90=0.5":       "leaves float64",
		"atoms:0=0.5,1e-9999999=0.5":  "float64's range",
		"atoms:0=1/0,1=0.5":           "not a finite number",
		"atoms:0=1-rho,1=rho":         "not a finite number",
		"mixture:normal(0)=1":         "normal(MEAN,VARIANCE)",
		"mixture:normal(0,-1)=1":      "negative",
	} {
		var input *errs.InputError
		if _, err := spec.Parse(text); !errors.As(err, &input) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an input error with %q", text, err, cause)
		}
	}
}

func TestTooManyAtomsAreRefused(t *testing.T) {
	var limit *errs.LimitError
	if _, err := spec.Parse("atoms:" + strings.Repeat("1=1,", spec.MaxComponents+1)); !errors.As(err, &limit) {
		t.Errorf("got %v", err)
	}
}

func TestAFamilyNeedsAFreeParameter(t *testing.T) {
	for _, text := range []string{"rademacher", "bernoulli:0.1", "atoms:0=0.5,1=0.5", "bernuli"} {
		if _, err := spec.ParseFamily(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func Example() {
	s, _ := spec.Parse("community:0.2")
	fmt.Println(s.Components[0].Mean, s.Components[1].Mean, s.ScaleSquared, s.Centred, s.Symmetric())
	// Output: -1/5 4/5 25/4 true false
}

func ExampleFamily() {
	family, _ := spec.ParseFamily("atoms:0=1-ρ,2=ρ")
	fmt.Println(family.At(0.25))
	// Output: atoms:0=1-0.25,2=0.25
}

func TestAChangedPriorSaysHowAndHasAnExactText(t *testing.T) {
	for text, want := range map[string]struct{ exact, changes string }{
		"community:0.3":                      {"community:0.3", ""},
		"atoms:1=0.25,-1=0.5,1=0.25,7=0":     {"atoms:1=0.25,-1=0.5,1=0.25,7=0", ""},
		"atoms:-1=0.5,1.00000000000001=0.5":  {"atoms:-1.000000000000005=0.5,1.000000000000005=0.5", "shifted by -5e-15"},
		"atoms:0=0.3333,1=0.6666":            {"atoms:0=1/3,1=2/3", "their sum, 0.9999"},
		"mixture:normal(1e-20,2)=0.9999,3=0": {"mixture:normal(0,2)=1", "their sum, 0.9999; the values were shifted by -1e-20"},
	} {
		s, err := spec.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		changes := strings.Join(s.Changes(), "; ")
		if s.Exact() != want.exact || !strings.Contains(changes, want.changes) || (changes == "") != (want.changes == "") {
			t.Errorf("%s is %s, after %q", text, s.Exact(), changes)
		}
		if again, err := spec.Parse(s.Exact()); err != nil || again.Changes() != nil || components(t, s.Exact()) != components(t, text) {
			t.Errorf("%s does not parse unchanged to the same law (%v)", s.Exact(), err)
		}
	}
}
