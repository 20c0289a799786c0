package twin_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func exact[T ~string](text T) *big.Rat {
	x, _ := new(big.Rat).SetString(string(text))
	return x
}

// rounded shortens a longer decimal.
func rounded[T ~string](text T, digits int) twin.Decimal {
	if text == "" {
		return ""
	}
	return bigfloat.RoundRat(exact(text), digits, big.ToNearestEven)
}

func ExampleChannel() {
	s, _ := spec.Parse("rademacher")
	values, _ := twin.Channel(context.Background(), s, big.NewRat(1000, 1), 25)
	fmt.Println(values.MMSE)
	// Output: 2.820229902733583906739060e-219
}

func TestChannelHasAll32DigitsOfFLINT(t *testing.T) {
	for _, row := range must(golden.LoadReference()).Channel {
		got := must(twin.Channel(t.Context(), must(spec.Parse(row.Prior)), exact(row.SNR), 32))
		want := twin.ChannelValues{MMSE: rounded(row.MMSE, 32), Overlap: rounded(row.Overlap, 32), Information: rounded(row.Information, 32)}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s at γ = %s:\n%s", row.Prior, row.SNR, diff)
		}
	}
}

func TestThresholdsHaveAll32DigitsOfFLINT(t *testing.T) {
	for i, row := range must(golden.LoadReference()).Thresholds {
		if testing.Short() && i%5 != 0 {
			continue
		}
		got := must(twin.Thresholds(t.Context(), must(spec.Parse(row.Prior)), 32))
		want := twin.ThresholdValues{
			AMP: rounded(row.AMP, 32), RS: rounded(row.RS, 32), Spinodal: rounded(row.Spinodal, 32),
			Spectral: rounded(row.Spectral, 32), TurningPoints: row.TurningPoints, Jumps: (row.TurningPoints + 1) / 2,
		}
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(want, "Transitions", "Lambda")); diff != "" {
			t.Errorf("%s:\n%s", row.Prior, diff)
		}
	}
}

func TestStationaryPointsAndPotentialAgreeWithFLINT(t *testing.T) {
	for i, row := range must(golden.LoadReference()).Solve {
		if testing.Short() && i%5 != 1 {
			continue
		}
		points := must(curveOf(t, golden.Subject{Prior: row.Prior}).StationaryPoints(t.Context(), exact(row.Delta), 32))
		if len(points) != len(row.StationaryPoints) {
			t.Fatalf("%s at Δ = %s: got %v, want %v", row.Prior, row.Delta, points, row.StationaryPoints)
		}
		for k, point := range points {
			if point.E != rounded(row.StationaryPoints[k], 32) {
				t.Errorf("%s at Δ = %s: E is %s, want %s", row.Prior, row.Delta, point.E, row.StationaryPoints[k])
			}
			if point.E != rounded(row.VectorMMSE, 32) {
				continue
			}
			if want := rounded(row.MutualInformation, 32); point.Potential != want {
				t.Errorf("%s at Δ = %s: the potential is %s, want %s", row.Prior, row.Delta, point.Potential, want)
			}
		}
	}
}

func TestValuesAtOrBesideATieRoundCorrectly(t *testing.T) {
	for _, c := range []struct {
		prior, snr string
		digits     int
		want       twin.ChannelValues
	}{
		{"bernoulli:0.5", "0", 1, twin.ChannelValues{MMSE: "0.2", Overlap: "0.2", Information: "0"}},
		// ¼ ∓ γ/16 and γ/8 − γ²/64.
		{"bernoulli:0.5", "2e-60", 1, twin.ChannelValues{MMSE: "0.2", Overlap: "0.3", Information: "2e-61"}},
		// The overlap is just under 0.35, which would itself round to 0.4.
		{"bernoulli:0.35", "40000", 1, twin.ChannelValues{MMSE: "1e-2174", Overlap: "0.3", Information: "0.6"}},
		// The mmse is √(π/2γ) exp(−γ/2) to within 1/γ.
		{"rademacher", "1e8", 5, twin.ChannelValues{MMSE: "1.0067e-21714728", Overlap: "1.0000", Information: "0.69315"}},
	} {
		if got := must(twin.Channel(t.Context(), must(spec.Parse(c.prior)), exact(c.snr), c.digits)); got != c.want {
			t.Errorf("%s at γ = %s: got %v, want %v", c.prior, c.snr, got, c.want)
		}
	}
	got := must(twin.Thresholds(t.Context(), must(spec.Parse("sparse-rademacher:0.5")), 1))
	if got.AMP != "0.2" || got.RS != "0.2" || got.Spectral != "0.2" || got.Lambda != [4]twin.Decimal{"4", "4", "", "4"} {
		t.Errorf("v² = ¼ rounds to %+v", got)
	}
}

func TestTurningPointsAreFoundBesideATricriticalPoint(t *testing.T) {
	for prior, want := range map[string]int{
		// ½ − √(1/12) = 0.21132486540518711774542560974902…
		"community:0.211324865405187117745425609749": 1,
		"community:0.211324865405187117745425609750": 0,
		"bernoulli:0.0413915651":                     2,
		"bernoulli:0.0413915653":                     0,
	} {
		if got := must(twin.Thresholds(t.Context(), must(spec.Parse(prior)), 12)).TurningPoints; got != want {
			t.Errorf("%s has %d turning points, want %d", prior, got, want)
		}
	}
}

func TestBadInputGetsATypedError(t *testing.T) {
	atoms, one := must(spec.Parse("rademacher")), big.NewRat(1, 1)
	second := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"I/n at n = 3": second(twin.FiniteInformation(t.Context(), atoms, 3, one, 10)),
		"L = 2w":       second(curveOf(t, golden.Subject{Prior: "rademacher"}).CoupledThreshold(t.Context(), 2, 4, 10)),
		"no digits":    second(twin.Channel(t.Context(), atoms, one, 0)),
		"101 digits":   second(twin.Channel(t.Context(), atoms, one, 101)),
		"negative γ":   second(twin.Channel(t.Context(), atoms, big.NewRat(-1, 1), 10)),
		"Δ = 0":        second(curveOf(t, golden.Subject{Prior: "rademacher"}).StationaryPoints(t.Context(), new(big.Rat), 10)),
	} {
		if _, typed := errors.AsType[*errs.InputError](err); !typed {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, typed := errors.AsType[*errs.LimitError](second(twin.Channel(t.Context(), atoms, exact("1e300"), 10))); !typed {
		t.Error("an mmse beyond big.Float's range is not refused")
	}
}

func TestCancellationStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := twin.Thresholds(ctx, must(spec.Parse("bernoulli:0.02")), 100); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkChannel(b *testing.B) {
	s := must(spec.Parse("atoms:-3=0.1,-1=0.2,0=0.4,1e-9=0.2,2=0.09999,9=1e-5"))
	for _, digits := range []int{20, 50, 100} {
		b.Run(fmt.Sprint(digits), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(twin.Channel(b.Context(), s, big.NewRat(2, 1), digits))
			}
		})
	}
}

func BenchmarkThresholds(b *testing.B) {
	s := must(spec.Parse("bernoulli:0.02"))
	for b.Loop() {
		must(twin.Thresholds(b.Context(), s, 50))
	}
}
