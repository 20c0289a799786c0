package paper_test

import (
	"context"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/agreement"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	table "github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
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
	for prior, last := range map[string]string{"atoms:0=0.98,2=0.015,3=0.005": "coupled threshold", "mixture:normal(1,2)=1": "error on the spike"} {
		claim := verifyOnPrior(t, "golden-agreement", prior)
		if compared := claim.Cases[0].Comparisons; claim.Verdict != evidence.Holds || !strings.HasPrefix(compared[len(compared)-1].Name, last) {
			t.Errorf("%s: %s (%s), after %v", prior, claim.Verdict, claim.Reason, compared[len(compared)-1].Name)
		}
	}
}

// goldenTopics lists the golden values behind each headline claim.
var goldenTopics = map[string][]agreement.Topic{
	"se-tracks-amp":        {agreement.Trajectories},
	"se-monotone":          {agreement.Channel, agreement.Trajectories},
	"mutual-information":   {agreement.Solutions, agreement.Corrections, agreement.FiniteSizes},
	"threshold-order":      {agreement.Thresholds},
	"threshold-saturation": {agreement.Rings},
}

// golden compares the predictions behind a headline claim with every row of the golden table, in every model.
func golden(t *testing.T, claimID string) {
	t.Helper()
	if goldenTopics[claimID] == nil {
		t.Fatalf("%s has no golden values", claimID)
	}
	entries, err := table.Table()
	if err != nil {
		t.Fatal(err)
	}
	compared := map[agreement.Topic]int{}
	for _, entry := range entries {
		curve, err := replica.AnalyseModel(t.Context(), spike.MustParse(entry.Model, entry.ColumnPrior), prior.MustParse(entry.Prior))
		if err != nil {
			t.Fatal(err)
		}
		// The runner turns standard errors into tolerances, and comparisons into a verdict.
		claim := checks.Claim{Models: map[spike.Kind]checks.InModel{curve.Model.Kind: {}}}
		claim.Check = checks.Plain(func(ctx context.Context, _ *checks.Trial) (all checks.Comparisons, _ error) {
			for _, topic := range goldenTopics[claimID] {
				comparisons, err := topic.Compare(ctx, curve, entry)
				if err != nil {
					return nil, err
				}
				all, compared[topic] = append(all, comparisons...), compared[topic]+len(comparisons)
			}
			return all, nil
		})
		result, err := claim.Try(t.Context(), curve, evidence.Setting{}, checks.Options{})
		if verdict, reason := result.Outcome(); err != nil || len(result.Comparisons) > 0 && verdict != evidence.Holds {
			t.Errorf("%v: %s: %s (%v)", entry.Subject, verdict, reason, err)
		}
	}
	for _, topic := range goldenTopics[claimID] {
		if compared[topic] == 0 {
			t.Errorf("topic %d was never compared", topic)
		}
	}
}
