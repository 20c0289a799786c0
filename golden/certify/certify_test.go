package certify_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/spikecheck/spikecheck/fuzz/gen"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/golden/certify"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExampleProve() {
	s, _ := spec.Parse("bernoulli:0.02")
	certificate, _ := certify.Prove(context.Background(), s)
	fmt.Println(certificate.Conclusion())
	fmt.Println(certificate.RS.Low.FloatString(13), certificate.RS.High.FloatString(13))
	// Output:
	// Δ(γ) has exactly 2 turning points on (0, ∞), so A3 holds, and Δ_AMP < Δ_RS < Δ_spinodal
	// 0.0012361665375 0.0012361665375
}

// mustEnclose certifies the prior. Each enclosure must hold the value and be at most 1e-9 of it wide.
func mustEnclose(t rapid.TB, prior string, want twin.ThresholdValues) {
	t.Helper()
	mustEncloseIn(t, golden.Subject{Prior: prior}, want)
}

func mustEncloseIn(t rapid.TB, prior golden.Subject, want twin.ThresholdValues) {
	t.Helper()
	c, err := certify.ProveModel(context.Background(), must(spec.Parse(prior.Prior)), spike.MustParse(prior.Model, prior.ColumnPrior))
	if err != nil || c.TurningPoints != want.TurningPoints {
		t.Fatalf("%s: %d turning points (%v), want %d", prior, c.TurningPoints, err, want.TurningPoints)
	}
	for i, proved := range []*certify.Enclosure{c.AMP, c.RS, c.Spinodal} {
		text := []twin.Decimal{want.AMP, want.RS, want.Spinodal}[i]
		value, present := new(big.Rat).SetString(string(text))
		if present != (proved != nil) {
			t.Fatalf("%s: %v encloses %q", prior, proved, text)
		}
		if !present || value.Sign() == 0 && proved.High.Sign() == 0 {
			continue
		}
		// The value is itself rounded, at 32 digits or more, and an exact enclosure is a single point.
		below, _ := new(big.Rat).Quo(new(big.Rat).Sub(value, proved.Low), value).Float64()
		above, _ := new(big.Rat).Quo(new(big.Rat).Sub(proved.High, value), value).Float64()
		if below < -1e-31 || above < -1e-31 || below+above > 1e-9 {
			t.Fatalf("%s: %v reaches %.1e below %s and %.1e above", prior, proved, below, text, above)
		}
	}
}

func TestCertificatesContainTheValuesOfFLINT(t *testing.T) {
	if testing.Short() {
		t.Skip("many proofs")
	}
	for _, row := range must(golden.LoadReference()).Thresholds {
		mustEnclose(t, row.Prior, twin.ThresholdValues{
			AMP: twin.Decimal(row.AMP), RS: twin.Decimal(row.RS), Spinodal: twin.Decimal(row.Spinodal), TurningPoints: row.TurningPoints,
		})
	}
}

func TestCertificatesContainTheHardRowsOfTheGoldenTable(t *testing.T) {
	priors := []string{"bernoulli:0.04139156", "bernoulli:0.04139157", "community:0.2113", "community:1e-10", "atoms:0=0.98,1e-6=0.02"}
	if !testing.Short() {
		priors = append(priors, "community:0.21132486", "sparse-rademacher:0.09641578", "sparse-rademacher:0.001", "atoms:-1=0.05,0.05263158=0.95",
			"atoms:0=0.998999,1=0.001,6=1e-6", "atoms:0=0.9989999899999,1=0.001,40=1e-8,1e4=1e-13")
	}
	for _, prior := range priors {
		entry, found, err := golden.Lookup(golden.Subject{Prior: prior})
		if !found {
			t.Fatalf("%s is not in the table (%v)", prior, err)
		}
		mustEnclose(t, prior, entry.Thresholds)
	}
}

func TestCertificatesContainTheGoldenThresholdsOfTheOtherModels(t *testing.T) {
	if testing.Short() {
		t.Skip("many proofs")
	}
	for _, entry := range must(golden.Table()) {
		if s, model, _ := entry.Parse(); entry.Model != "" && certify.Covers(s, model) {
			mustEncloseIn(t, entry.Subject, entry.Thresholds)
		}
	}
}

func TestCertificatesContainTheTwinsValuesInGeneratedModels(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the twin")
	}
	gen.Check(t, 10, func(t *rapid.T) {
		subject := golden.Subject{Prior: sparsePrior(t), Model: fmt.Sprint("tensor:", rapid.IntRange(3, spike.MaxOrder).Draw(t, "p"))}
		if rapid.Bool().Draw(t, "rectangular") {
			subject.Model = fmt.Sprint("rectangular:3e", rapid.IntRange(-3, 2).Draw(t, "log₁₀ α/3"))
			subject.ColumnPrior = rapid.SampledFrom([]string{"gaussian", "mixture:normal(0.1,2)=1", "rademacher", "community:0.1", "bernoulli:0.02"}).Draw(t, "columns")
		}
		mustEncloseIn(t, subject, must(golden.NewBuilder(context.Background(), subject, 32)).Thresholds)
	})
}

