package twin_test

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

func curveOf(t *testing.T, subject golden.Subject) *twin.Curve {
	t.Helper()
	s, model, err := subject.Parse()
	if err != nil {
		t.Fatal(err)
	}
	return must(twin.Analyse(t.Context(), s, model))
}

func TestEveryModelsThresholdsHaveAll25DigitsOfFLINT(t *testing.T) {
	for i, row := range must(golden.LoadReference()).ModelThresholds {
		if testing.Short() && i%6 != 0 {
			continue
		}
		got := must(curveOf(t, row.Subject).Thresholds(t.Context(), 25))
		want := twin.ThresholdValues{
			AMP: rounded(row.AMP, 25), RS: rounded(row.RS, 25), Spinodal: rounded(row.Spinodal, 25),
			Spectral: rounded(row.Spectral, 25), TurningPoints: row.TurningPoints, Jumps: (row.TurningPoints + 1) / 2,
		}
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(want, "Transitions", "Lambda")); diff != "" {
			t.Errorf("%v:\n%s", row.Subject, diff)
		}
	}
}

func TestEveryModelsStationaryPointsAgreeWithFLINT(t *testing.T) {
	for _, row := range must(golden.LoadReference()).ModelSolve {
		points := must(curveOf(t, row.Subject).StationaryPoints(t.Context(), exact(row.Delta), 25))
		best := slices.MinFunc(points, func(a, b twin.StationaryPoint) int { return exact(a.Potential).Cmp(exact(b.Potential)) })
		got, want := []twin.Decimal{best.Potential, best.E, points[len(points)-1].E}, []twin.Decimal{rounded(row.MutualInformation, 25), rounded(row.VectorMMSE, 25), rounded(row.AMPMSE, 25)}
		// AMP leaves E = v where that is unstable.
		if last := len(points) - 1; row.AMPMSE == row.VectorMMSE && last == 1 {
			got[2] = points[0].E
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%v at Δ = %s:\n%s", row.Subject, row.Delta, diff)
		}
	}
}

func TestSwappingRowsAndColumnsDividesEachThresholdByAlpha(t *testing.T) {
	if testing.Short() {
		t.Skip("many integrals")
	}
	const rows, columns = "atoms:0=0.999,2=0.001", "mixture:-1=0.5,normal(1,0.5)=0.5"
	wide := must(curveOf(t, golden.Subject{Prior: rows, Model: "rectangular:10", ColumnPrior: columns}).Thresholds(t.Context(), 12))
	tall := must(curveOf(t, golden.Subject{Prior: columns, Model: "rectangular:0.1", ColumnPrior: rows}).Thresholds(t.Context(), 12))
	for _, pair := range [][2]twin.Decimal{{wide.AMP, tall.AMP}, {wide.RS, tall.RS}, {wide.Spinodal, tall.Spinodal}, {wide.Spectral, tall.Spectral}} {
		if pair[0] == "" || pair[1] == "" || new(big.Rat).Quo(exact(pair[0]), exact(pair[1])).Cmp(big.NewRat(10, 1)) != 0 {
			t.Errorf("%q is not ten times %q", pair[0], pair[1])
		}
	}
}

func TestTheCorrectionHasAll25DigitsOfFLINT(t *testing.T) {
	for _, row := range must(golden.LoadReference()).Correction {
		if got := must(curveOf(t, row.Subject).Correction(t.Context(), exact(row.Delta), 25)); got != twin.Decimal(row.Correction) {
			t.Errorf("%s at Δ = %s: κ is %s, want %s", row.Prior, row.Delta, got, row.Correction)
		}
	}
	for _, subject := range []golden.Subject{{Prior: "sparse-rademacher:1/3"}, {Prior: "bernoulli:0.5", Model: "tensor:3"}} {
		if got := must(curveOf(t, subject).Correction(t.Context(), big.NewRat(1, 9), 10)); got != "" {
			t.Errorf("%v has κ = %s, at a continuous transition or in another model", subject, got)
		}
	}
}

