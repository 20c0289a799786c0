package certify

import (
	"context"
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/spikecheck/spikecheck/fuzz/gen"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/interval"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// These tests try each inequality by itself, since a wrong constant could hide in a certificate's slack.

func drawProver(t *rapid.T) (*spec.Spec, *prover, float64) {
	s := gen.Prior(draw.Discrete).Draw(t, "prior").Spec
	gamma := math.Exp2(float64(rapid.IntRange(-24, 44).Draw(t, "4·log₂ γ")) / 4)
	return s, newProver(context.Background(), s, workBudget), gamma
}

func mustMeet(t rapid.TB, name string, a, b enclosure) {
	t.Helper()
	if both := a.Intersect(b); !(both.Lo <= both.Hi) {
		t.Fatalf("%s: %v and %v have nothing in common", name, a, b)
	}
}

func TestTheIntegralsContainTheTwinsValues(t *testing.T) {
	gen.Check(t, 25, func(t *rapid.T) {
		s, p, gamma := drawProver(t)
		want, err := twin.Channel(context.Background(), s, new(big.Rat).Quo(new(big.Rat).SetFloat64(gamma), p.unit), 20)
		if err != nil {
			t.Fatal(err)
		}
		overlap, _ := new(big.Rat).SetString(string(want.Overlap))
		information, _ := new(big.Rat).SetString(string(want.Information))
		at := p.integrate(gamma, true)
		mustMeet(t, "m", at.overlap, interval.FromRat(overlap.Quo(overlap, p.unit)))
		mustMeet(t, "I", p.v.Scale(gamma/2).Sub(at.area), interval.FromRat(information))
	})
}

func TestTheErrorBoundsCoverACoarseQuadrature(t *testing.T) {
	gen.Check(t, 100, func(t *rapid.T) {
		_, p, gamma := drawProver(t)
		coarse, fine := p.trapezoid(gamma, float64(rapid.IntRange(2, 25).Draw(t, "nats")), true), p.trapezoid(gamma, 40, true)
		mustMeet(t, "m", coarse.overlap, fine.overlap)
		mustMeet(t, "m′", coarse.slope, fine.slope)
		mustMeet(t, "m″", coarse.curvature, fine.curvature)
		mustMeet(t, "Ψ", coarse.area, fine.area)
	})
}

// Taylor's formula ties m, m′, m″, Ψ and the bound on m‴ together.
func TestTheBoundOnTheThirdDerivativeCoversTaylorsRemainders(t *testing.T) {
	gen.Check(t, 100, func(t *rapid.T) {
		_, p, gamma := drawProver(t)
		a, b := p.integrate(gamma, true), p.integrate(gamma*(1+math.Exp2(-float64(rapid.IntRange(0, 10).Draw(t, "halvings")))), true)
		third, h := p.thirdDerivative(a, b), halfWidth(a, b).Scale(2)
		mustMeet(t, "m″", b.curvature, a.curvature.Widen(h.Scale(third).Hi))
		mustMeet(t, "m′", b.slope, a.slope.Add(a.curvature.Mul(h)).Widen(h.Square().Scale(third/2).Hi))
		cubic := a.curvature.Mul(h).Div(exactly(6)).Add(a.slope.Scale(0.5)).Mul(h).Add(a.overlap).Mul(h)
		mustMeet(t, "∫m", b.area.Sub(a.area).Scale(2), cubic.Widen(h.Square().Square().Scale(third).Div(exactly(24)).Hi))
	})
}

func TestTheBoundOnTheThirdDerivativeIsSharpForARareAtom(t *testing.T) {
	// While the atom stays hidden, m = ρ² exp(γ).
	p := newProver(t.Context(), prior.MustParse("bernoulli:1e-9").Spec, workBudget)
	if ratio := p.thirdDerivative(p.at(1), p.at(2)) / (1e-18 * math.Exp(2)); !(math.Abs(ratio-1) < 1e-5) {
		t.Errorf("the bound is %g times the largest m‴", ratio)
	}
}

func TestWorkPastTheBudgetIsLeftUndecided(t *testing.T) {
	for _, budget := range []float64{0, 3e4, 1e5} { // before, during and after the search for turning points
		_, err := proveWithin(t.Context(), prior.MustParse("bernoulli:0.02").Spec, budget)
		if _, undecided := errors.AsType[*errs.ConvergenceError](err); !undecided || !strings.Contains(err.Error(), "budget") {
			t.Errorf("with %g terms: got %v", budget, err)
		}
	}
}