func TestARareAtomBesideHeavyOnesLeavesTheIntervalsNarrow(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the twin")
	}
	// The jump concerns 1e-7 of the mass, while the heavy atoms carry nearly all the entropy.
	const prior = "atoms:-5=6e-5,0=0.73993994,0.08=0.26,145=6e-8"
	mustEnclose(t, prior, must(twin.Thresholds(t.Context(), must(spec.Parse(prior)), 32)))
}

func TestANearlyCentredPriorLeavesTheIntervalsNarrow(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the twin")
	}
	// Δ(γ) has its minimum at a γ so small that the two terms of G cancel.
	const prior = "atoms:-0.5269524986280733=0.99795,256.52304750137193=0.00205"
	mustEnclose(t, prior, must(twin.Thresholds(t.Context(), must(spec.Parse(prior)), 32)))
}

// spikeAndSlab has 99% of its mass at 0, and the rest on atoms from 0.5 to 1.5.
func spikeAndSlab(atoms int) string {
	text := "atoms:0=0.99"
	for k := range atoms - 1 {
		text += fmt.Sprintf(",0.5+%d/%d=0.01/%[2]d", k, atoms-1)
	}
	return text
}

func TestCertificatesContainTheTwinsValuesAtTheEdgesOfTheRange(t *testing.T) {
	if testing.Short() {
		t.Skip("many atoms, and very rare ones")
	}
	for _, prior := range []string{spikeAndSlab(30), "sparse-rademacher:1e-12", "atoms:0=0.5,1e-12=0.5,1=1e-12"} {
		mustEnclose(t, prior, must(twin.Thresholds(t.Context(), must(spec.Parse(prior)), 32)))
	}
}

// sparsePrior draws one heavy atom and a few rare ones, which most often gives turning points.
func sparsePrior(t *rapid.T) string {
	var entries []string
	heavy, moment := "1", "0"
	for _, place := range rapid.SliceOfNDistinct(rapid.IntRange(-12, 30), 1, 3, rapid.ID).Draw(t, "places") {
		mass := fmt.Sprintf("%de-%d", rapid.IntRange(1, 9).Draw(t, "mass"), rapid.IntRange(2, 6).Draw(t, "rarity"))
		entries, heavy = append(entries, fmt.Sprintf("%d+0.5=%s", place, mass)), heavy+"-"+mass
		moment += fmt.Sprintf("+(%d+0.5)*%s", place, mass)
	}
	place := "0"
	if rapid.Bool().Draw(t, "centred") {
		place = "-(" + moment + ")/(" + heavy + ")"
	}
	return "atoms:" + place + "=" + heavy + "," + strings.Join(entries, ",")
}

func TestCertificatesContainTheFiftyDigitValuesOfGeneratedPriors(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the twin")
	}
	gen.Check(t, 12, func(t *rapid.T) {
		prior := sparsePrior(t)
		mustEnclose(t, prior, must(twin.Thresholds(context.Background(), must(spec.Parse(prior)), golden.Digits)))
	})
}

func TestATricriticalPriorIsLeftUndecided(t *testing.T) {
	// The first has v = 2 and E S³ = 4 exactly. The second is within 1e-16 of the tricritical density.
	for _, prior := range []string{"atoms:-1=1/2,0=1/3,3=1/6", "bernoulli:0.0413915651880268"} {
		_, err := certify.Prove(t.Context(), must(spec.Parse(prior)))
		if _, undecided := errors.AsType[*errs.ConvergenceError](err); !undecided || !strings.Contains(err.Error(), "tricritical") {
			t.Errorf("%s: got %v", prior, err)
		}
	}
}

func TestAGaussianPartIsBadInput(t *testing.T) {
	_, err := certify.Prove(t.Context(), must(spec.Parse("gauss-bernoulli:0.1")))
	if _, typed := errors.AsType[*errs.InputError](err); !typed {
		t.Errorf("got %v", err)
	}
}

func TestCancellationStopsAProof(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := certify.Prove(ctx, must(spec.Parse("bernoulli:0.02"))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkProve(b *testing.B) {
	for _, prior := range []string{"bernoulli:0.02", "atoms:0=0.98999,1=0.01,8=0.00001", "bernoulli:1e-60", spikeAndSlab(1000)} {
		s := must(spec.Parse(prior))
		b.Run(fmt.Sprintf("%.32s", prior), func(b *testing.B) {
			for b.Loop() {
				must(certify.Prove(b.Context(), s))
			}
		})
	}
}