// The values are from mpmath at 36 digits, by Gauss-Legendre panels on the definitions.
func TestGaussianPartsHaveAll25DigitsOfAnotherQuadrature(t *testing.T) {
	for _, c := range []struct {
		prior, snr string
		want       twin.ChannelValues
	}{
		{"gauss-bernoulli:0.1", "7", twin.ChannelValues{MMSE: "0.02874892893259953077312461", Overlap: "0.07125107106740046922687539", Information: "0.1941303013164935787189066"}},
		{"mixture:0=0.5,normal(-2,0.25)=0.2,normal(1,3)=0.25,3=0.05", "40", twin.ChannelValues{MMSE: "0.01389695098642628531323385", Overlap: "2.286103049013573714686766", Information: "1.726853243427381792812885"}},
		{"mixture:0=0.7,normal(0,1)=0.2,normal(0.5,9)=0.1", "1e6", twin.ChannelValues{MMSE: "3.040475110906937346250435e-7", Overlap: "1.124999695952488909306265", Information: "2.844151354373821638544514"}},
		{"mixture:normal(2,1)=1", "3", twin.ChannelValues{MMSE: "0.2500000000000000000000000", Overlap: "4.750000000000000000000000", Information: "0.6931471805599453094172321"}},
	} {
		if got := must(twin.Channel(t.Context(), must(spec.Parse(c.prior)), exact(c.snr), 25)); got != c.want {
			t.Errorf("%s at γ = %s: got %v, want %v", c.prior, c.snr, got, c.want)
		}
	}
}

func TestVeryNarrowGaussiansHaveTheThresholdsOfAtoms(t *testing.T) {
	if testing.Short() {
		t.Skip("many integrals")
	}
	narrow := must(twin.Thresholds(t.Context(), must(spec.Parse("mixture:0=0.98,normal(1,1e-40)=0.02")), 20))
	if diff := cmp.Diff(must(twin.Thresholds(t.Context(), must(spec.Parse("bernoulli:0.02")), 20)), narrow); diff != "" {
		t.Error(diff)
	}
}

func TestAGaussianSignalEvolvesByItsClosedForm(t *testing.T) {
	// With v = 2 and Δ = 1, γ = 2 − E and E = 2/(1 + 2γ). The top eigenvector is already the fixed point, E = Δ/v.
	c := curveOf(t, golden.Subject{Prior: "mixture:normal(0,2)=1"})
	for start, want := range map[twin.Start]twin.Trajectory{
		twin.AsAMP:      {Vector: []twin.Decimal{"0.500000", "0.500000"}, Spike: []twin.Decimal{"1.75000", "1.75000"}},
		twin.FromSignal: {Vector: []twin.Decimal{"0.400000", "0.476190"}, Spike: []twin.Decimal{"1.44000", "1.67800"}},
	} {
		if diff := cmp.Diff(want, must(c.Evolution(t.Context(), big.NewRat(1, 1), start, 1, 6))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestCoupledThresholdsAgreeWithTheReference(t *testing.T) {
	if testing.Short() {
		t.Skip("many integrals")
	}
	const referenceAccuracy = 1e-9
	for _, row := range must(golden.LoadReference()).Coupled {
		if row.L > 16 && (row.L > 32 || row.W < 4) { // The golden table holds more, which the float64 code must match.
			continue
		}
		got := must(curveOf(t, golden.Subject{Prior: row.Prior}).CoupledThreshold(t.Context(), row.W, row.L, 12))
		if math.Abs(got.Float64()/twin.Decimal(row.DeltaCoupled).Float64()-1) > referenceAccuracy {
			t.Errorf("%v: got %s", row, got)
		}
	}
}

func TestFoldsTooCloseToTellApartAreRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("many integrals")
	}
	_, err := curveOf(t, golden.Subject{Prior: "bernoulli:1e-6"}).CoupledThreshold(t.Context(), 1, 24, 20)
	if _, undecided := errors.AsType[*errs.ConvergenceError](err); !undecided || !strings.Contains(err.Error(), "two folds") {
		t.Errorf("got %v", err)
	}
}

func TestFiniteInformationIsThatOfAScalarChannelWhereOneEntryTellsAll(t *testing.T) {
	information := func(prior, snr string) *big.Rat {
		return exact(must(twin.Channel(t.Context(), must(spec.Parse(prior)), exact(snr), 30)).Information)
	}
	finite := func(prior string, n, digits int) twin.Decimal {
		return must(twin.FiniteInformation(t.Context(), must(spec.Parse(prior)), n, big.NewRat(1, 4), digits))
	}
	// At n = 1 only S² is seen, and community:0.2 has the squares ¼ and 4.
	if got, want := finite("community:0.2", 1, 20), rounded(information("atoms:0.25=0.8,4=0.2", "4").FloatString(30), 20); got != want {
		t.Errorf("n = 1: got %s, want %s", got, want)
	}
	// At n = 2 and for signs, only s₁s₂ is seen, at half the signal-to-noise ratio.
	both := information("atoms:1=0.58,-1=0.42", "2")
	if got, want := finite("atoms:-1=0.3,1=0.7", 2, 20), rounded(both.Quo(both, big.NewRat(2, 1)).FloatString(30), 20); got != want {
		t.Errorf("n = 2: got %s, want %s", got, want)
	}
}
