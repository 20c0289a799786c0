package information

import (
	"context"
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

func curveOf(t *testing.T, model, text string) *replica.Curve {
	t.Helper()
	curve, err := replica.AnalyseModel(t.Context(), spike.MustParse(model, ""), prior.MustParse(text))
	if err != nil {
		t.Fatal(err)
	}
	return curve
}

// misled is a system whose error is cos λ + 500/n, whatever state evolution says of it.
type misled struct{ uncoupled }

func (misled) run(_ context.Context, nodes []node, n int, _ random.Seed) ([][]reading, error) {
	return each(nodes, func(at node) []reading { return []reading{{spike: math.Cos(1/at.delta) + 500/float64(n)}} }), nil
}

func TestAnIntegralIsThatOfTheMeasuredErrorWhateverIsPredicted(t *testing.T) {
	const delta, n = 0.5, 16_000
	c := curveOf(t, "", "bernoulli:0.3")
	sizes := sampling.Sizes{Large: sampling.Size{N: n, Runs: 20_000}, Small: sampling.Size{N: n / 16, Runs: 20_000}}
	integrals, err := integrateAt(t.Context(), []Route{priorBranch(c, misled{uncoupled{curve: c}}, delta)}, sizes, 1)
	if err != nil {
		t.Fatal(err)
	}
	got, want, bias := integrals[0], math.Sin(1/delta)/4, 500.0/n/delta/4
	if math.Abs(got.Value-want) > 1e-3*want || math.Abs(got.FiniteSize+bias) > 1e-3*bias || got.Allowance < bias {
		t.Errorf("got %v with a finite-size term of %v, want %v and %v", got.Value, got.FiniteSize, want, -bias)
	}
	if whole := got.Partial[len(got.Partial)-1]; math.Abs(whole-got.AtSize.Value) > 1e-12 {
		t.Errorf("the partial integrals end at %v, and the whole is %v", whole, got.AtSize.Value)
	}
}

func TestEveryRouteIsTheInformationInEveryModelWithoutAJump(t *testing.T) {
	for _, c := range []struct {
		model, prior string
		delta        float64
	}{
		{"", "atoms:-1=0.2,0=0.3,1=0.3,3=0.2", 3}, {"", "mixture:0=0.5,normal(2,0.5)=0.5", 2}, {"", "atoms:-3=0.5,3=0.5", 30},
		{"tensor:3", "bernoulli:0.5", 0.05}, {"rectangular:2", "atoms:0=0.6,2=0.4", 1.5},
	} {
		curve := curveOf(t, c.model, c.prior)
		solution, err := curve.Solve(c.delta)
		routes := []Route{UpperBound(curve, c.delta), LowerBound(curve, c.delta), signalBranch(curve, uncoupled{curve, true}, c.delta)}
		integrals, integralErr := integrateAt(t.Context(), routes, withSmaller(curve, sampling.Size{N: 12_000, Runs: 24}), 1)
		if err != nil || integralErr != nil {
			t.Fatal(err, integralErr)
		}
		for k, got := range integrals {
			want, tolerance := solution.Best.Potential, got.Reach()+got.Lag
			if !(math.Abs(got.Value-want) < tolerance && tolerance < 0.12*want && math.Abs(got.Resting-want) < 0.01*want) {
				t.Errorf("%+v, route %d: %v ± %v, and %v by state evolution; want %v", c, k, got.Value, tolerance, got.Resting, want)
			}
		}
	}
}

func TestTheLesserBranchIsChosenWithoutThePredictedTransitions(t *testing.T) {
	curve := curveOf(t, "tensor:3", "rademacher") // the branches cross at 0.283
	curve.Transitions = nil
	for delta, want := range map[float64]posterior.Start{0.26: posterior.FromSignal, 0.305: posterior.FromPrior} {
		branches, err := BranchesAt(t.Context(), curve, delta, sampling.Size{N: 16_000, Runs: 24}, 1)
		if err != nil || branches.Start != want || !branches.Apart {
			t.Errorf("Δ = %v: from the %v, want the %v; %v", delta, branches.Start, want, err)
		}
	}
}

func TestTheLesserAllowsForAsMuchOfAPredictedGapAsWasLeftOpen(t *testing.T) {
	for _, c := range []struct{ otherValue, otherResting, want float64 }{
		{1.1, 0.9, 0}, {1.02, 1.1, 0}, {1.02, 0.99, 0.01}, {1.02, 0.9, 0.03},
	} {
		b := Branches{ByStart: [2]Integral{{Resting: 1}, {Resting: c.otherResting, Allowance: 0.05}}}
		b.ByStart[0].Value, b.ByStart[1].Value = 1, c.otherValue
		if got := b.Lesser().Allowance; math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestTheEntropyOfAFixedCompositionCountsItsArrangements(t *testing.T) {
	if got := compositionEntropy(prior.MustParse("atoms:0=0.5,1=0.3,2=0.2"), 10); math.Abs(got-math.Log(2520)/10) > 1e-12 {
		t.Errorf("got %v", got)
	}
}

func TestFanosBoundIsAttainedByAnEvenlyWrongGuess(t *testing.T) {
	for wrong, law := range map[float64]string{0.3: "atoms:0=0.7,1=0.1,2=0.1,3=0.1", 0.9: "atoms:0=1/4,1=1/4,2=1/4,3=1/4"} {
		if got, want := fano(wrong, 4), prior.MustParse(law).Entropy(); math.Abs(got-want) > 1e-12 {
			t.Errorf("at %v: got %v, want %v", wrong, got, want)
		}
	}
}
