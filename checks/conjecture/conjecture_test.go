package conjecture_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/conjecture"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/fuzz"
)

func Example() {
	suite, _ := conjecture.Conjecture{Expression: "delta_amp > delta_spectral", Assume: []string{"jumps > 0"}}.Suite()
	file, _ := checks.Verify(context.Background(), checks.Request{Suite: suite, Given: evidence.Setting{Prior: "sparse-rademacher:0.08"}})
	fmt.Println(file.Claims[0].Verdict)
	// Output: violated
}

func suiteOf(t *testing.T, expression string, assume ...string) checks.Suite {
	t.Helper()
	suite, err := conjecture.Conjecture{Expression: expression, Assume: assume}.Suite()
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func verify(t *testing.T, suite checks.Suite, given evidence.Setting) []evidence.Claim {
	t.Helper()
	file, err := checks.Verify(t.Context(), checks.Request{Suite: suite, Given: given})
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims
}

func TestAnExpressionMeansWhatItSays(t *testing.T) {
	// bernoulli:0.3 has no jump, so three of its thresholds are +∞.
	for want, expressions := range map[evidence.Verdict][]string{
		evidence.Holds: {
			"0.1 + 0.2 == v", "-2 ** 2 == -4", "2 ^ 3 ^ 2 == 512", "1 / 2 == 0.5", "0 < v < 1", "max(1, v, 3) == 3", "V ≤ 1",
			"delta_rs == inf", "delta_amp <= delta_rs", "delta_rs > 1e300", "jumps >= 0", "not (jumps > 0)", "jumps != 1",
			"a3 and not centred", "centred == (prior_mean == 0)", "jumps == 0 or delta_rs / delta_amp > 1", "(centred ? 1 : 2) == 2",
			`phase == "easy"`, `phase != "hard"`, "mmse(0) == variance", "information(inf) == entropy", "mmse(1e9) > 0", "moment(7) == v",
			"vector_mmse == mmse((v - vector_mmse) / delta)", "atoms == 2 and least_mass == 0.3 and order == 2",
		},
		evidence.Violated: {
			"v == 0.3000000001", "jumps > 0", "jumps < 0", "jumps != 0", "delta_rs < inf", "delta_amp < delta_rs", "delta_rs <= 1e300", "false",
			"centred", "a3 == centred", "0 < v < 0.2", "v > 0 and v > 1", "v > 1 or v > 2", `phase == "hard"`, "mmse(1) == mmse(1 + 1e-9)",
		},
		evidence.Inconclusive: {"delta_rs / delta_amp >= 1", "log(-v) < 0", "mmse(-1) > 0", "moment(0.5) > 0", "alpha > 0", "1 / (v - 0.3) > 0"},
	} {
		for _, expression := range expressions {
			if claim := verify(t, suiteOf(t, expression), evidence.Setting{Prior: "bernoulli:0.3"})[0]; claim.Verdict != want {
				t.Errorf("%s is %s (%s), want %s", expression, claim.Verdict, claim.Reason, want)
			}
		}
	}
}

func TestAnAssumptionMustBeMetBeyondDoubt(t *testing.T) {
	for assumption, want := range map[string]evidence.Verdict{
		"jumps > 0": evidence.NotApplicable, "v < 0.3": evidence.NotApplicable, "log(-v) < 0": evidence.NotApplicable,
		"v == 0.3": evidence.Violated, "jumps <= 0": evidence.Violated,
	} {
		if claim := verify(t, suiteOf(t, "false", assumption), evidence.Setting{Prior: "bernoulli:0.3"})[0]; claim.Verdict != want {
			t.Errorf("under %s: %s, want %s", assumption, claim.Verdict, want)
		}
	}
}

func TestRoundingRefutesNoTrueStatement(t *testing.T) {
	for _, model := range []string{"wigner", "tensor", "rectangular"} {
		suite := suiteOf(t, `mmse(snr) + overlap(snr) == v and v - prior_mean**2 == variance and kurtosis >= 1 + skewness**2 and `+
			`vector_mmse <= amp_mse and (phase != "hard" or delta > delta_amp) and (delta > delta_amp or amp_mse == vector_mmse)`)
		report, err := fuzz.Run(t.Context(), fuzz.Request{Suite: suite, Cases: 100, Seed: 1, Given: evidence.Setting{Model: model}})
		if err != nil || report.Claims[0].Holds != 100 || report.Claims[0].Closest == nil {
			t.Errorf("%s: %v, %+v", model, err, report)
		}
	}
}

func TestASearchInAFamilyShrinksWithinIt(t *testing.T) {
	request := fuzz.Request{Suite: suiteOf(t, "mmse(snr) > variance / 2"), Cases: 30, Given: evidence.Setting{Prior: "atoms:0=1-rho,2=rho"}}
	report, err := fuzz.Run(t.Context(), request)
	if err != nil || len(report.Counterexamples) != 1 {
		t.Fatal(err, report)
	}
	if found := report.Counterexamples[0]; !strings.HasPrefix(found.Prior, "atoms:0=1-") || len(found.Prior) > len(found.Drawn) || found.SNR == 0 || found.Delta != 0 {
		t.Errorf("%+v", found)
	}
}

func TestABadExpressionIsRefusedWithItsCause(t *testing.T) {
	chain := "v"
	for range 60 {
		chain = "(0 < " + chain + " < 1 ? 1 : 0)"
	}
	for expression, cause := range map[string]string{
		"delta_rss > 0": `"delta_rs"`, "mse(1) > 0": `"mmse"`, "v = 1": "== compares", "v": "true or false", "not v > 1": "parentheses", " ": "empty",
		`phase == "soft"`: `"hard"`, "sqrt(1, 2) > 0": "2 arguments", "$env.HOME > 0": "a number is needed", "sum(1..1e9) > 0": "unknown function",
		"let x = 1; x > 0": "true or false", "now() > 0": "unknown function", strings.Repeat("v+", 2000) + "v > 0": "limit", chain + " > 0": "parts",
	} {
		if _, err := (conjecture.Conjecture{Expression: expression}).Suite(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.60s: %v, want %q", expression, err, cause)
		}
	}
}

func TestTheFormulaKeepsTheExpressionsGrouping(t *testing.T) {
	want := `\frac{v - \left(1 - \Delta\right)}{2} \cdot {\left(-v\right)}^{2} \le \Delta_{\mathrm{RS}}\qquad\text{if}\quad \text{jumps} > 0`
	if got := suiteOf(t, "(v - (1 - delta)) / 2 * (-v)**2 <= delta_rs", "jumps > 0").Claims[0].Formula; got != want {
		t.Error(got)
	}
}

func TestTheExampleSuiteHoldsAndRejectsItsDecoys(t *testing.T) {
	text, err := os.ReadFile("../../examples/note.toml")
	if err != nil {
		t.Fatal(err)
	}
	for printed, want := range map[string]evidence.Verdict{
		"0.001236": evidence.Holds, "1.24e-3": evidence.Holds, "0.00123617": evidence.Holds, "0.001237": evidence.Violated, "0.0012360": evidence.Violated,
	} {
		suite, err := conjecture.ParseSuite([]byte(strings.Replace(string(text), "0.001236", printed, 1)), paper.Suite())
		if err != nil || len(suite.Claims) != 4 {
			t.Fatal(err, suite)
		}
		if printed != "0.001236" {
			suite.Claims = suite.Claims[2:3]
		}
		for _, claim := range verify(t, suite, evidence.Setting{}) {
			if claim.Verdict != want || want == evidence.Holds && !claim.Decoys[0].Rejected {
				t.Errorf("with %s, %s is %s: %s", printed, claim.ID, claim.Verdict, claim.Reason)
			}
		}
	}
}

func TestAnErrorInASuiteNamesItsLine(t *testing.T) {
	const head = "title = 'T'\n[[claim]]\nid = 'a'\nexpression = 'v > 0'\n\n[[claim]]\n"
	for entry, want := range map[string]string{
		"id = 'b'\nexpresion = 'v > 0'":                                  `line 8: unknown key "expresion": did you mean "expression"`,
		"id = 'b'\nexpression = v > 0":                                   "line 8",
		"id = 'b'\nexpression = 'v > 0'\ndecoys = [\n'v > 1',\n'w > 1']": "line 11",
		"expression = 'v > 0'\nid = 'a'":                                 "line 8: the id",
		"id = 'b'":                                                       "line 6: a claim needs",
		"expression = 'v > 0'":                                           "line 6: the id",
		"\nbuiltin = 'se-monoton'":                                       `line 8: unknown claim`,
		"builtin = 'se-monotone'\ncases = [\n{prior = 'gaussian'},\n{prior = 'gausian'}]": "line 10: in case 2",
		"builtin = 'se-monotone'\ncases = [{prior = 'gaussian', noise = 1}]":              `line 8: in case 1: unknown field "noise"`,
		"builtin = 'se-monotone'\nmodel = 'tensor:1'":                                     "line 8: the tensor's order",
		"id = 'b'\nvalue = 'v'\nprinted = 0.5":                                            "line 9",
		"id = 'b'\nvalue = 'amp_mse'\nprinted = '0.5'\ncases = [{prior = 'gaussian'}]":    "line 8: \"amp_mse\" depends on delta",
	} {
		if _, err := conjecture.ParseSuite([]byte(head+entry), paper.Suite()); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v, want %s", entry, err, want)
		}
	}
}
