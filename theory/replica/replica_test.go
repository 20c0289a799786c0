package replica_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func analyse(t testing.TB, text string) *replica.Curve {
	t.Helper()
	curve, err := replica.Analyse(t.Context(), prior.MustParse(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return curve
}

func near(t *testing.T, name any, accuracy float64, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(accuracy, 0)); diff != "" {
		t.Errorf("%v (-want +got):\n%s", name, diff)
	}
}

func evenAtoms(count int) string {
	components := make([]prior.Component, count)
	for k := range components {
		components[k] = prior.Component{Mass: 0.02 / float64(count-1), Mean: 0.5 + float64(k)/float64(count)}
	}
	components[0] = prior.Component{Mass: 0.98}
	return prior.Format(components)
}

func TestAGaussianPriorHasItsClosedForms(t *testing.T) {
	channel := replica.NewChannel(prior.MustParse("mixture:normal(3,2)=1"))
	for _, snr := range []float64{0, 1e-30, 1e-9, 1e-4, 1, 1e6, 1e100} {
		p, mmse := channel.At(snr), 2/(1+2*snr)
		near(t, snr, replica.Accuracy, []float64{mmse, 9 + 2*snr*mmse, mmse * mmse, math.Log1p(2*snr) / 2},
			[]float64{p.MMSE, p.Overlap, p.Slope, channel.Information(snr)})
	}
	curve := analyse(t, "gaussian")
	near(t, "thresholds", 0, replica.Thresholds{AMP: 1, RS: 1, Spinodal: math.Inf(1), Spectral: 1}, curve.Thresholds)
	s, _ := curve.Solve(0.3)
	near(t, "E = Δ", replica.ThresholdAccuracy, 0.3, s.Best.MMSE)
}

// Adding N(0, τ) to a signal is adding noise: with γ′ = γ/(1 + γτ), I = I₀(γ′) + ½ ln(1 + γτ).
func TestGaussiansOfOneWidthReduceToTheirAtoms(t *testing.T) {
	const tau = 0.01
	atoms := replica.NewChannel(prior.MustParse("atoms:0=0.9,1=0.099,5=0.001"))
	blurred := replica.NewChannel(prior.MustParse("mixture:normal(0,0.01)=0.9,normal(1,0.01)=0.099,normal(5,0.01)=0.001"))
	for _, snr := range []float64{1e-7, 1e-3, 1, 30, 1e4, 1e12} {
		shrink := 1 / (1 + snr*tau)
		near(t, snr, replica.Accuracy,
			[]float64{atoms.At(snr*shrink).MMSE*shrink*shrink + tau*shrink, atoms.Information(snr*shrink) + math.Log1p(snr*tau)/2},
			[]float64{blurred.At(snr).MMSE, blurred.Information(snr)})
	}
}

func TestThresholdsScaleWithTheFourthPowerOfTheAtoms(t *testing.T) {
	base := analyse(t, "bernoulli:0.02").Thresholds
	for _, scale := range []float64{1e-70, 3e-6, 7e5, 1e75} {
		got, factor := analyse(t, fmt.Sprintf("atoms:0=0.98,%g=0.02", scale)).Thresholds, math.Pow(scale, 4)
		near(t, scale, replica.ThresholdAccuracy, base,
			replica.Thresholds{AMP: got.AMP / factor, RS: got.RS / factor, Spinodal: got.Spinodal / factor, Spectral: got.Spectral / factor})
	}
}

func TestTurningPointsAreCountedInExtremePriors(t *testing.T) {
	for text, want := range map[string]int{
		"bernoulli:1e-60":                      2,
		"bernoulli:0.04139156":                 2,
		"bernoulli:0.04139157":                 0,
		"sparse-rademacher:1e-9":               2,
		"sparse-rademacher:1e-40":              2,
		"community:1e-12":                      1,
		"community:0.2113248654":               1,
		"community:0.2113248655":               0,
		"atoms:-1=0.95,19.00000000001=0.05":    2,
		"atoms:-1=0.5,1.000000000001=0.5":      0,
		"atoms:-1=0.5,1=0.5,-1e7=1e-40":        0,
		"atoms:1e9=0.5,1000000000.001=0.5":     0,
		"atoms:0=0.98,1=0.01,1.000000001=0.01": 2,
	} {
		if curve := analyse(t, text); len(curve.Turns) != want {
			t.Errorf("%s: turns %v, want %d", text, curve.Turns, want)
		}
	}
}

func TestTheTricriticalDensitiesHaveTheirKnownDigits(t *testing.T) {
	for name, known := range map[string]struct{ rho, halfUnit float64 }{
		"bernoulli":         {0.0413915652, 5e-11},
		"sparse-rademacher": {0.0964157829, 5e-11},
		"community":         {0.5 - math.Sqrt(1.0/12), 1e-13},
		"gauss-bernoulli":   {0.272208, 5e-7},
	} {
		family, _ := spec.ParseFamily(name)
		diagram, err := replica.PhaseDiagram(t.Context(), family, []float64{0.01, 0.02})
		if err != nil || !(math.Abs(diagram.Tricritical-known.rho) <= known.halfUnit) {
			t.Errorf("%s: %.13f, %v", name, diagram.Tricritical, err)
		}
	}
}

func TestTheTableMatchesTheQuadrature(t *testing.T) {
	for _, text := range []string{"bernoulli:1e-9", "community:0.05", "gauss-bernoulli:0.1", "atoms:0=0.98999,1=0.01,8=0.00001"} {
		channel := replica.NewChannel(prior.MustParse(text))
		for snr := 1e-12; snr < 1e6; snr *= 1.07 {
			overlap, _ := channel.Overlap(snr)
			near(t, text, replica.Accuracy, channel.At(snr).Overlap, overlap)
		}
	}
}

func TestValuesOutOfRangeAreInputErrors(t *testing.T) {
	curve := analyse(t, "rademacher")
	var input *errs.InputError
	for _, value := range []float64{math.NaN(), -1, math.Inf(1), 1e300} {
		if _, _, err := curve.Evaluate(value); !errors.As(err, &input) {
			t.Errorf("γ = %v: %v", value, err)
		}
		if _, err := curve.Solve(value); !errors.As(err, &input) {
			t.Errorf("Δ = %v: %v", value, err)
		}
	}
}

func Example() {
	curve, _ := replica.Analyse(context.Background(), prior.MustParse("bernoulli:0.02"))
	fmt.Printf("Δ_AMP %.8f, Δ_RS %.8f\n", curve.Thresholds.AMP, curve.Thresholds.RS)
	solution, _ := curve.Solve(0.0012)
	fmt.Printf("%s phase: MMSE %.6f, AMP %.6f\n", solution.Phase, solution.Best.MMSE, solution.AMP.MMSE)
	// Output:
	// Δ_AMP 0.00095358, Δ_RS 0.00123617
	// hard phase: MMSE 0.006416, AMP 0.019324
}

func ExampleChannel_Evaluate() {
	point, information, _ := replica.NewChannel(prior.MustParse("rademacher")).Evaluate(1000)
	fmt.Printf("%.10e %.10f\n", point.MMSE, information)
	// Output: 2.8202299027e-219 0.6931471806
}
