package certify

import (
	"context"
	"errors"
	"fmt"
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
	"github.com/spikecheck/spikecheck/theory/spike"
)

// These tests try each inequality by itself, since a wrong constant could hide in a certificate's slack.

// ladder has evenly spaced atoms whose masses fall like a power. At a large γ they form one long group.
func ladder(atoms, power int) *spec.Spec {
	masses, sum := make([]float64, atoms), 0.0
	for k := range masses {
		masses[k] = math.Pow(float64(k+1), -float64(power))
		sum += masses[k]
	}
	text := "atoms:"
	for k, mass := range masses {
		text += fmt.Sprintf("%d=%.6g,", k, mass/sum)
	}
	return prior.MustParse(text).Spec
}

func drawProver(t *rapid.T) (*spec.Spec, *prover, float64) {
	s, octaves := gen.Prior(draw.Discrete).Draw(t, "prior").Spec, rapid.IntRange(-24, 44)
	if rapid.IntRange(0, 2).Draw(t, "kind") == 2 {
		s, octaves = ladder(rapid.IntRange(10, 40).Draw(t, "atoms"), rapid.IntRange(0, 8).Draw(t, "power")), rapid.IntRange(30, 64)
	}
	gamma := math.Exp2(float64(octaves.Draw(t, "4·log₂ γ")) / 4)
	return s, newProver(context.Background(), s, spike.Model{}, workBudget), gamma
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
		at := p.integrate(gamma, p.origin, true)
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
		mustMeet(t, "E Q²", coarse.spread, fine.spread)
		mustMeet(t, "Ψ", coarse.area, fine.area)
	})
}

// posteriorAt returns the output's density, the posterior's variance and Q, straight from their definitions.
func posteriorAt(p *prover, gamma, y float64) (density, variance, spread float64) {
	weights := make([]float64, len(p.atoms))
	for k, a := range p.atoms {
		z := y - math.Sqrt(gamma)*a.place.Mid()
		weights[k] = a.mass.Mid() * math.Exp(-z*z/2) / math.Sqrt(2*math.Pi)
		density += weights[k]
	}
	for k := range p.atoms {
		distance := 0.0
		for j := k - 1; j >= 0; j-- {
			distance += p.atoms[j+1].gap.Mid()
			pair := weights[j] / density * weights[k] / density * distance * distance
			variance, spread = variance+pair, spread+pair*distance*distance
		}
	}
	return density, variance, spread
}

func TestTheSpreadAndTheGreatestVarianceFollowTheirDefinitions(t *testing.T) {
	for _, s := range []*spec.Spec{ladder(2, 0), ladder(2, 20), ladder(12, 0), ladder(12, 6)} {
		p := newProver(t.Context(), s, spike.Model{}, workBudget)
		for _, gamma := range []float64{0, 0.5, 30, 900} {
			const step = 1. / 128 // The rule's error is far below the sum's rounding, under 1e-11.
			want, greatest := 0.0, 0.0
			for y := -12.0; y < math.Sqrt(gamma)+12; y += step {
				density, variance, spread := posteriorAt(p, gamma, y)
				want, greatest = want+step*density*spread*spread, max(greatest, gamma*variance)
			}
			mustMeet(t, "E Q²", p.integrate(gamma, p.origin, false).spread, exactly(want).Widen(1e-11*want))
			if bound := p.newGroup(0, len(p.atoms), exactly(gamma).Sqrt()).greatestVariance(); greatest > bound*(1+1e-11) {
				t.Errorf("%s at γ = %g: the variance reaches %g, past V = %g", s.Text, gamma, greatest, bound)
			}
		}
	}
}

func TestEachBoundOnACellHoldsAtItsPoints(t *testing.T) {
	gen.Check(t, 100, func(t *rapid.T) {
		_, p, gamma := drawProver(t)
		width := gamma * math.Exp2(-float64(rapid.IntRange(0, 8).Draw(t, "halvings")))
		a, b := p.integrate(gamma, p.origin, false), p.integrate(gamma+width, p.origin, false)
		for _, at := range []point{a, p.integrate(gamma+width/2, a, false), b} {
			if growth, splits := p.thirdByGrowth(a, b), p.thirdBySplits(a, b); !(at.spread.Lo <= min(growth, splits)) {
				t.Fatalf("E Q² is %v at γ = %g, past the bound %g or %g", at.spread, at.gamma, growth, splits)
			}
			if e, greatest := at.slope.Scale(at.gamma).Div(at.overlap), p.greatestElasticity(a); !(e.Lo <= greatest.Hi) {
				t.Fatalf("γm′/m is %v at γ = %g, past the bound %v", e, at.gamma, greatest)
			}
			if least := leastSlope(a, b); !(least.Lo <= at.slope.Hi) {
				t.Fatalf("m′ is %v at γ = %g, under the bound %v", at.slope, at.gamma, least)
			}
		}
	})
}

