package posterior

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

func gaussianModel(text string, n int, delta float64) Model {
	return Model{Prior: prior.MustParse(text), N: n, Channel: model.Gaussian{Variance: delta}}
}

// meanAndError returns the mean of the values and its standard error.
func meanAndError(values []float64) (mean, standardError float64) {
	mean, deviation := stat.MeanStdDev(values, nil)
	return mean, deviation / math.Sqrt(float64(len(values)))
}

func information(t *testing.T, m Model, runs int) (mean, standardError float64) {
	t.Helper()
	values, err := m.Information(t.Context(), runs, 1)
	if err != nil {
		t.Fatal(err)
	}
	return meanAndError(values)
}

// listEveryState is the slow twin of the sums on one instance.
func listEveryState(m Model, signal []float64, seed random.Seed) Sum {
	n, atoms, size, rng := m.N, m.Prior.Components, float64(m.N), seed.Named("noise").Rand()
	type pair struct {
		i, j         int
		amplitude, w float64
	}
	var pairs []pair
	for i := range n {
		for j := i; j < n; j++ {
			amplitude := 1 / math.Sqrt(size)
			if m.Strength != nil {
				amplitude = math.Sqrt(m.Strength(i, j))
			}
			pairs = append(pairs, pair{i, j, amplitude, m.Channel.Sample(rng, signal[i]*signal[j]*amplitude)})
		}
	}
	var (
		states           [][]float64
		joint, logPriors []float64
	)
	for state := range int(math.Pow(float64(len(atoms)), size)) {
		x, logPrior, logLikelihood := make([]float64, n), 0.0, 0.0
		for i, rest := 0, state; i < n; i, rest = i+1, rest/len(atoms) {
			x[i], logPrior = atoms[rest%len(atoms)].Mean, logPrior+math.Log(atoms[rest%len(atoms)].Mass)
		}
		for _, p := range pairs {
			logLikelihood += m.assumed().LogLikelihood(p.w, x[p.i]*x[p.j]*p.amplitude) - m.assumed().LogLikelihood(p.w, 0)
		}
		states, joint, logPriors = append(states, x), append(joint, logPrior+logLikelihood), append(logPriors, logPrior)
	}
	logZ, means := floats.LogSumExp(joint), make([]float64, len(pairs))
	sum := Sum{FreeEnergy: -logZ / size}
	for state, x := range states {
		logMass := joint[state] - logZ
		sum.Entropy -= math.Exp(logMass) * logMass / size
		sum.Divergence += math.Exp(logMass) * (logMass - logPriors[state]) / size
		if slices.Equal(x, signal) {
			sum.Surprisal = -logMass / size
		}
		for at, p := range pairs {
			y := x[p.i] * x[p.j] * p.amplitude
			means[at] += math.Exp(logMass) * y
			sum.Variance += math.Exp(logMass) * y * y / size
		}
	}
	for at, p := range pairs {
		y := signal[p.i] * signal[p.j] * p.amplitude
		sum.SquaredError += (y - means[at]) * (y - means[at]) / size
		sum.Overlap += y * means[at] / size
		sum.ReplicaOverlap += means[at] * means[at] / size
	}
	sum.Variance -= sum.ReplicaOverlap
	return sum
}

func manyAtoms(count int) string {
	var atoms []string
	for i := range count {
		atoms = append(atoms, fmt.Sprintf("%d/2=1/%d", i-3, count))
	}
	return "atoms:" + strings.Join(atoms, ",")
}

