package posterior

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// small is a system on which Gibbs sampling and exact sums measure the very same thing.
func small(text string, delta float64, start Start) (Gibbs, Model) {
	m := gaussianModel(text, 8, delta)
	return Gibbs{Prior: m.Prior, Delta: delta, N: m.N, Start: start, Independent: true, Sweeps: 64}, m
}

func TestBothPathsGiveTheExactInformationOfASmallSystem(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes thousands of runs")
	}
	for _, c := range []struct {
		prior string
		delta float64
	}{{"bernoulli:0.3", 0.15}, {"rademacher", 0.8}, {"atoms:-3=0.2,1=0.5,4=0.3", 120}} {
		for _, start := range []Start{FromSignal, FromPrior} {
			g, m := small(c.prior, c.delta, start)
			sampled, err := g.Information(t.Context(), 1000, 1)
			if err != nil {
				t.Fatal(err)
			}
			got, spread := meanAndError(sampled.Runs)
			want, exactSpread := information(t, m, 4000)
			spread = math.Hypot(spread, exactSpread)
			if !(math.Abs(got-want) < 4*spread && spread < 0.03*want) {
				t.Errorf("%s, start %d: sampled %v ± %v, exact %v", c.prior, start, got, spread, want)
			}
		}
	}
}

func TestChainsVisitTheMirrorImageOfTheSignal(t *testing.T) {
	// With so little noise no sweep leaves the signal, and only the prior tells it from its negative.
	g, m := small("atoms:-1=0.4,1=0.6", 0.02, FromSignal)
	g.Sweeps = 16
	sampled, err := g.Information(t.Context(), 2000, 1)
	if err != nil {
		t.Fatal(err)
	}
	got, spread := meanAndError(sampled.Runs)
	if want, exactSpread := information(t, m, 2000); !(math.Abs(got-want) < 4*math.Hypot(spread, exactSpread) && 8*spread < g.Prior.Entropy()-want) {
		t.Errorf("sampled %v ± %v, exact %v", got, spread, want)
	}
}

func TestSampledMatrixErrorIsTheExactOneOfASmallSystem(t *testing.T) {
	for _, start := range []Start{FromSignal, FromPrior} {
		g, m := small("atoms:0=0.6,3=0.4", 15, start)
		_, matrix, err := g.Errors(t.Context(), 500, 1)
		sums, exactErr := m.Sums(t.Context(), 8000, 2)
		if err != nil || exactErr != nil {
			t.Fatal(err, exactErr)
		}
		exact := make([]float64, len(sums))
		for run, s := range sums {
			exact[run] = 2 * s.Variance
		}
		got, spread := meanAndError(matrix.Runs)
		want, exactSpread := meanAndError(exact)
		spread = math.Hypot(spread, exactSpread)
		if !(math.Abs(got-want) < 4*spread && spread < 0.02*want) {
			t.Errorf("start %d: sampled %v ± %v, exact %v", start, got, spread, want)
		}
	}
}

func TestGaussianPriorHasItsClosedFormAtEveryNoise(t *testing.T) {
	const n = 200
	for _, delta := range []float64{1e-30, 1e-4, 0.3, 3} {
		g, want := Gibbs{Prior: prior.MustParse("gaussian"), Delta: delta, N: n}, delta/4-math.Log(delta)/2
		if delta > 1 {
			g.Start, want = FromPrior, 1/(4*delta)
		}
		sampled, err := g.Information(t.Context(), 16, 1)
		if err != nil {
			t.Fatal(err)
		}
		// The finite-size term is under 2/n nats.
		if got, spread := meanAndError(sampled.Runs); !(math.Abs(got-want) < 5*spread+2.0/n*min(1, 3*want) && spread < 0.01*want) {
			t.Errorf("Δ = %v: I/n = %v ± %v, want %v", delta, got, spread, want)
		}
	}
}

