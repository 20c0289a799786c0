package paper_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/google/go-cmp/cmp"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
)

var update = flag.Bool("update", false, "rewrite docs/claims.md")

// defaultRun is the evidence of verify.
func defaultRun(t *testing.T) *evidence.File {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs every claim's evidence")
	}
	file := &evidence.File{NotChecked: paper.Suite().Omissions}
	for _, claim := range paper.Suite().Claims {
		file.Claims = append(file.Claims, onBuiltInCases(t, claim))
	}
	return file
}

func TestTheSampledCasesStayWithinTheFalseAlarmRate(t *testing.T) {
	fixed := 0
	for _, claim := range paper.Suite().Claims {
		if claim.Samples() {
			fixed += len(claim.Fixed)
		}
	}
	if fixed > checks.MaxSampledCases {
		t.Errorf("%d fixed cases sample", fixed)
	}
}

func TestEachRemarkOnThePapersWordingIsBackedByAClaimThatHolds(t *testing.T) {
	want := map[string]string{
		"threshold-saturation": "w = 4 and L = 32 it is 0.001282277, which is 3.7% above",
		"stationary-points":    "AMP's error is 0.0105144 where the minimiser's is 0.00978899",
		"vanishing-bias":       "community:0.05 at Δ = 1.2 the factor is 0.833333",
		"sparse-example":       "at ρ = 0.0412 it still runs from",
		"spectral-transition":  "Δ below v²",
	}
	for _, claim := range defaultRun(t).Claims {
		text := ""
		for _, remark := range remarksOf(claim) {
			text += remark.Text
		}
		if phrase, expected := want[claim.ID]; expected && (claim.Verdict != evidence.Holds || !strings.Contains(text, phrase)) {
			t.Errorf("%s is %s and remarks %q, want %q", claim.ID, claim.Verdict, text, phrase)
		}
	}
}

// remarksOf returns the first remark of each title.
func remarksOf(claim evidence.Claim) (remarks []evidence.Remark) {
	for _, each := range claim.Cases {
		for _, remark := range each.Remarks {
			if !slices.ContainsFunc(remarks, func(r evidence.Remark) bool { return r.Title == remark.Title }) {
				remarks = append(remarks, remark)
			}
		}
	}
	return remarks
}

func TestTheManualDescribesTheClaimsAsTheyAre(t *testing.T) {
	page := template.Must(template.New("claims.md.tmpl").Funcs(template.FuncMap{
		"remarks": remarksOf, "join": strings.Join,
		"priors": func(claim evidence.Claim) (priors []string) {
			for _, each := range claim.Cases {
				if quoted := "`" + each.Prior + "`"; !slices.Contains(priors, quoted) {
					priors = append(priors, quoted)
				}
			}
			return priors
		},
		"origins": func(claim evidence.Claim) (origins []string) {
			for _, each := range claim.Cases {
				for _, comparison := range each.Comparisons {
					origins = append(origins, comparison.Origin)
				}
			}
			slices.Sort(origins)
			return slices.Compact(origins)
		},
	}).ParseFiles("testdata/claims.md.tmpl"))
	var want strings.Builder
	if err := page.Execute(&want, defaultRun(t)); err != nil {
		t.Fatal(err)
	}
	const path = "../../docs/claims.md"
	if *update {
		if err := os.WriteFile(path, []byte(want.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if diff := cmp.Diff(want.String(), string(got)); err != nil || diff != "" {
		t.Errorf("run go generate ./checks/paper: %v\n%s", err, diff)
	}
}
