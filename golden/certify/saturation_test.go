package certify_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/spikecheck/spikecheck/fuzz/gen"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/golden/certify"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

func ExampleProveSaturation() {
	s, _ := spec.Parse("bernoulli:0.001")
	saturation, _ := certify.ProveSaturation(context.Background(), s, spike.Model{}, 1)
	fmt.Println(saturation.Coupled.Low.FloatString(8), saturation.Coupled.High.FloatString(8), saturation.RS.Low.FloatString(8))
	// Output: 0.00003313 0.00003313 0.00003327
}

// mustSaturate certifies the subject, and sets thresholds from Newton continuation against the two bounds.
func mustSaturate(t rapid.TB, subject golden.Subject, window int) {
	t.Helper()
	ctx, p, model := context.Background(), prior.MustParse(subject.Prior), spike.MustParse(subject.Model, subject.ColumnPrior)
	curve := must(replica.AnalyseModel(ctx, model, p))
	s, err := certify.ProveSaturation(ctx, p.Spec, model, window)
	if _, undecided := errors.AsType[*errs.ConvergenceError](err); undecided && !curve.SatisfiesA3() {
		return
	}
	if err != nil || (s.Coupled != nil) != curve.Jumps() || !curve.SatisfiesA3() {
		t.Fatalf("%v at w = %d: got %v (%v)", subject, window, s.Coupled, err)
	}
	if s.Coupled == nil {
		return
	}
	low, _ := s.Coupled.Low.Float64()
	high, _ := s.Coupled.High.Float64()
	if high/low-1 > 1e-5 || s.Length == 0 {
		t.Fatalf("%v at w = %d: %v is %.1e wide, from L = %d", subject, window, s.Coupled, high/low-1, s.Length)
	}
	for _, length := range []int{2*window + 1, 8 * window, s.Length / 2, s.Length, s.Length + 1, 4 * s.Length} {
		threshold, most := must(coupled.Threshold(ctx, curve, must(ring.New(window, length)))), high
		if length < s.Length {
			most = math.Inf(1)
		}
		if !(low*(1-coupled.Accuracy) <= threshold && threshold <= most*(1+coupled.Accuracy)) {
			t.Fatalf("%v at w = %d: L = %d has the threshold %v, against %v from L = %d", subject, window, length, threshold, s.Coupled, s.Length)
		}
	}
}

func TestSaturationIsProvedTo1e5ForThePapersExamples(t *testing.T) {
	if testing.Short() {
		t.Skip("long waves")
	}
	mustSaturate(t, golden.Subject{Prior: "bernoulli:0.02"}, 2)
	mustSaturate(t, golden.Subject{Prior: "community:0.05"}, 4)
}

func TestGeneratedCoupledThresholdsLieOnTheRightSideOfTheCertificate(t *testing.T) {
	if testing.Short() {
		t.Skip("long waves")
	}
	gen.Check(t, 6, func(t *rapid.T) {
		model := rapid.SampledFrom([]string{"", "", "tensor:3", "tensor:6", "rectangular:0.5"}).Draw(t, "model")
		mustSaturate(t, golden.Subject{Prior: sparsePrior(t), Model: model}, rapid.IntRange(1, 3).Draw(t, "w"))
	})
}

func TestAShallowLoopIsEnclosedByItsOwnThresholds(t *testing.T) {
	s := must(certify.ProveSaturation(t.Context(), must(spec.Parse("bernoulli:0.04139")), spike.Model{}, 2))
	if s.Coupled.Low.Cmp(s.AMP.Low) != 0 || s.Coupled.High.Cmp(s.RS.High) != 0 || s.Length != 0 {
		t.Errorf("got %+v", s)
	}
}

func TestSaturationNeedsAtomsAndA3(t *testing.T) {
	for _, text := range []string{"gauss-bernoulli:0.1", "atoms:0=0.98999,1=0.01,8=0.00001", "atoms:-1=1/2,0=1/3,3=1/6"} {
		_, err := certify.ProveSaturation(t.Context(), must(spec.Parse(text)), spike.Model{}, 2)
		if _, undecided := errors.AsType[*errs.ConvergenceError](err); !undecided {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func BenchmarkProveSaturation(b *testing.B) {
	s := must(spec.Parse("bernoulli:0.02"))
	for b.Loop() {
		must(certify.ProveSaturation(b.Context(), s, spike.Model{}, 4))
	}
}
