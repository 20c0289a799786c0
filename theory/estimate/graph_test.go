package estimate_test

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/estimate"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// community samples the paper's graph.
func community(rho, delta float64, n int, degree float64, seed random.Seed) (*estimate.Graph, []float64) {
	signal, p := make([]float64, n), degree/float64(n)
	prior.MustParse(fmt.Sprint("community:", rho)).SampleComposition(signal, seed)
	listed := must(model.NewGraph(signal, model.Edges{P: p, Mu: math.Sqrt(p * (1 - p) / delta)}, seed.At(0)))
	var edges []estimate.Edge
	for i := range n {
		for _, j := range listed.AppendLater(nil, i) {
			edges = append(edges, estimate.Edge{int32(i), int32(j)})
		}
	}
	return must(estimate.NewGraph(context.Background(), n, edges)), signal
}

func randomGraph(n int, seed random.Seed, probability func(i, j int) float64) *estimate.Graph {
	rng := seed.Rand()
	var edges []estimate.Edge
	for i := range n {
		for j := range i {
			if rng.Float64() < probability(i, j) {
				edges = append(edges, estimate.Edge{int32(i), int32(j)})
			}
		}
	}
	return must(estimate.NewGraph(context.Background(), n, edges))
}

// weight falls as a power of the node's number, and has a mean of about 1.
func weight(i, n int) float64 { return 0.5 / math.Sqrt(float64(i+1)/float64(n)) }

func TestSampledCommunitiesReachTheErrorOfStateEvolution(t *testing.T) {
	if testing.Short() {
		t.Skip("twelve graphs are sampled")
	}
	for _, c := range []struct {
		rho, delta, degree float64
		n                  int
	}{{0.3, 0.4, 400, 800}, {0.5, 0.5, 100, 3000}} {
		var errors, deltas []float64
		for seed := range random.Seed(6) {
			g, signal := community(c.rho, c.delta, c.n, c.degree, seed)
			r := must(estimate.FromGraph(t.Context(), g, estimate.Options{}))
			if r.Outcome != estimate.Estimated {
				t.Fatalf("%v, seed %d: %s: %s", c, seed, r.Outcome, r.Reason)
			}
			errors, deltas = append(errors, estimate.Error(r.Mean, signal)), append(deltas, r.Delta)
		}
		curve := must(replica.Analyse(t.Context(), prior.MustParse(fmt.Sprint("community:", c.rho))))
		for predicted, runs := range map[float64][]float64{must(curve.Solve(c.delta)).AMP.MMSE: errors, c.delta: deltas} {
			// Student's law with five degrees of freedom passes 5.9 twice in a thousand.
			if mean, spread := stat.MeanStdDev(runs, nil); math.Abs(mean-predicted) > 5.9*spread/math.Sqrt(6) {
				t.Errorf("%v: measured %.4f ± %.4f, predicted %.4f", c, mean, spread/math.Sqrt(6), predicted)
			}
		}
	}
}

func TestGroupsAreFoundAmongUnevenDegrees(t *testing.T) {
	const n = 1000
	g := randomGraph(n, 1, func(i, j int) float64 { return 30.0 / n * weight(i, n) * weight(j, n) * (1.8 - 1.6*float64((i+j)%2)) })
	r := must(estimate.FromGraph(t.Context(), g, estimate.Options{}))
	// The sparsest node has 15 neighbours, nine in ten of them in its own group: a majority errs once in 10⁴.
	if r.Group == nil || misplaced(r.Group) > 3 {
		t.Errorf("%s %s: %d nodes are in the wrong group", r.Outcome, r.Reason, misplaced(r.Group))
	}
}

