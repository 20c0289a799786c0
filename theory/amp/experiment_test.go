package amp_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Each run must also be untouched by the one that used its memory before.
func TestAVariedRunIsThatOfAnExperimentWithItsSettings(t *testing.T) {
	const runs = 6
	p := prior.MustParse("atoms:-1=0.3,2=0.7")
	vary := func(run int) (delta, side float64, steps int) { return 2 + float64(run), float64(run % 2), 4 - run%3 }
	for _, text := range []string{"wigner", "rectangular:2", "tensor:3"} {
		e := amp.Experiment{Model: spike.MustParse(text, ""), Prior: p, N: 50, Steps: 4, Runs: runs, Vary: vary}
		for run, got := range must(e.Run(t.Context())) {
			e.Vary = nil
			e.Delta, e.Side, e.Steps = vary(run)
			if want := must(e.Run(t.Context()))[run]; !reflect.DeepEqual(got, want) {
				t.Errorf("%s, run %d: got %v, want %v", text, run, got, want)
			}
		}
	}
	e := amp.CoupledExperiment{Prior: p, Ring: must(ring.New(1, 5)), N: 20, Steps: 4, Runs: runs, Vary: vary}
	for run, got := range must(e.Run(t.Context())) {
		e.Vary = nil
		e.Delta, e.Side, e.Steps = vary(run)
		if want := must(e.Run(t.Context()))[run]; !reflect.DeepEqual(got, want) {
			t.Errorf("the ring, run %d: got %v, want %v", run, got, want)
		}
	}
}

// A Step of the caller's own makes the experiment take the product, the reaction and the denoiser one after another.
func TestStepsInOnePassAreThoseInSeveral(t *testing.T) {
	for name, e := range map[string]amp.Experiment{
		"from the mean":     {Prior: prior.MustParse("bernoulli:0.3"), Delta: 0.06, Steps: 8},
		"from the spectrum": {Prior: prior.MustParse("rademacher"), Delta: 0.4, Steps: 5},
		"with a side field": {Prior: prior.MustParse("gauss-bernoulli:0.3"), Delta: 0.05, Side: 0.5, Steps: 6},
	} {
		e.N, e.Runs = 9000, 1
		got := must(e.Run(t.Context()))[0]
		e.Step = func(ctx context.Context, run *amp.Run) error { return run.Step(ctx) }
		for step, want := range must(e.Run(t.Context()))[0] {
			// A step rounds its field to float32, and later steps carry that on.
			if !(math.Abs(got[step].Power/want.Power-1) < 1e-6*float64(step+1)) {
				t.Errorf("%s: step %d has the power %v, want %v", name, step, got[step].Power, want.Power)
			}
		}
	}
}

func TestTheErrorIgnoresTheSignOnlyWhereNothingTellsIt(t *testing.T) {
	for _, c := range []struct {
		model, columns string
		side           float64
		// The errors of x = −s, for entries ±1.
		mse, matrixMSE float64
	}{
		{"wigner", "", 0, 0, 0},
		{"wigner", "", 1, 4, 0},
		{"tensor:3", "", 0, 4, 4},
		{"tensor:4", "", 0, 0, 0},
		{"rectangular:1", "rademacher", 0, 0, 0},
		{"rectangular:1", "atoms:-1=0.4,1=0.6", 0, 4, 0},
	} {
		m := must(amp.Experiment{
			Model: spike.MustParse(c.model, c.columns), Prior: prior.MustParse("rademacher"), Delta: 1e-4, N: 20, Runs: 1, Side: c.side,
			Start: func(_ context.Context, run *amp.Run) error {
				floats.ScaleTo(run.Estimate, -1, run.Signal)
				return nil
			},
		}.Run(t.Context()))[0][0]
		if !floats.EqualApprox([]float64{m.MSE, m.MatrixMSE}, []float64{c.mse, c.matrixMSE}, 1e-12) {
			t.Errorf("%+v: got %+v", c, m)
		}
	}
}

func TestAMPStartsFromTheSpectrumExactlyBelowItsThreshold(t *testing.T) {
	p := prior.MustParse("atoms:-2=0.5,2=0.5")
	for _, c := range []struct {
		model     spike.Model
		threshold float64
	}{{spike.Model{}, 16}, {spike.MustParse("rectangular:4", "atoms:-3=0.5,3=0.5"), 72}} {
		for _, share := range []float64{0.99, 1} {
			m := must(amp.Experiment{Model: c.model, Prior: p, Delta: share * c.threshold, N: 60, Runs: 1}.Run(t.Context()))[0][0]
			if (m.Power > 0) != (share < 1) || share == 1 && m.Variance != p.V {
				t.Errorf("%v at %v of its threshold: %+v", c.model, share, m)
			}
		}
	}
}

func TestTheSearchForTheTopTakesAboutThePlannedSteps(t *testing.T) {
	for _, text := range []string{"wigner", "rectangular:3", "rectangular:1/10"} {
		e := amp.Experiment{Model: spike.MustParse(text, ""), Prior: prior.MustParse("rademacher"), Delta: 0.15, N: 5000, Runs: 1}
		e.Start = func(ctx context.Context, run *amp.Run) error {
			// A start that is e times nearer to the outlier, or farther, moves the count by a step or two.
			if steps := must(run.Top(ctx, run.Seed)).Steps; steps > e.TopSteps()+2 || steps < e.TopSteps()/2 {
				t.Errorf("%s: %d steps, planned %d", text, steps, e.TopSteps())
			}
			return nil
		}
		must(e.Run(t.Context()))
	}
}

func TestBadExperimentsAreInputErrorsThatNameTheCause(t *testing.T) {
	top := func(ctx context.Context, run *amp.Run) error { _, err := run.Top(ctx, 1); return err }
	from := func(ctx context.Context, run *amp.Run) error { return run.StartFrom(ctx, run.Signal) }
	tensor := spike.MustParse("tensor:3", "")
	for cause, e := range map[string]amp.Experiment{
		"side channel":          {Side: -1},
		"the most that any":     {Vary: func(int) (float64, float64, int) { return 1, 0, 1 }},
		"never stored":          {Model: tensor, Stored: true},
		"has a spectrum":        {Model: tensor, Start: top},
		"has a spectral start":  {Model: tensor, Start: from},
		"spectral threshold 1":  {Start: from},
		"within a factor 1e100": {Model: spike.MustParse("rectangular:1", "atoms:-1e60=0.5,1e60=0.5")},
	} {
		e.Prior, e.Delta, e.N, e.Runs = prior.MustParse("rademacher"), 2, 10, 1
		var input *errs.InputError
		if _, err := e.Run(t.Context()); !errors.As(err, &input) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}

func TestAStateBuiltByHandIsRefused(t *testing.T) {
	var input *errs.InputError
	if err := new(amp.State).Step(t.Context()); !errors.As(err, &input) {
		t.Error(err)
	}
}
