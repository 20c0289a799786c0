package paper_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
)

func verifyOnPrior(t *testing.T, id, prior string) evidence.Claim {
	t.Helper()
	claims, err := paper.Suite().Find(id)
	if err != nil {
		t.Fatal(err)
	}
	file, err := checks.Verify(t.Context(), checks.Request{Suite: paper.Suite(), Claims: claims, Given: evidence.Setting{Prior: prior}})
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims[0]
}

func TestGoldenAgreementRunsTheTwinOnAPriorOutsideTheTable(t *testing.T) {
	for prior, want := range map[string]evidence.Verdict{"atoms:0=0.97,2=0.02,3=0.01": evidence.Holds, "gaussian": evidence.NotApplicable} {
		if claim := verifyOnPrior(t, "golden-agreement", prior); claim.Verdict != want {
			t.Errorf("%s: %s (%s), want %s", prior, claim.Verdict, claim.Reason, want)
		}
	}
}

func TestThresholdOrderCitesACertificateOrSaysWhyNot(t *testing.T) {
	for prior, want := range map[string]string{
		"bernoulli:0.02":                   "exactly 2 turning points",
		"atoms:0=0.98999,1=0.01,8=0.00001": "so A3 fails",
		"atoms:-1=1/2,0=1/3,3=1/6":         "no certificate",
	} {
		claim := verifyOnPrior(t, "threshold-order", prior)
		if notes := claim.Cases[0].Notes; claim.Verdict != evidence.Holds || !slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, want) }) {
			t.Errorf("%s: %s (%s), with the notes %q", prior, claim.Verdict, claim.Reason, notes)
		}
	}
}