func TestACellsEnclosuresReachTheExtremaInsideIt(t *testing.T) {
	// Between them these cells hold an extremum of each of G, m′ and m″.
	p := newProver(t.Context(), prior.MustParse("bernoulli:0.02").Spec, spike.Model{}, workBudget)
	for gamma := 0.5; gamma < 30; gamma += 0.25 {
		a, at, b := p.integrate(gamma-0.25, p.origin, false), p.integrate(gamma, p.origin, false), p.integrate(gamma+0.25, p.origin, false)
		third := p.thirdDerivative(a, b)
		mustMeet(t, "m″", at.curvature, curvatureBetween(a, b, third))
		mustMeet(t, "m′", at.slope, interpolate(a, b, a.slope, b.slope, third))
		mustMeet(t, "G", at.turn, turnBetween(a, b, third))
	}
}

func TestTheStepAndTheSightOfAGridErrWithinTheirBounds(t *testing.T) {
	const gamma, radius = 900, 9
	p := newProver(t.Context(), ladder(12, 2), spike.Model{}, workBudget)
	g, want := p.newGroup(0, len(p.atoms), exactly(gamma).Sqrt()), p.integrate(gamma, p.origin, false)
	sum := func(mesh *grid) (at point) {
		at.add(mesh.sumBlocks(0, mesh.blocks), exactly(mesh.step).Div(interval.Pi().Scale(2).Sqrt()))
		return at
	}
	for _, step := range []float64{0.125, 0.25, 0.5, 1} {
		slack := stepError(1/math.Sqrt(g.greatestVariance()), step).Add(tailError(radius))
		mustMeet(t, "m′", sum(newGrid(g, step, radius, false)).slope.Widen(slack.Hi), want.slope)
	}
	whole, short := newGrid(g, 0.125, 1, true), newGrid(g, 0.125, 1, true)
	short.sight = 5
	mustMeet(t, "m", sum(short).overlap, sum(whole).overlap)
	mustMeet(t, "m′", sum(short).slope, sum(whole).slope)
	mustMeet(t, "∫D", sum(short).area, sum(whole).area)
}

// Taylor's formula ties m, m′, m″, Ψ and the bound on m‴ together.
func TestTheBoundOnTheThirdDerivativeCoversTaylorsRemainders(t *testing.T) {
	gen.Check(t, 100, func(t *rapid.T) {
		_, p, gamma := drawProver(t)
		a, b := p.integrate(gamma, p.origin, true), p.integrate(gamma*(1+math.Exp2(-float64(rapid.IntRange(0, 10).Draw(t, "halvings")))), p.origin, true)
		third, h := p.thirdDerivative(a, b), halfWidth(a, b).Scale(2)
		mustMeet(t, "m″", b.curvature, a.curvature.Widen(h.Scale(third).Hi))
		mustMeet(t, "m′", b.slope, a.slope.Add(a.curvature.Mul(h)).Widen(h.Square().Scale(third/2).Hi))
		cubic := a.curvature.Mul(h).Div(exactly(6)).Add(a.slope.Scale(0.5)).Mul(h).Add(a.overlap).Mul(h)
		mustMeet(t, "∫m", b.area.Sub(a.area).Scale(2), cubic.Widen(h.Square().Square().Scale(third).Div(exactly(24)).Hi))
	})
}

func TestTheBoundOnTheThirdDerivativeIsSharpForARareAtom(t *testing.T) {
	// While the atom stays hidden, m = ρ² exp(γ).
	p := newProver(t.Context(), prior.MustParse("bernoulli:1e-9").Spec, spike.Model{}, workBudget)
	if ratio := p.thirdDerivative(p.integrate(1, p.origin, false), p.integrate(1.001, p.origin, false)) / (1e-18 * math.Exp(1.001)); !(1 <= ratio && ratio < 1.001) {
		t.Errorf("the bound is %g times the largest m‴", ratio)
	}
}

func TestWorkPastTheBudgetIsLeftUndecided(t *testing.T) {
	s := prior.MustParse("bernoulli:0.02").Spec
	search := newProver(t.Context(), s, spike.Model{}, workBudget)
	search.turningPoints()
	for _, budget := range []float64{0, search.spent / 2, search.spent + 1} { // before, during and after the search
		_, err := proveWithin(t.Context(), s, spike.Model{}, budget)
		if _, undecided := errors.AsType[*errs.ConvergenceError](err); !undecided || !strings.Contains(err.Error(), "budget") {
			t.Errorf("with %g terms: got %v", budget, err)
		}
	}
}

func TestAThousandAtomsWithAHeavyTailStayFarInsideTheBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("a proof on the most atoms allowed")
	}
	if _, err := proveWithin(t.Context(), ladder(spec.MaxComponents, 1), spike.Model{}, workBudget/100); err != nil {
		t.Error(err)
	}
}
