package estimate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/estimate"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func instance(p *prior.Prior, delta float64, n int, seed random.Seed) (*model.Symmetric, []float64) {
	signal := make([]float64, n)
	p.Sample(signal, seed.Named("signal"))
	return must(model.Observe(context.Background(), signal, model.Gaussian{Variance: delta}, seed.Named("noise"))), signal
}

// edit replaces each entry of m by change(i, j, entry).
func edit(m *model.Symmetric, change func(i, j int, entry float64) float64) {
	for i := range m.Dim() {
		for k := range m.Upper(i) {
			m.Upper(i)[k] = float32(change(i, i+k, m.At(i, i+k)) / m.Unit)
		}
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func ExampleFromMatrix() {
	matrix, _ := instance(prior.MustParse("bernoulli:0.3"), 0.02, 1500, 1)
	result, _ := estimate.FromMatrix(context.Background(), matrix, estimate.Options{})
	fmt.Printf("%s: %d atoms, Δ = %.3f\n", result.Outcome, len(result.Prior.Components), result.Delta)
	// Output: estimated: 2 atoms, Δ = 0.020
}

func TestLearningCostsUnderATenthOfTheErrorAndPredictsIt(t *testing.T) {
	cases := []struct {
		prior string
		ratio float64 // Δ/v²
	}{
		{"atoms:-3e-30=0.1,-1e-30=0.4,1e-30=0.3,4e-30=0.2", 0.2},
		{"community:0.2", 0.5},
		{"bernoulli:0.4", 0.3},
		{"atoms:1e25=0.5,2e25=0.3,5e25=0.2", 0.4},
		{"gauss-bernoulli:0.4", 0.3},
	}
	if testing.Short() {
		t.Skip("the instances are large")
	}
	for _, c := range cases {
		p := prior.MustParse(c.prior)
		var costs, predictions []float64
		for seed := range random.Seed(max(3, *instances/20)) {
			m, signal := instance(p, c.ratio*p.V*p.V, 2000, seed)
			learnt := must(estimate.FromMatrix(t.Context(), m, estimate.Options{}))
			told := must(estimate.FromMatrix(t.Context(), m, estimate.Options{Prior: p, Delta: c.ratio * p.V * p.V}))
			if learnt.Outcome != estimate.Estimated || told.Outcome != estimate.Estimated {
				t.Fatalf("%s, seed %d: %s %s; told, %s %s", c.prior, seed, learnt.Outcome, learnt.Reason, told.Outcome, told.Reason)
			}
			mse := estimate.Error(learnt.Mean, signal)
			costs, predictions = append(costs, mse/estimate.Error(told.Mean, signal)), append(predictions, learnt.PredictedMSE/mse)
		}
		cost, prediction := median(costs), median(predictions)
		t.Logf("%v: cost %.3f, prediction %.3f", c, cost, prediction)
		if cost > 1.1 || math.Abs(prediction-1) > 0.15 {
			t.Errorf("%s: the error is %.3f of the told one, and the prediction %.3f of the error", c.prior, cost, prediction)
		}
	}
}

func TestABiasedSignalIsFoundWithoutAnOutlier(t *testing.T) {
	if testing.Short() {
		t.Skip("the instances are large")
	}
	p := prior.MustParse("bernoulli:0.4")
	m, signal := instance(p, 1.1*p.V*p.V, 3000, 1)
	r := must(estimate.FromMatrix(t.Context(), m, estimate.Options{}))
	if r.Outcome != estimate.Estimated || estimate.Error(r.Mean, signal) > 0.9*p.Variance {
		t.Errorf("%s: %s", r.Outcome, r.Reason)
	}
}

func TestNothingIsFoundInNoise(t *testing.T) {
	if testing.Short() {
		t.Skip("many instances are sampled")
	}
	for seed := range random.Seed(30) {
		m := must(model.Observe(t.Context(), make([]float64, 2+10*int(seed)), model.Gaussian{Variance: 0.1}, seed))
		for _, p := range []*prior.Prior{nil, prior.MustParse("rademacher")} {
			r := must(estimate.FromMatrix(t.Context(), m, estimate.Options{Prior: p}))
			if r.Outcome != estimate.NothingFound || !math.IsNaN(r.PredictedMSE) || p == nil && r.Mean != nil {
				t.Errorf("n = %d, prior %v: %s, predicting %v: %s", m.Dim(), p, r.Outcome, r.PredictedMSE, r.Reason)
			}
		}
	}
}

func where(condition bool, then, otherwise float64) float64 {
	if condition {
		return then
	}
	return otherwise
}

func TestDataThatDoNotFitGetNoPrediction(t *testing.T) {
	const n = 400
	sign := func(i int) float64 { return float64(i%2*2 - 1) }
	given := func(text string) estimate.Options { return estimate.Options{Prior: prior.MustParse(text)} }
	for cause, c := range map[string]struct {
		change  func(i, j int, entry float64) float64
		options estimate.Options
	}{
		"several spikes":          {change: func(i, j int, w float64) float64 { return w + 0.8*sign(i)*sign(j)/math.Sqrt(n) }},
		"negative eigenvalue":     {change: func(_, _ int, w float64) float64 { return -w }},
		"the two hold a constant": {change: func(_, _ int, w float64) float64 { return w + 3 }},
		"constant was added":      {change: func(_, _ int, w float64) float64 { return w - 0.1 }},
		"differs by":              {change: func(i, j int, w float64) float64 { return w * (1 + sign(i)/4) * (1 + sign(j)/4) }},
		"clip such entries":       {change: func(i, j int, w float64) float64 { return where(i == 3 && j == 7, 8, w) }},
		"column 8 is 20, far":     {change: func(i, j int, w float64) float64 { return where(i == 3 && j == 7, 20, w) }},
		"is 9999, as are 44 more": {change: func(_, j int, w float64) float64 { return where(j < 10, 9999, w) }},
		"is 1e+12, as are":        {change: func(_, j int, w float64) float64 { return where(j < 250, 1e12, w) }},
		"is -9999, as are":        {change: func(i, j int, w float64) float64 { return where((i*i+j)%37 == 0, -9999, w) }},
		"filled in or clipped":    {change: func(_, j int, w float64) float64 { return where(j < 30, 4, w) }},
		"Δ was given":             {options: estimate.Options{Delta: 0.15}},
		"last field":              {options: given("atoms:-2=0.125,0=0.75,2=0.125")},
		"times as strong":         {options: given("sparse-rademacher:0.2")},
		"the spike is only 0.2":   {options: given("atoms:-2=0.5,2=0.5")},
		"drop the prior":          {options: given("bernoulli:0.9")},
	} {
		m, _ := instance(prior.MustParse("rademacher"), 0.1, n, 1)
		if c.change != nil {
			edit(m, c.change)
		}
		r := must(estimate.FromMatrix(t.Context(), m, c.options))
		if r.Outcome != estimate.Misfit || !strings.Contains(r.Reason, cause) || !math.IsNaN(r.PredictedMSE) || r.Phase != "" {
			t.Errorf("%s: %s, predicting %v: %s", cause, r.Outcome, r.PredictedMSE, r.Reason)
		}
	}
}

func TestAConstantThatMergesWithABiasedSignalIsNamed(t *testing.T) {
	for seed := range random.Seed(5) {
		for _, added := range []float64{0.03, 0.1, 50} {
			m, _ := instance(prior.MustParse("bernoulli:0.2"), 0.02, 400, seed)
			edit(m, func(_, _ int, w float64) float64 { return w + added })
			if r := must(estimate.FromMatrix(t.Context(), m, estimate.Options{})); r.Outcome != estimate.Misfit || !strings.Contains(r.Reason, "constant") {
				t.Errorf("seed %d, plus %v: %s: %s", seed, added, r.Outcome, r.Reason)
			}
		}
	}
}

func TestAFaultThatIsTooWeakToProveGetsNoPredictionThatIsFarOff(t *testing.T) {
	if testing.Short() {
		t.Skip("many instances are sampled")
	}
	unproved := map[string]int{}
	for _, c := range []struct {
		prior    string
		strength float64 // 1 at the spectral threshold
		n        int
		added    float64
		options  estimate.Options
	}{
		{prior: "bernoulli:0.2", strength: 1.2, n: 400, added: 0.04},
		{prior: "bernoulli:0.2", strength: 1.4, n: 200, added: 0.015},
		{prior: "gaussian", strength: 2, n: 100, options: estimate.Options{Prior: prior.MustParse("rademacher")}},
		{prior: "gaussian", strength: 1.5, n: 200, options: estimate.Options{Prior: prior.MustParse("rademacher")}},
	} {
		p := prior.MustParse(c.prior)
		const farOff, rate = 2.5, 0.02 // one instance of this size that follows the model can miss by a factor of two
		outcomes, wrong, count := map[estimate.Outcome]int{}, 0, max(10, *instances)
		for seed := range random.Seed(count) {
			m, signal := instance(p, p.V*p.V/(c.strength*c.strength), c.n, seed)
			edit(m, func(_, _ int, w float64) float64 { return w + c.added })
			r := must(estimate.FromMatrix(t.Context(), m, c.options))
			outcomes[r.Outcome]++
			if r.Outcome == estimate.Estimated && estimate.Error(r.Mean, signal) > farOff*r.PredictedMSE {
				wrong++
			}
		}
		t.Log(c, outcomes, "far off:", wrong)
		unproved[c.prior] += outcomes[estimate.Inconclusive]
		if exceeds(wrong, count, rate) {
			t.Errorf("%v: %d predictions are far off, among %v", c, wrong, outcomes)
		}
	}
	if unproved["bernoulli:0.2"] == 0 || unproved["gaussian"] == 0 {
		t.Errorf("each fault should be inconclusive at times: %v", unproved)
	}
}

func TestCorrelationsAreNoiseUnlessASpikeStandsOutOfThem(t *testing.T) {
	noise := must(estimate.FromMatrix(t.Context(), summarised(normal(200, 100, 1), stat.CorrelationMatrix), estimate.Options{}))
	if noise.Outcome != estimate.NothingFound || !strings.Contains(noise.Reason, "independent variables") {
		t.Errorf("%s: %s", noise.Outcome, noise.Reason)
	}
	samples, _, _ := tableCase{"gaussian", "rademacher", 4, 200, 100}.instance(1)
	spiked := must(estimate.FromMatrix(t.Context(), summarised(samples, stat.CorrelationMatrix), estimate.Options{}))
	if spiked.Outcome != estimate.Misfit || !strings.Contains(spiked.Reason, "give the table") {
		t.Errorf("%s: %s", spiked.Outcome, spiked.Reason)
	}
}

func TestNoiseWithAnotherSpectrumIsAMisfit(t *testing.T) {
	const n = 150
	var qr mat.QR
	var rotation, w mat.Dense
	qr.Factorize(normal(n, n, 1))
	qr.QTo(&rotation)
	for name, eigenvalue := range map[string]func(share float64) float64{
		"uniform":                         func(share float64) float64 { return 2*share - 1 },
		"uniform, with a low outlier":     func(share float64) float64 { return where(share == 0, 1.2, 2*share-1) },
		"uniform, with a spike":           func(share float64) float64 { return where(share == 0, 3, 2*share-1) },
		"two points, with a spike":        func(share float64) float64 { return where(share == 0, 4, where(share < 0.5, 1, -1)) },
		"two equal spikes over the noise": func(share float64) float64 { return where(share < 1.5/n, 30, 2*share-1) },
	} {
		spectrum := mat.NewDiagDense(n, nil)
		for i := range n {
			spectrum.SetDiag(i, eigenvalue(float64(i)/n))
		}
		w.Product(&rotation, spectrum, rotation.T())
		if r := must(estimate.FromMatrix(t.Context(), stored(n, w.At), estimate.Options{})); r.Outcome != estimate.Misfit {
			t.Errorf("%s: %s: %s", name, r.Outcome, r.Reason)
		}
	}
}

func TestALargeMeanDoesNotHideTheSignal(t *testing.T) {
	const n = 100
	for _, mean := range []float64{1e2, 1e5, 1e8} {
		signal, noise := make([]float64, n), normal(n, n, 1)
		prior.MustParse(fmt.Sprintf("atoms:%v=0.5,%v=0.5", mean, mean+1)).Sample(signal, 1)
		// The atoms lie ten standard deviations of the field apart.
		offset := mean * mean / math.Sqrt(n)
		m := stored(n, func(i, j int) float64 { return signal[i]*signal[j]/math.Sqrt(n) + mean/10*noise.At(i, j) - offset })
		m.Offset = offset
		if r := must(estimate.FromMatrix(t.Context(), m, estimate.Options{})); r.Outcome != estimate.Estimated || floats.Distance(r.Mean, signal, math.Inf(1)) > 0.1 {
			t.Errorf("mean %v: %s: %s", mean, r.Outcome, r.Reason)
		}
	}
}

func TestAClearOutlierIsNeverNothingFound(t *testing.T) {
	for _, n := range []int{5, 8, 30, 200} {
		noise := normal(n, n, 1)
		for name, spike := range map[string]func(i, j int) float64{
			"constant": func(_, _ int) float64 { return 100 },
			"varied":   func(i, j int) float64 { return 30 * float64((i%3+1)*(j%3+1)) },
		} {
			m := stored(n, func(i, j int) float64 { return spike(i, j) + noise.At(i, j) })
			if r := must(estimate.FromMatrix(t.Context(), m, estimate.Options{})); r.Outcome == estimate.NothingFound {
				t.Errorf("n = %d, %s: %s", n, name, r.Reason)
			}
		}
	}
}

func TestANoiselessMatrixGivesItsSignalBack(t *testing.T) {
	for _, text := range []string{"atoms:-1=0.3,2=0.7", "gaussian"} {
		m, signal := instance(prior.MustParse(text), 1e-30, 200, 1)
		// A product in float32 has a relative error of about 1e-6.
		if r := must(estimate.FromMatrix(t.Context(), m, estimate.Options{})); r.Mean == nil || estimate.Error(r.Mean, signal) > 1e-10 {
			t.Errorf("%s: %s: %s", text, r.Outcome, r.Reason)
		}
	}
}

func TestALargeDiagonalIsLeftOutAndPutBack(t *testing.T) {
	m, signal := instance(prior.MustParse("rademacher"), 0.1, 500, 1)
	edit(m, func(i, j int, w float64) float64 { return w + map[bool]float64{true: float64(i)}[i == j] })
	before := m.At(499, 499)
	r := must(estimate.FromMatrix(t.Context(), m, estimate.Options{}))
	if r.Outcome != estimate.Estimated || len(r.Notes) != 1 || estimate.Error(r.Mean, signal) > 0.05 || m.At(499, 499) != before {
		t.Errorf("%s %q, notes %q, and the last entry went from %v to %v", r.Outcome, r.Reason, r.Notes, before, m.At(499, 499))
	}
}

func TestAMissingDiagonalDoesNotSpoilAStrongSignal(t *testing.T) {
	for _, delta := range []float64{0.1, 3e-3, 1e-8} {
		m, signal := instance(prior.MustParse("atoms:-1=0.5,2=0.5"), delta, 100, 1)
		edit(m, func(i, j int, w float64) float64 { return where(i == j, 0, w) })
		// The best linear estimate has the error Δ/v.
		if r := must(estimate.FromMatrix(t.Context(), m, estimate.Options{})); r.Outcome != estimate.Estimated || estimate.Error(r.Mean, signal) > delta/2.5 {
			t.Errorf("Δ = %v: %s: %s", delta, r.Outcome, r.Reason)
		}
	}
}

func TestCentringRowsAndColumnsCuresAnAddedConstant(t *testing.T) {
	const n = 300
	m, signal := instance(prior.MustParse("bernoulli:0.3"), 0.004, n, 1)
	means := make([]float64, n)
	must(0, m.Apply(t.Context(), means, slices.Repeat([]float64{1.0 / n}, n)))
	grand := stat.Mean(means, nil)
	edit(m, func(i, j int, w float64) float64 { return w - means[i] - means[j] + grand })
	floats.AddConst(-stat.Mean(signal, nil), signal)
	// The best linear estimate has the error Δ/v.
	if r := must(estimate.FromMatrix(t.Context(), m, estimate.Options{})); r.Outcome != estimate.Estimated || estimate.Error(r.Mean, signal) > 0.004/0.21 {
		t.Errorf("%s: %s", r.Outcome, r.Reason)
	}
}

func TestACancelledEstimateReturnsTheCancellation(t *testing.T) {
	m, _ := instance(prior.MustParse("rademacher"), 0.1, 100, 1)
	g, _ := community(0.5, 0.3, 200, 40, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, matrixErr := estimate.FromMatrix(ctx, m, estimate.Options{})
	_, graphErr := estimate.FromGraph(ctx, g, estimate.Options{})
	if !errors.Is(matrixErr, context.Canceled) || !errors.Is(graphErr, context.Canceled) {
		t.Error(matrixErr, graphErr)
	}
}

func BenchmarkFromMatrix(b *testing.B) {
	m, _ := instance(prior.MustParse("atoms:-1=0.25,0=0.5,2=0.25"), 0.5, 5000, 1)
	for b.Loop() {
		must(estimate.FromMatrix(b.Context(), m, estimate.Options{}))
	}
}

func TestWhereStateEvolutionIsFarOffThePosteriorsVarianceIsPredicted(t *testing.T) {
	// At this Δ the limit is stuck near the prior's variance. An instance with 14 non-zero entries in place of six is not.
	const delta = 0.0025
	p, signal := prior.MustParse("bernoulli:0.03"), append(slices.Repeat([]float64{1}, 14), make([]float64, 186)...)
	replaced := 0
	for seed := range random.Seed(8) {
		m := must(model.Observe(t.Context(), signal, model.Gaussian{Variance: delta}, seed))
		result := must(estimate.FromMatrix(t.Context(), m, estimate.Options{Prior: p, Delta: delta}))
		if own := stat.Mean(result.Variance, nil); result.Outcome == estimate.Estimated && own < p.Variance/2 {
			replaced++
			if result.PredictedMSE != own {
				t.Errorf("seed %d: %v is predicted, and the posterior's variance is %v", seed, result.PredictedMSE, own)
			}
		}
	}
	if replaced == 0 {
		t.Error("no instance was far from its limit")
	}
}

func TestTheEstimateIsWhereAMPComesToRest(t *testing.T) {
	const n, delta = 600, 0.07
	p := prior.MustParse("bernoulli:0.3")
	m, _ := instance(p, delta, n, 1)
	result, state := must(estimate.FromMatrix(t.Context(), m, estimate.Options{Prior: p, Delta: delta})), must(amp.New(m, p, delta))
	for range 100 {
		if err := state.Step(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if distance := floats.Distance(result.Mean, state.Estimate, 2); distance*distance/n > 1e-4*result.PredictedMSE {
		t.Errorf("the two differ by %v in mean square, beside an error of %v", distance*distance/n, result.PredictedMSE)
	}
}

func TestEntriesAtTheEndsOfFloat64AreRefused(t *testing.T) {
	for _, unit := range []float64{1e-150, 1e150} {
		m, _ := instance(prior.MustParse("bernoulli:0.3"), 0.02, 30, 1)
		m.Unit *= unit
		if _, err := estimate.FromMatrix(t.Context(), m, estimate.Options{}); err == nil || !strings.Contains(err.Error(), "rescale") {
			t.Errorf("entries near %v: %v", unit, err)
		}
	}
}