func TestTheShortcutForTwoAtomsHasTheGeneralLaw(t *testing.T) {
	const draws = 1 << 16
	s := newSite(prior.MustParse("community:0.2"))
	for _, atom := range s.components {
		for _, field := range []float64{-3, -0.5, 0, 0.5, 3} {
			p := pull{Origin: atom.Mean, Field: field, Precision: 1, Scale: 0.1, Noise: 0.7}
			wantFirst, wantSecond := s.condition(p)
			var first, second float64
			for k := range draws {
				d, square := s.drawOfTwo(p, (float64(k)+0.5)/draws)
				first, second = first+d/draws, second+square/draws
			}
			// The grid of u resolves a probability to 1/draws, and the atoms lie 2.5 apart.
			if math.Abs(first-wantFirst) > 2.5/draws || math.Abs(second/wantSecond-1) > 1e-9 {
				t.Errorf("%+v: moments %v and %v, want %v and %v", p, first, second, wantFirst, wantSecond)
			}
		}
	}
}

func TestChainsAreLengthenedWhileTheyDrift(t *testing.T) {
	// Near its transition, a chain from the prior takes long to find the signal.
	g := Gibbs{Prior: prior.MustParse("rademacher"), Delta: 0.65, N: 200, Start: FromPrior, Sweeps: 8}
	hurried, _, err := g.Errors(t.Context(), 8, 1)
	if err != nil || hurried.Drift == 0 {
		t.Fatalf("8 sweeps: drift %v, %v", hurried.Drift, err)
	}
	g.Sweeps = 0
	if settled, _, err := g.Errors(t.Context(), 8, 1); err != nil || settled.Sweeps <= firstSweeps {
		t.Errorf("settled after %d sweeps: %v", settled.Sweeps, err)
	}
}

func TestSampledErrorsAndTheirDriftFollowAnyScale(t *testing.T) {
	measure := func(atom float64) []float64 {
		p := prior.MustParse(fmt.Sprintf("atoms:%v=0.5,%v=0.5", -atom, atom))
		_, matrix, err := Gibbs{Prior: p, Delta: 0.65 * p.V * p.V, N: 200, Start: FromPrior, Sweeps: 8}.Errors(t.Context(), 8, 1)
		if err != nil || matrix.Drift == 0 {
			t.Fatalf("atoms at ±%v: drift %v, %v", atom, matrix.Drift, err)
		}
		return []float64{matrix.Runs[0] / p.V / p.V, matrix.Drift / p.V / p.V}
	}
	for _, atom := range []float64{1e-70, 1e70} {
		if got, want := measure(atom), measure(1); !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("atoms at ±%v: got %v, want %v", atom, got, want)
		}
	}
}

func TestGibbsHasTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var results [2]Sampled
	for i := range results {
		runtime.GOMAXPROCS(1 + 3*i)
		results[i], _ = Gibbs{Prior: prior.MustParse("gauss-bernoulli:0.5"), Delta: 0.1, N: 51, Sweeps: 8}.Information(t.Context(), 5, 1)
	}
	if len(results[0].Runs) != 5 || !slices.Equal(results[0].Runs, results[1].Runs) {
		t.Errorf("one core gave %v, four %v", results[0], results[1])
	}
}

func TestGibbsRefusesWhatItCannotDo(t *testing.T) {
	var (
		input *errs.InputError
		limit *errs.LimitError
	)
	p := prior.MustParse("rademacher")
	for g, want := range map[Gibbs]any{
		{Prior: p, Delta: 1, N: 1}: &input, {Prior: p, Delta: -1, N: 9}: &input, {Prior: p, Delta: 1e-99, N: 9}: &input,
		{Prior: p, Delta: 1, N: 9, Sweeps: -1}: &input, {Prior: p, Delta: 1, N: 1e9}: &limit,
	} {
		if _, err := g.Information(t.Context(), 2, 1); !errors.As(err, want) {
			t.Errorf("%+v: got %v, want %T", g, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := (Gibbs{Prior: p, Delta: 1, N: 9}).Errors(ctx, 2, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancellation: %v", err)
	}
}

func BenchmarkGibbs(b *testing.B) {
	for _, g := range []Gibbs{
		{Prior: prior.MustParse("community:0.05"), Delta: 1.2, N: 2000},
		{Prior: prior.MustParse("rademacher"), Delta: 0.5, N: 2000},
		{Prior: prior.MustParse("gaussian"), Delta: 0.3, N: 500},
	} {
		g.Sweeps = firstSweeps
		b.Run(fmt.Sprint(g.Prior, ",n=", g.N), func(b *testing.B) {
			for b.Loop() {
				if _, err := g.Information(b.Context(), 4, 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
