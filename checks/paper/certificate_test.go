package paper_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

func TestAClaimCitesItsCertificateOrSaysWhyNot(t *testing.T) {
	for _, c := range []struct{ id, prior, proved, noted string }{
		{"threshold-order", "bernoulli:0.02", "exactly 2 turning points", ""},
		{"threshold-order", "atoms:0=0.98999,1=0.01,8=0.00001", "so A3 fails", ""},
		{"threshold-order", "atoms:-1=0.5,1.00000000000001=0.5", "for atoms:-1.000000000000005=0.5,1.000000000000005=0.5, and not", ""},
		{"threshold-order", "atoms:-1=1/2,0=1/3,3=1/6", "", "no certificate"},
		{"threshold-saturation", "bernoulli:0.01", "passes on rings of every length for Δ < 0.0005", ""},
		{"threshold-saturation", "bernoulli:0.3", "at every Δ", ""},
	} {
		claim := verifyOnPrior(t, c.id, c.prior)
		says := func(sentences []string, want string) bool {
			return want == "" || slices.ContainsFunc(sentences, func(s string) bool { return strings.Contains(s, want) })
		}
		if one := claim.Cases[0]; claim.Verdict != evidence.Holds || !says(one.Proved, c.proved) || !says(one.Notes, c.noted) || c.proved == "" && one.Proved != nil {
			t.Errorf("%s on %s: %s (%s), which proves %q and notes %q", c.id, c.prior, claim.Verdict, claim.Reason, one.Proved, one.Notes)
		}
	}
}
