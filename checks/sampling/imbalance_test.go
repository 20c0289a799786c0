package sampling_test

import (
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
)

func TestMostRunsKeepTheirBalanceFromSteadyNOnAndManyLoseItFarBelow(t *testing.T) {
	curve, err := checks.Analyse(t.Context(), evidence.Setting{Prior: "bernoulli:0.02", Model: "tensor:3"})
	if err != nil {
		t.Fatal(err)
	}
	const runs = 100
	a := sampling.AMP{Curve: curve, Delta: 0.55 * curve.Thresholds.AMP, Steps: 12}
	lostAt := func(n float64) (lost int) {
		traces, err := a.Experiment(sampling.Size{N: int(n), Runs: runs}, 1).Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, trace := range traces {
			if trace[a.Steps].MSE > curve.Prior.Variance/2 {
				lost++
			}
		}
		return lost
	}
	if steady, below := lostAt(a.SteadyN()), lostAt(a.SteadyN()/16); steady > runs/4 || below < runs/4 {
		t.Errorf("%d of %d runs are lost at n = %.0f, and %d at a sixteenth of that", steady, runs, a.SteadyN(), below)
	}
}