func TestSumsAgreeWithListingEveryState(t *testing.T) {
	banded, mismatched, student := gaussianModel("rademacher", 8, 0.5), gaussianModel("bernoulli:0.5", 7, 0.2), gaussianModel("community:0.3", 7, 1)
	banded.Strength = func(i, j int) float64 { return max(0, 0.3-0.1*math.Abs(float64(i-j))) }
	mismatched.Assumed = model.Gaussian{Variance: 0.1}
	student.Channel = model.Student{Nu: 3, Scale: 0.7}
	models := []Model{
		banded, mismatched, student, gaussianModel("bernoulli:0.3", 10, 0.1), gaussianModel("bernoulli:0.3", 9, 1e-4),
		gaussianModel("atoms:-1=0.2,0.5=0.5,2=0.3", 7, 0.8), gaussianModel("atoms:-1=0.2,0.5=0.5,2=0.3", 8, 0.8), // several panels, the last one partly filled
		gaussianModel(manyAtoms(13), 4, 30), // more cells than lanes, and more states than one block
	}
	for n := 1; n <= 4; n++ {
		models = append(models, gaussianModel("atoms:-2=0.1,-1=0.2,0=0.3,1=0.3,3=0.1", n, 2))
	}
	fields := func(s Sum) []float64 {
		return []float64{s.FreeEnergy, s.Entropy, s.Surprisal, s.Divergence, s.SquaredError, s.Overlap, s.ReplicaOverlap, s.Variance}
	}
	for _, m := range models {
		s := newSummer(m, 2)
		for seed := range random.Seed(3) {
			m.Prior.Sample(s.signal, seed)
			sum, err := s.sum(t.Context(), seed)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := fields(sum), fields(listEveryState(m, s.signal, seed)); !floats.EqualApprox(got, want, 1e-11) {
				t.Errorf("%v, n = %d, %v:\n got %v\nwant %v", m.Prior, m.N, m.Channel, got, want)
			}
		}
	}
}

func TestTwoTotalsGiveTheInformationThatTheMarginalsGive(t *testing.T) {
	const runs = 20
	for _, text := range []string{"bernoulli:0.3", "rademacher", "community:0.1", "atoms:-1=0.2,0.5=0.7,9=0.1"} {
		for _, delta := range []float64{1e-3, 0.03, 0.3, 1, 10, 1e4} {
			gaussian := gaussianModel(text, 1, delta)
			gaussian.N = LargestN(gaussian.Prior, 18)
			student := gaussian
			student.Channel = model.Student{Nu: 3, Scale: math.Sqrt(delta)}
			for _, m := range []Model{gaussian, student} {
				values, err := m.Information(t.Context(), runs, 3)
				sums, sumsErr := m.Sums(t.Context(), runs, 3)
				if err != nil || sumsErr != nil {
					t.Fatal(err, sumsErr)
				}
				for run, sum := range sums {
					want := m.blend().of(sum)
					if !(math.Abs(values[run]-want) <= min(1e-10, 1e-7*math.Abs(want))) {
						t.Errorf("%s, %v at Δ = %v: got %v, want %v", text, m.Channel, delta, values[run], want)
					}
				}
			}
		}
	}
}

func TestWithoutNoiseTheInformationIsTheEntropyButForTheSign(t *testing.T) {
	for _, text := range []string{"bernoulli:0.3", "bernoulli:1e-9", "bernoulli:1e-60", "rademacher", "atoms:1e30=0.5,3e30=0.5"} {
		for _, ratio := range []float64{1e-6, 1e-100} {
			m := gaussianModel(text, 12, 1)
			m.Channel = model.Gaussian{Variance: ratio * math.Pow(m.Prior.Components[1].Mean, 4)}
			want := m.Prior.Entropy()
			if m.Prior.Symmetric {
				want -= math.Ln2 / 12
			}
			if got, _ := information(t, m, 5); !(math.Abs(got/want-1) < 1e-12) {
				t.Errorf("%s at Δ = %v: I/n = %v, want %v", text, m.Channel.Delta(), got, want)
			}
		}
	}
}

func TestInHeavyNoiseTheInformationIsThatOfSeparatePairs(t *testing.T) {
	for _, text := range []string{"bernoulli:0.3", "bernoulli:1e-9", "rademacher"} {
		m := gaussianModel(text, 8, 1e6)
		want := m.pairwiseBound()
		if got, spread := information(t, m, 300); !(math.Abs(got-want) < 4*spread && spread < 0.05*want) {
			t.Errorf("%s: I/n = %v ± %v, want %v", text, got, spread, want)
		}
	}
}

