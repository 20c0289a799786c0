package estimate_test

import (
	"flag"
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/estimate"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

var instances = flag.Int("instances", 2, "of each kind, in the tests of rates")

// kind draws an instance, and estimates it.
type kind func(seed random.Seed) (*estimate.Result, error)

// exceeds reports whether the count is more than the rate gives once in a thousand times.
func exceeds(count, of int, rate float64) bool {
	return count > 0 && (distuv.Binomial{N: float64(of), P: rate}).Survival(float64(count-1)) < 1e-3
}

// checkRate counts the outcomes of each kind, and fails if those that are wrong, of one kind or of all, exceed the rate.
func checkRate(t *testing.T, rate float64, wrong func(estimate.Outcome) bool, kinds map[string]kind) {
	t.Helper()
	if testing.Short() {
		t.Skip("many instances are sampled")
	}
	check := func(name string, count, of int) {
		if exceeds(count, of, rate) {
			t.Errorf("%s: %d of %d outcomes are wrong", name, count, of)
		}
	}
	each, total := *instances, 0
	for name, draw := range kinds {
		outcomes, count := map[estimate.Outcome]int{}, 0
		for k := range each {
			r := must(draw(random.Seed(k).Named(name)))
			outcomes[r.Outcome]++
			if wrong(r.Outcome) {
				count++
				t.Logf("  %s, instance %d: %s", name, k, r.Reason)
			}
		}
		t.Log(name, outcomes)
		check(name, count, each)
		total += count
	}
	check("all kinds", total, each*len(kinds))
}

// stored returns the symmetric matrix with these entries.
func stored(n int, entry func(i, j int) float64) *model.Symmetric {
	m := must(model.NewSymmetric(n))
	edit(m, func(i, j int, _ float64) float64 { return entry(i, j) })
	return m
}

func normal(rows, columns int, seed random.Seed) *mat.Dense {
	rng, entries := seed.Rand(), make([]float64, rows*columns)
	for k := range entries {
		entries[k] = rng.NormFloat64()
	}
	return mat.NewDense(rows, columns, entries)
}

// summarised returns the correlations or the covariances of the samples.
func summarised(samples *mat.Dense, summary func(*mat.SymDense, mat.Matrix, []float64)) *model.Symmetric {
	var s mat.SymDense
	summary(&s, samples, nil)
	return stored(s.SymmetricDim(), s.At)
}

func TestRateOfSignalsFoundInNoiseIsUnderOnePercent(t *testing.T) {
	kinds := map[string]kind{}
	for _, n := range []int{20, 50, 100, 400} {
		kinds[fmt.Sprint("Wigner ", n)] = func(seed random.Seed) (*estimate.Result, error) {
			m := must(model.Observe(t.Context(), make([]float64, n), model.Gaussian{Variance: 0.1}, seed))
			return estimate.FromMatrix(t.Context(), m, estimate.Options{})
		}
	}
	for _, shape := range [][2]int{{10, 50}, {50, 50}, {300, 50}, {1000, 50}, {4000, 50}, {200, 20}, {40, 200}, {2000, 100}} {
		for name, summary := range map[string]func(*mat.SymDense, mat.Matrix, []float64){"correlations": stat.CorrelationMatrix, "covariances": stat.CovarianceMatrix} {
			kinds[fmt.Sprint(name, shape)] = func(seed random.Seed) (*estimate.Result, error) {
				return estimate.FromMatrix(t.Context(), summarised(normal(shape[0], shape[1], seed), summary), estimate.Options{})
			}
		}
	}
	for _, shape := range [][2]int{{30, 5}, {100, 100}, {400, 50}, {50, 400}} {
		for name, change := range map[string]func(*mat.Dense){"table": func(*mat.Dense) {}, "standardised table": standardise} {
			kinds[fmt.Sprint(name, shape)] = func(seed random.Seed) (*estimate.Result, error) {
				noise := normal(shape[0], shape[1], seed)
				change(noise)
				return estimate.FromTable(t.Context(), storedTable(noise), estimate.Options{})
			}
		}
	}
	for _, c := range [][2]int{{50, 5}, {300, 4}, {100, 60}} {
		kinds[fmt.Sprint("graph", c)] = func(seed random.Seed) (*estimate.Result, error) {
			return estimate.FromGraph(t.Context(), parities(c[0], float64(c[1]), 0, seed), estimate.Options{})
		}
	}
	checkRate(t, 0.01, func(o estimate.Outcome) bool { return o == estimate.Estimated || o == estimate.Grouped }, kinds)
}

func TestRateOfMisfitsUnderTheModelIsUnderTwoPercent(t *testing.T) {
	kinds := map[string]kind{}
	for _, c := range []struct {
		prior    string
		strength float64 // 1 at the spectral threshold
		n        int
	}{
		{"rademacher", 1.5, 50}, {"rademacher", 1.2, 400}, {"rademacher", 5, 100}, {"gaussian", 2, 100}, {"community:0.2", 1.6, 200},
		{"bernoulli:0.3", 2, 50}, {"bernoulli:0.3", 0.9, 400}, {"bernoulli:0.1", 2, 200}, {"bernoulli:0.6", 3, 100},
		{"gauss-bernoulli:0.3", 3, 100}, {"sparse-rademacher:0.1", 1.5, 400}, {"atoms:-1=0.2,0=0.3,2=0.4,5=0.1", 10, 100},
		{"sparse-rademacher:0.03", 10, 60}, {"gauss-bernoulli:0.03", 5, 100}, {"gaussian", 5, 10},
	} {
		p := prior.MustParse(c.prior)
		delta := p.V * p.V / (c.strength * c.strength)
		for name, options := range map[string]estimate.Options{"learnt": {}, "told": {Prior: p, Delta: delta}} {
			kinds[fmt.Sprint(name, c)] = func(seed random.Seed) (*estimate.Result, error) {
				m, _ := instance(p, delta, c.n, seed)
				return estimate.FromMatrix(t.Context(), m, options)
			}
		}
	}
	for _, c := range []tableCase{
		{"rademacher", "gaussian", 2, 50, 200}, {"gaussian", "sparse-rademacher:0.2", 2, 200, 100}, {"gaussian", "gaussian", 4, 200, 10},
		{"bernoulli:0.3", "gaussian", 1.5, 200, 200}, {"bernoulli:0.3", "bernoulli:0.4", 3, 150, 100}, {"community:0.2", "rademacher", 1.3, 400, 100},
		{"gaussian", "gaussian", 6, 30, 5}, {"gaussian", "rademacher", 10, 200, 3}, {"rademacher", "gaussian", 10, 100, 2},
		{"gaussian", "sparse-rademacher:0.03", 4, 100, 50},
	} {
		for name, options := range map[string]estimate.Options{"learnt table": {}, "told table": c.told()} {
			kinds[fmt.Sprint(name, c)] = func(seed random.Seed) (*estimate.Result, error) {
				w, _, _ := c.instance(seed)
				return estimate.FromTable(t.Context(), storedTable(w), options)
			}
		}
	}
	checkRate(t, 0.02, func(o estimate.Outcome) bool { return o == estimate.Misfit || o == estimate.NotConverged }, kinds)
}
