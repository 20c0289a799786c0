package posterior

import (
	"errors"
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func TestTheLesserIntegralIsTheGlobalMinimumOnEitherSideOfAJump(t *testing.T) {
	curve, err := replica.Analyse(t.Context(), prior.MustParse("community:0.05"))
	if err != nil {
		t.Fatal(err)
	}
	for delta, start := range map[float64]Start{0.7: FromSignal, 1.2: FromSignal, 2.5: FromPrior} {
		lesser, err := Gibbs{Prior: curve.Prior, Delta: delta, N: 800}.Lesser(t.Context(), 6, 1)
		solution, solveErr := curve.Solve(delta)
		if err != nil || solveErr != nil {
			t.Fatal(err, solveErr)
		}
		got, spread := meanAndError(lesser.ByStart[start].Runs)
		want, tolerance := solution.Best.Potential, 5*spread+lesser.FiniteSize
		if lesser.Start != start || !(math.Abs(got-want) < tolerance && tolerance < 0.12*want) {
			t.Errorf("Δ = %v: %v ± %v from the %v, want %v from the %v", delta, got, tolerance, lesser.Start, want, start)
		}
	}
}

func TestTheFiniteSizeTermIsThreeTimesABiasOfOrderOneOverN(t *testing.T) {
	// In heavy noise the bias comes from the diagonal of W and the fixed composition, and is exactly of that order.
	const n, delta = 40, 1000
	lesser, err := Gibbs{Prior: prior.MustParse("rademacher"), Delta: delta, N: n}.Lesser(t.Context(), 200, 1)
	got, spread := meanAndError(lesser.ByStart[lesser.Start].Runs)
	if bias := math.Abs(got - 0.25/delta); err != nil || lesser.Start != FromPrior || !(math.Abs(lesser.FiniteSize/bias/3-1) < 0.15 && bias > 20*spread) {
		t.Errorf("from the %v: a bias of %v ± %v, and a term of %v; %v", lesser.Start, bias, spread, lesser.FiniteSize, err)
	}
}

func TestOnlyChainsThatCouldChangeTheResultAreLengthened(t *testing.T) {
	winner := Sampled{mean: 1, ceiling: 1.01}
	for _, c := range []struct {
		loser Sampled
		want  bool
	}{
		{Sampled{mean: 1.3, ceiling: 1.31, Drift: 0.07}, false},
		{Sampled{mean: 1.3, ceiling: 1.31, Drift: 0.08}, true},
		{Sampled{mean: 1.005, ceiling: 1.005, Drift: 0.002}, false},
	} {
		if l := (Lesser{ByStart: [2]Sampled{FromSignal: winner, FromPrior: c.loser}}); l.mayChange(FromPrior) != c.want || l.mayChange(FromSignal) {
			t.Errorf("%+v: want %v", c.loser, c.want)
		}
	}
	winner.Drift = 0.0021
	if !(Lesser{ByStart: [2]Sampled{FromSignal: winner}}).mayChange(FromSignal) {
		t.Error("the lesser integral drifts, and is left so")
	}
}

func TestTheCompositionIsFixedWhereItIsAmpleOrCouldCrossAJump(t *testing.T) {
	p := prior.MustParse("bernoulli:0.02")
	for _, c := range []struct {
		n           int
		jumps       []float64
		independent bool
		refused     bool
	}{
		{n: 5100}, {n: 4900, independent: true}, {n: 51, independent: true}, {n: 49, refused: true},
		// At n = 1000 the second moment strays from 0.115 v to 2.08 v, and Δ by the squares.
		{n: 1000, jumps: []float64{75}}, {n: 1000, jumps: []float64{78}, independent: true},
		{n: 1000, jumps: []float64{0.235}}, {n: 1000, jumps: []float64{0.228}, independent: true},
		{n: 999, jumps: []float64{1}, refused: true},
		{n: 9000, jumps: []float64{0.9, 1.1}, refused: true}, {n: 9000, jumps: []float64{1.1, 1.2}}, {n: 9000, jumps: []float64{0.8, 0.9}},
	} {
		g, err := NewGibbs(p, 1, c.n, c.jumps)
		if _, refused := errors.AsType[*errs.ConvergenceError](err); refused != c.refused || err == nil && g.Independent != c.independent {
			t.Errorf("%+v: independent is %v, with %v", c, g.Independent, err)
		}
	}
}

func TestTheMirrorTermIsOwedOnlyWhereChainsMissAMode(t *testing.T) {
	for g, want := range map[Gibbs]bool{
		{Prior: prior.MustParse("rademacher")}:                   true,
		{Prior: prior.MustParse(fiveAtoms), Independent: true}:   true,
		{Prior: prior.MustParse("rademacher"), Start: FromPrior}: false,
		{Prior: prior.MustParse("gaussian"), Independent: true}:  false,
		{Prior: prior.MustParse("bernoulli:0.3")}:                false,
		{Prior: prior.MustParse("atoms:-2=0.5,0=0.5")}:           false,
	} {
		g.N = 10
		if got := g.MirrorTerm(); (got != 0) != want || want && math.Abs(got-math.Ln2/10) > 1e-15 {
			t.Errorf("%+v: %v", g, got)
		}
	}
}
