package judge_test

import (
	"flag"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/judge"
)

var traces = flag.Int("traces", 10, "traces of each kind in each setting of TestErrorRates")

// With -v it prints the table of docs/methods/judge.md.
func TestErrorRates(t *testing.T) {
	if testing.Short() {
		t.Skip("every rival code is simulated")
	}
	const perMatrix = 10
	signs := plain{low: -1, high: 1, rho: 0.5, delta: 0.5, n: 1000, spectral: true}
	larger, table := signs, signs
	larger.n, table.columns = 3000, 2000
	settings := []plain{
		{high: 1, rho: 0.2, delta: 0.12, n: 1000, columns: 2000}, signs, table,
		larger, {high: 1, rho: 0.15, delta: 0.025, n: 3000}, {high: 1, rho: 0.2, delta: 0.03, n: 2000},
	}
	if *traces == perMatrix {
		settings = settings[:3]
	}
	for _, p := range settings {
		p.steps = 11
		find := judgeOf(t, p, judge.Setting{})
		count := func(change func(*plain, *rand.Rand)) map[evidence.Verdict]int {
			verdicts := map[evidence.Verdict]int{}
			for seed := range uint64(*traces / perMatrix) {
				q := p
				change(&q, rand.New(rand.NewPCG(seed, 1)))
				for _, run := range q.runs(perMatrix, seed) {
					verdicts[find(run).Verdict]++
				}
			}
			return verdicts
		}
		correct := count(func(*plain, *rand.Rand) {})
		damped := count(func(q *plain, rng *rand.Rand) { q.damping, q.dampFields = 0.95*rng.Float64(), rng.IntN(2) == 0 })
		faulty := count(func(q *plain, _ *rand.Rand) { q.noOnsager = true })
		t.Logf("atoms %v and %v, ρ = %v, Δ = %v, %d × %d: correct %v, damped %v, no Onsager term %v", p.low, p.high, p.rho, p.delta, p.n, p.columns, correct, damped, faulty)
		// A trace holds only if nine in ten faulty ones would not.
		unlucky := distuv.Binomial{N: float64(*traces), P: 0.1}.Survival(float64(faulty[evidence.Holds] - 1))
		if correct[evidence.Violated]+damped[evidence.Violated] > 0 || correct[evidence.Holds] == 0 || faulty[evidence.Violated] == 0 || unlucky < 1e-3 {
			t.Errorf("%+v is misjudged too often", p)
		}
	}
}