func TestNoGroupsAreFoundInARandomGraph(t *testing.T) {
	for seed := range random.Seed(8) {
		for name, g := range map[string]*estimate.Graph{
			"small":  randomGraph(30, seed, func(_, _ int) float64 { return 0.15 }),
			"dense":  randomGraph(150, seed, func(_, _ int) float64 { return 0.7 }),
			"uneven": randomGraph(400, seed, func(i, j int) float64 { return 0.02 * weight(i, 400) * weight(j, 400) }),
			"hubs":   randomGraph(200, seed, func(i, j int) float64 { return 30 / math.Pow(float64((i+1)*(j+1)), 0.8) }),
			"star":   randomGraph(20, seed, func(_, j int) float64 { return float64(1 - j) }),
			"empty":  randomGraph(3, seed, func(_, _ int) float64 { return 0 }),
		} {
			if r := must(estimate.FromGraph(t.Context(), g, estimate.Options{})); r.Outcome != estimate.NothingFound || r.Mean != nil {
				t.Errorf("%s, seed %d: %s", name, seed, r.Outcome)
			}
		}
	}
}

// misplaced counts the nodes whose group is not their number's parity, up to a swap of the groups.
func misplaced(group []uint8) int {
	agree := 0
	for i, g := range group {
		agree += (i + int(g)) % 2
	}
	return min(agree, len(group)-agree)
}

// parities joins nodes of one parity 1 + coupling times as often as the mean degree asks, and the first nodes in cliques.
func parities(n int, degree, coupling float64, seed random.Seed, cliques ...int) *estimate.Graph {
	return randomGraph(n, seed, func(i, j int) float64 {
		first := 0
		for _, size := range cliques {
			if j >= first && i < first+size {
				return 1
			}
			first += size
		}
		return degree / float64(n) * (1 + coupling*float64(1-(i+j)%2*2))
	})
}

func TestSmallCliquesDoNotTakeOverTheSplit(t *testing.T) {
	for seed := range random.Seed(4) {
		for _, coupling := range []float64{0.6, -0.6} {
			plain := must(estimate.FromGraph(t.Context(), parities(300, 9, coupling, seed), estimate.Options{}))
			for _, cliques := range [][]int{{9}, {20}, {9, 8, 12}} {
				r := must(estimate.FromGraph(t.Context(), parities(300, 9, coupling, seed, cliques...), estimate.Options{Seed: seed}))
				// A clique hides the few edges that its nodes had among themselves, which turns half of them at worst.
				if r.Outcome != estimate.Grouped || !strings.Contains(r.Reason, "left out") || misplaced(r.Group) > misplaced(plain.Group)+cliques[0]/2 {
					t.Errorf("seed %d, cliques %v: %s, with %d errors against %d: %s", seed, cliques, r.Outcome, misplaced(r.Group), misplaced(plain.Group), r.Reason)
				}
			}
		}
	}
}

func TestACliqueAloneIsNoDivisionIntoGroups(t *testing.T) {
	for seed := range random.Seed(6) {
		r := must(estimate.FromGraph(t.Context(), parities(300, 9, 0, seed, 10), estimate.Options{}))
		if r.Outcome != estimate.Misfit || !strings.Contains(r.Reason, "set of 10 nodes") {
			t.Errorf("seed %d: %s: %s", seed, r.Outcome, r.Reason)
		}
	}
}

func TestGroupsThatPreferEachOtherAreFoundAsWellAsThoseThatDoNot(t *testing.T) {
	const n = 1000
	for _, c := range []struct{ degree, coupling float64 }{{30, -0.3}, {500, -0.06}, {12, -1}} {
		r := must(estimate.FromGraph(t.Context(), parities(n, c.degree, c.coupling, 1), estimate.Options{}))
		// The error of ±1 is at least twice the share of wrong signs, and 1/Δ = λ² d/(1 − d/n).
		delta := (1 - c.degree/n) / (c.coupling * c.coupling * c.degree)
		wrong := n * must(must(replica.Analyse(t.Context(), prior.MustParse("rademacher"))).Solve(delta)).AMP.MMSE / 2
		if len(r.Group) != n || float64(misplaced(r.Group)) > wrong+3*math.Sqrt(wrong) || len(r.Notes) != 1 || math.Abs(r.Delta/delta-1) > 0.2 {
			t.Errorf("%v: %s, Δ = %.3g for %.3g, %d errors for at most %.0f: %s", c, r.Outcome, r.Delta, delta, misplaced(r.Group), wrong, r.Reason)
		}
	}
}