func TestInformationFallsAsOneOverDeltaBelowTheRoundingOfTheSums(t *testing.T) {
	summed, spread := information(t, gaussianModel("bernoulli:0.3", 8, 1e8), 1000)
	if got, _ := information(t, gaussianModel("bernoulli:0.3", 8, 1e200), 3); !(math.Abs(got*1e192-summed) < 4*spread) {
		t.Errorf("I/n is %v at Δ = 1e200, and %v ± %v at 1e8", got, summed, spread)
	}
}

func TestALoneRareEntryShowsOnlyOnTheDiagonal(t *testing.T) {
	// As ρ → 0 at a fixed Δ, I/n → ρ times the divergence 1/(2nΔ) between the two laws of W_ii.
	const rho, n, delta = 1e-12, 8, 0.02
	want := rho / (2 * n * delta)
	if got, spread := information(t, gaussianModel("bernoulli:1e-12", n, delta), 2000); !(math.Abs(got-want) < 4*spread && spread < 0.1*want) {
		t.Errorf("I/n = %v ± %v, want %v", got, spread, want)
	}
}

func TestControlsLowerTheSpreadAndKeepTheMean(t *testing.T) {
	edges := gaussianModel("rademacher", 8, 1)
	edges.Channel = model.Edges{P: 0.4, Mu: 0.5}
	for _, m := range []Model{gaussianModel("bernoulli:0.3", 9, 0.1), gaussianModel("sparse-rademacher:0.05", 6, 0.02), edges} {
		s, plain := newSummer(m, 1), make([]float64, 4000)
		for run := range plain {
			m.Prior.Sample(s.signal, random.Seed(2).At(run))
			sum, err := s.sum(t.Context(), random.Seed(3).At(run))
			if err != nil {
				t.Fatal(err)
			}
			plain[run] = m.Prior.Entropy() - sum.Surprisal
		}
		want, plainSpread := meanAndError(plain)
		if got, spread := information(t, m, 4000); !(math.Abs(got-want) < 4*math.Hypot(spread, plainSpread) && spread < plainSpread/1.5) {
			t.Errorf("%v, %v: %v ± %v with controls, %v ± %v without", m.Prior, m.Channel, got, spread, want, plainSpread)
		}
	}
}

func TestSumsHaveTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var results [2][]Sum
	for i := range results {
		runtime.GOMAXPROCS(1 + 3*i)
		results[i], _ = gaussianModel("bernoulli:0.3", 27, 0.1).Sums(t.Context(), 2, 1)
	}
	if len(results[0]) != 2 || !slices.Equal(results[0], results[1]) {
		t.Errorf("one core gave %v, four %v", results[0], results[1])
	}
}

func TestSumsRefuseWhatTheyCannotDo(t *testing.T) {
	var (
		input *errs.InputError
		limit *errs.LimitError
	)
	steep := gaussianModel("rademacher", 4, 1)
	steep.Channel = model.Edges{P: 0.5, Mu: 3}
	for _, c := range []struct {
		m    Model
		runs int
		want any
	}{
		{gaussianModel("rademacher", 37, 1), 1, &limit},
		{gaussianModel("sparse-rademacher:0.5", 23, 1), 1, &limit},
		{gaussianModel("rademacher", 8, 1), math.MaxInt, &limit},
		{gaussianModel("gaussian", 8, 1), 1, &input},
		{gaussianModel("rademacher", 0, 1), 1, &input},
		{gaussianModel("rademacher", 8, math.NaN()), 1, &input},
		{gaussianModel("rademacher", 8, 1), 0, &input},
		{steep, 1, &input},
	} {
		if _, err := c.m.Information(t.Context(), c.runs, 1); !errors.As(err, c.want) {
			t.Errorf("%v, n = %d, %d runs: got %v, want %T", c.m.Prior, c.m.N, c.runs, err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := gaussianModel("rademacher", 8, 1).Sums(ctx, 5, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancellation: %v", err)
	}
}

func BenchmarkSums(b *testing.B) {
	for _, n := range []int{8, 12, 16, 24, 30} {
		runs := max(2, 1<<20>>(n/2+2))
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			for b.Loop() {
				if _, err := gaussianModel("bernoulli:0.3", n, 0.1).Sums(b.Context(), runs, 1); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*runs), "µs/run")
		})
	}
}
