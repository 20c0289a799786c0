package judge

import (
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// leastPower is the share of traces without the Onsager term that must fail, for a trace to hold.
const leastPower = 0.9

// zigzagTests has, for each correct code, the contest with the code that lacks the Onsager term.
// A trace fits a correct code if it stays inside its band, and that contest does not go to the fault.
type zigzagTests []*contest

func (j *Judge) testsFor(ctx context.Context, tr trace) (tests zigzagTests, err error) {
	decoy, err := j.cloudOf(ctx, withoutOnsager())
	if err != nil {
		return nil, err
	}
	for _, code := range j.correctCodes() {
		correct, err := j.cloudOf(ctx, code)
		if err != nil {
			return nil, err
		}
		tests = append(tests, newContest(tr, decoy, correct))
	}
	return tests, nil
}

// nearest returns the first correct code that the trace fits, or else the one whose band holds it longest.
func (tests zigzagTests) nearest(tr trace) (nearest comparison) {
	for _, test := range tests {
		c := comparison{cloud: test.rival, breach: test.rival.firstBreach(tr)}
		c.zigzags = c.breach == nil && test.isWonBy(tr)
		if c.fits() {
			return c
		}
		if c.isNearerThan(nearest) {
			nearest = c
		}
	}
	return nearest
}

// comparison is a trace against one correct code.
type comparison struct {
	*cloud
	breach  *breach // nil inside the band
	zigzags bool
}

func (c comparison) fits() bool { return c.breach == nil && !c.zigzags }

func (c comparison) isNearerThan(other comparison) bool {
	return other.cloud == nil || other.breach != nil && (c.breach == nil || c.breach.step > other.breach.step)
}

// weigh decides between holds and inconclusive, for a trace that fits a correct code.
func (j *Judge) weigh(ctx context.Context, f *Finding, tr trace, tests zigzagTests) error {
	fresh := withoutOnsager()
	fresh.detail += ", in other runs than those that the tests have learnt from"
	decoy, err := j.cloudOf(ctx, fresh)
	if err != nil {
		return err
	}
	decoys, rng, failed := decoy.atRealSize(len(tr.runs[0])), j.Seed.Named("power").Rand(), 0
	for _, first := range decoys {
		trial := trace{[][]float64{first}, tr.rounding, tr.pooled}
		for len(trial.runs) < min(len(tr.runs), len(decoys)) {
			trial.runs = append(trial.runs, decoys[rng.IntN(len(decoys))])
		}
		if !tests.nearest(trial).fits() {
			failed++
		}
	}
	effect := 0.0
	for i, mean := range decoy.mean {
		effect = max(effect, math.Abs(mean-tests[0].rival.mean[i]))
	}
	const unrefuted = "nothing contradicts the trace, but "
	f.Power = float64(failed) / float64(len(decoys))
	switch {
	case f.Power >= leastPower:
		f.Verdict, f.Reason = evidence.Holds, fmt.Sprintf("a correct AMP could have produced this trace, and %.0f in 100 without the Onsager term fail", 100*f.Power)
	case j.steps < 3:
		f.Reason = unrefuted + "it ends before a missing Onsager term would show: give a dozen steps"
	case effect < 0.01*j.scale:
		f.Reason = unrefuted + "here the Onsager term hardly changes it: run at a Δ where AMP is neither stuck nor exact"
	default:
		f.Reason = fmt.Sprintf(unrefuted+"only %.0f in 100 without the Onsager term would fail: give more runs or a larger n", 100*f.Power)
		if j.Metric != Moments {
			f.Reason += ", or " + recordMoments
		}
	}
	return nil
}
