package coupled_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

func setUp(t testing.TB, text string, window, length int) (*replica.Curve, ring.Ring, float64) {
	t.Helper()
	curve, r := setting{prior: text}.on(t, window, length)
	threshold, err := coupled.Threshold(t.Context(), curve, r)
	if err != nil {
		t.Errorf("%s, w = %d, L = %d: %v", text, window, length, err)
	}
	return curve, r, threshold
}

func TestIteratingSticksJustAboveTheThresholdAndNotJustBelow(t *testing.T) {
	for _, text := range []string{
		"bernoulli:0.02", "bernoulli:0.04", "bernoulli:1e-4", "bernoulli:1e-9", "community:0.05", "community:0.18", "community:1e-6",
		"sparse-rademacher:0.08", "sparse-rademacher:0.09", "gauss-bernoulli:0.1", "atoms:0=0.98999,1=0.01,8=0.00001",
		"atoms:0=0.9899,1=0.01,3=0.0001", "atoms:0=0.98999,1=0.01,10=0.00001", "rademacher",
	} {
		for _, shape := range [][2]int{{1, 3}, {1, 8}, {1, 13}, {1, 40}, {2, 9}, {2, 24}, {3, 61}} {
			if testing.Short() && shape[1] > 13 {
				continue
			}
			curve, r := setting{prior: text}.on(t, shape[0], shape[1])
			checkThresholdByIterating(t, curve, r)
		}
	}
}

func checkThresholdByIterating(t *testing.T, curve *replica.Curve, r ring.Ring) {
	t.Helper()
	name := fmt.Sprintf("%v, %v, w = %d, L = %d", curve.Model, curve.Prior, r.Window(), r.Length)
	threshold, err := coupled.Threshold(t.Context(), curve, r)
	if err != nil {
		t.Errorf("%s: %v", name, err)
		return
	}
	// A wave takes some L/margin steps to cross a long ring.
	margin := 1e-5
	if r.Length > 13 {
		margin = 2e-4
	}
	sticks := map[float64]bool{threshold * (1 - margin): false, threshold * (1 + margin): true}
	if math.IsInf(threshold, 1) {
		sticks = map[float64]bool{}
		for _, branch := range curve.Branches[1:] {
			sticks[branch.Start.Delta*(1-margin)] = false
		}
	}
	for delta, want := range sticks {
		wave, err := coupled.Evolve(t.Context(), curve, r, delta, 10_000_000)
		if err != nil || !wave.AtRest || wave.Stuck != want {
			t.Errorf("%s, threshold %v: at %v stuck = %v, at rest = %v, %v", name, threshold, delta, wave.Stuck, wave.AtRest, err)
		}
	}
}

func TestALongRingHasTheLimitOfShorterOnes(t *testing.T) {
	_, _, short := setUp(t, "bernoulli:0.02", 1, 256)
	if _, _, long := setUp(t, "bernoulli:0.02", 1, ring.MaxLength); math.Abs(long/short-1) > coupled.Accuracy {
		t.Errorf("%v at L = 256, %v at the longest", short, long)
	}
}

func TestAFrontHundredsOfBlocksWideStillSaturates(t *testing.T) {
	curve, _, short := setUp(t, "community:0.21", 1, 4096)
	_, _, long := setUp(t, "community:0.21", 1, 16384)
	if limits := curve.Thresholds; !(long < short && short < limits.Spinodal && math.Abs(long/limits.RS-1) < coupled.Accuracy) {
		t.Errorf("%v, then %v, for %+v", short, long, limits)
	}
}

func TestSkippingTheBlocksAtRestChangesNoStep(t *testing.T) {
	const delta = 0.0011
	curve, r, _ := setUp(t, "bernoulli:0.02", 2, 400)
	v, floor := curve.Prior.V, curve.Evolve(0, delta, 500)[500].Overlap
	// Without a seed, a wave from either side of the seam has to wake the blocks across it.
	for _, known := range []int{-1, 100, 290} {
		r.Seeded = known < 0
		state := coupled.NewState(curve.Channel, r, delta, func(mu int) float64 {
			if !r.Seeded && known <= mu && mu < known+10 {
				return v
			}
			return floor
		})
		plain := slices.Clone(state.Overlaps)
		for step := 1; state.Step(); step++ {
			before := slices.Clone(plain)
			for mu := range plain {
				if !r.InSeed(mu) {
					plain[mu], _ = curve.Overlap(r.Average(before, mu) / delta)
				}
			}
			if distance := floats.Distance(plain, state.Overlaps, math.Inf(1)); distance > replica.Accuracy*v {
				t.Fatalf("wave from block %d: step %d is off by %g", known, step, distance)
			}
		}
		if least := slices.Min(state.Overlaps); least < v/2 {
			t.Errorf("wave from block %d: it stopped with an overlap of %g", known, least)
		}
	}
}

func Example() {
	ctx := context.Background()
	curve, _ := replica.Analyse(ctx, prior.MustParse("bernoulli:0.02"))
	r, _ := ring.New(4, 128)
	threshold, _ := coupled.Threshold(ctx, curve, r)
	fmt.Printf("uncoupled %.7f, coupled %.7f, Δ_RS %.7f\n", curve.Thresholds.AMP, threshold, curve.Thresholds.RS)
	// Output: uncoupled 0.0009536, coupled 0.0012362, Δ_RS 0.0012362
}

func BenchmarkThreshold(b *testing.B) {
	for _, shape := range [][2]int{{1, 32}, {1, 10_000}, {4, 128}, {32, 2048}, {64, 1024}} {
		b.Run(fmt.Sprintf("w=%d,L=%d", shape[0], shape[1]), func(b *testing.B) {
			for b.Loop() {
				setUp(b, "bernoulli:0.02", shape[0], shape[1])
			}
		})
	}
}

func BenchmarkThresholdNearATricriticalPoint(b *testing.B) {
	for b.Loop() {
		setUp(b, "community:0.21", 1, 8192)
	}
}

func BenchmarkWaveOnALongRing(b *testing.B) {
	curve, r, _ := setUp(b, "bernoulli:0.02", 1, 10_000)
	for b.Loop() {
		if _, err := coupled.Evolve(b.Context(), curve, r, 0.0011, 1_000_000); err != nil {
			b.Fatal(err)
		}
	}
}