func TestAGraphHasOneAnswerOnEverySeed(t *testing.T) {
	g := parities(200, 6, 0.5, 1, 7)
	first := must(estimate.FromGraph(t.Context(), g, estimate.Options{Seed: 1}))
	if second := must(estimate.FromGraph(t.Context(), g, estimate.Options{Seed: 2})); first.Reason != second.Reason || !slices.Equal(first.Mean, second.Mean) {
		t.Errorf("%s, and then %s", first.Reason, second.Reason)
	}
}

func TestThreeGroupsGetADivisionButNoPrediction(t *testing.T) {
	g := randomGraph(300, 1, func(i, j int) float64 { return map[bool]float64{true: 0.3, false: 0.05}[i%3 == j%3] })
	r := must(estimate.FromGraph(t.Context(), g, estimate.Options{}))
	if r.Outcome != estimate.Grouped || !strings.Contains(r.Reason, "more structure") || !math.IsNaN(r.PredictedMSE) || len(r.Group) != 300 {
		t.Errorf("%s, predicting %v: %s", r.Outcome, r.PredictedMSE, r.Reason)
	}
}

func TestAGivenPriorSetsTheSignOfAGraphsEstimate(t *testing.T) {
	for _, rho := range []float64{0.25, 0.75} {
		g, signal := community(rho, 0.3, 1000, 100, 1)
		r := must(estimate.FromGraph(t.Context(), g, estimate.Options{Prior: prior.MustParse(fmt.Sprint("community:", rho)), Delta: 0.3}))
		if r.Mean == nil || stat.Correlation(r.Mean, signal, nil) < 0.9 {
			t.Errorf("ρ = %v: %s: %s", rho, r.Outcome, r.Reason)
		}
	}
}

func TestAGraphRefutesAWrongDeltaOrPrior(t *testing.T) {
	if testing.Short() {
		t.Skip("the graph is large")
	}
	g, _ := community(0.25, 0.3, 2000, 100, 1)
	for _, options := range []estimate.Options{{Delta: 0.12}, {Delta: 0.7}, {Prior: prior.MustParse("rademacher")}} {
		if r := must(estimate.FromGraph(t.Context(), g, options)); r.Outcome != estimate.Misfit || !math.IsNaN(r.PredictedMSE) {
			t.Errorf("%+v: %s, predicting %v: %s", options, r.Outcome, r.PredictedMSE, r.Reason)
		}
	}
}

func TestRepeatedReversedAndLoopedEdgesCountOnce(t *testing.T) {
	g := must(estimate.NewGraph(t.Context(), 4, []estimate.Edge{{0, 1}, {1, 0}, {2, 2}}, []estimate.Edge{{0, 1}, {3, 1}}))
	if _, err := estimate.NewGraph(t.Context(), 2, []estimate.Edge{{0, 2}}); g.Nodes() != 4 || g.Edges() != 2 || err == nil {
		t.Errorf("%d nodes, %d edges, and for a node out of range %v", g.Nodes(), g.Edges(), err)
	}
}

func TestEstimatesHaveTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	if testing.Short() {
		t.Skip("the instances are large")
	}
	g, _ := community(0.4, 0.3, 4000, 50, 1)
	m, _ := instance(prior.MustParse("bernoulli:0.3"), 0.03, 1200, 1)
	both := func(cores int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return append(must(estimate.FromGraph(t.Context(), g, estimate.Options{})).Mean, must(estimate.FromMatrix(t.Context(), m, estimate.Options{})).Mean...)
	}
	if one := both(1); len(one) != 5200 || !slices.Equal(one, both(3)) {
		t.Error("the estimates differ")
	}
}

func BenchmarkFromGraph(b *testing.B) {
	g, _ := community(0.3, 0.5, 1_000_000, 20, 1)
	for b.Loop() {
		must(estimate.FromGraph(b.Context(), g, estimate.Options{}))
	}
}
