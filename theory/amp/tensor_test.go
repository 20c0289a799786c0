package amp_test

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/numerics/stats"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// storedTensor is an observation of order 3 whose noise is all drawn: n³ independent entries, symmetrised.
type storedTensor struct {
	signal, entries []float64
	delta           float64
}

func (s storedTensor) Dim() int { return len(s.signal) }
func (storedTensor) Order() int { return 3 }

// Apply takes the noise as the gradient of Σ Z_ijk x_i x_j x_k/√3.
func (s storedTensor) Apply(_ context.Context, dst, x []float64) error {
	n := len(x)
	floats.ScaleTo(dst, math.Sqrt(float64(n))*math.Pow(floats.Dot(x, s.signal)/float64(n), 2), s.signal)
	scale := math.Sqrt(s.delta / (3 * float64(n)))
	for i := range n {
		for j := range n {
			row := s.entries[(i*n+j)*n:][:n]
			contracted := scale * floats.Dot(row, x)
			dst[i] += contracted * x[j]
			dst[j] += contracted * x[i]
			floats.AddScaled(dst, scale*x[i]*x[j], row)
		}
	}
	return nil
}

func TestStoredAndLazyTensorsGiveOneLaw(t *testing.T) {
	e := amp.Experiment{Model: spike.MustParse("tensor:3", ""), Prior: prior.MustParse("bernoulli:0.5"), Delta: 0.05, N: 12, Steps: 6, Runs: 6000, FixedComposition: true}
	if testing.Short() {
		e.Runs = 2000
	}
	stored := func(delta float64, seed random.Seed) [][]amp.Measurement {
		e := e
		e.Seed, e.Start = seed, func(_ context.Context, run *amp.Run) error {
			entries := make([]float64, e.N*e.N*e.N)
			rng := run.Seed.Rand()
			for i := range entries {
				entries[i] = rng.NormFloat64()
			}
			run.Matrix = storedTensor{run.Signal, entries, delta}
			return nil
		}
		return must(e.Run(t.Context()))
	}
	expectOneLaw(t, must(e.Run(t.Context())), stored(e.Delta, 1), stored(1.5*e.Delta, 2))
}

// expectOneLaw compares runs of six steps by two-sample tests, which must tell the lazy ones from the noisier.
func expectOneLaw(t *testing.T, lazy, stored, noisier [][]amp.Measurement) {
	t.Helper()
	sameLaw := func(a, b [][]amp.Measurement, pick func([]amp.Measurement) float64) float64 {
		var samples [2][]float64
		for k, traces := range [][][]amp.Measurement{a, b} {
			for _, trace := range traces {
				samples[k] = append(samples[k], pick(trace))
			}
		}
		return stats.SameLaw(samples[0], samples[1])
	}
	last := func(m []amp.Measurement) float64 { return m[6].MSE }
	for name, pick := range map[string]func([]amp.Measurement) float64{
		"first error":  func(m []amp.Measurement) float64 { return m[1].MSE },
		"last error":   last,
		"matrix error": func(m []amp.Measurement) float64 { return m[3].MatrixMSE },
		"last change":  func(m []amp.Measurement) float64 { return m[6].Power - m[5].Power },
		"mismatch":     func(m []amp.Measurement) float64 { return m[4].Power - m[4].Overlap },
	} {
		if p := sameLaw(lazy, stored, pick); p < 2e-4 {
			t.Errorf("%s: the laws differ, with p = %v", name, p)
		}
	}
	if p := sameLaw(lazy, noisier, last); p > 1e-6 {
		t.Errorf("the test misses the added noise: p = %v", p)
	}
}

// For the prior N(0,v), state evolution is E ← 1/(1/v + (v − E)^(p−1)/Δ). Here an error in the estimate's length would
// grow nearly (p − 1)-fold at each step, were it not damped.
func TestTensorAMPSettlesOnTheGoodBranchOfAGaussianPrior(t *testing.T) {
	const v, n, snr = 2.0, 40_000, 40
	for _, text := range []string{"tensor:3", "tensor:5", "tensor:10"} {
		e := amp.Experiment{Model: spike.MustParse(text, ""), Prior: prior.MustParse("mixture:normal(0,2)=1"), N: n, Steps: 25, Runs: 1, FromSignal: true}
		p := float64(e.Model.Order())
		e.Delta = math.Pow(v, p-1) / snr
		trace, want := must(e.Run(t.Context()))[0], 0.0
		for step, m := range trace {
			// The error spreads by √(2/n) of itself, and so does each of the p − 1 factors in its signal-to-noise ratio.
			if math.Abs(m.MSE-want) > 4*p*math.Sqrt(2./n)*want {
				t.Errorf("%s, step %d: the error is %v, want %v", text, step, m.MSE, want)
			}
			want = 1 / (1/v + math.Pow(v-want, p-1)/e.Delta)
		}
		// At a fixed point of the plain iteration, μ/A is 1 + O(n^−½) and the estimate's own account of its error is 1/(1/v + A).
		end := trace[e.Steps]
		if own := 1 / (1/v + math.Pow(end.Power, p-1)/e.Delta); math.Abs(end.Variance/own-1) > 1e-4 {
			t.Errorf("%s: the variance settles at %v, want %v", text, end.Variance, own)
		}
	}
}
