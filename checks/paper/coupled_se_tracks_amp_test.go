package paper

import (
	"context"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
)

func TestPlainAMPIsStuckOnlyBehindTheBarrierThatIsPredicted(t *testing.T) {
	for _, c := range []struct {
		delta, overstated float64
		want              evidence.Verdict
	}{{1.2, 1, evidence.Holds}, {1.2, 4, evidence.Violated}, {1.001, 1, evidence.Inconclusive}} {
		claim := coupledSETracksAMP()
		claim.Check = checks.Plain(func(ctx context.Context, t *checks.Trial) (checks.Comparisons, error) {
			w, err := newWave(t)
			if err != nil {
				return nil, err
			}
			w.solution.Stationary[1].SNR *= c.overstated
			return w.comparePlain(ctx)
		})
		result := verifyOne(t, claim, evidence.Setting{Prior: communityPrior, Delta: c.delta, N: 3700, Runs: 16, Window: 1, Length: 10})
		if result.Verdict != c.want {
			t.Errorf("%+v: %s (%s)", c, result.Verdict, result.Reason)
		}
	}
}
