package replica_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

var surveyCases = flag.Int("survey", 40, "how many random settings to check against a survey")

func logUniform(rng *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, rng.Float64())
}

// drawPrior has a heavy component near 0 and rarer ones further out, which is what makes loops.
func drawPrior(rng *rand.Rand) string {
	if rng.IntN(3) == 0 {
		family := []string{"community", "sparse-rademacher", "gauss-bernoulli"}[rng.IntN(3)]
		return fmt.Sprintf("%s:%.3g", family, logUniform(rng, 1e-5, 0.5))
	}
	components, place, mass := []prior.Component{{Mass: 1, Mean: float64(rng.IntN(2)) * logUniform(rng, 1e-3, 1)}}, 0.3, 0.3
	for range 1 + rng.IntN(3) {
		place, mass = place*logUniform(rng, 1, 20)*float64(1-2*rng.IntN(2)), mass*logUniform(rng, 1e-4, 1)
		part := prior.Component{Mass: mass, Mean: place}
		if rng.IntN(6) == 0 {
			part.Variance = place * place * logUniform(rng, 1e-3, 3)
		}
		components[0].Mass -= mass
		components = append(components, part)
	}
	return prior.Format(components)
}

func drawSetting(rng *rand.Rand) setting {
	if rng.IntN(2) == 0 {
		return setting{fmt.Sprint("tensor:", []int{2, 2, 3, 3, 4, 7, 10}[rng.IntN(7)]), drawPrior(rng), ""}
	}
	return setting{fmt.Sprintf("rectangular:%.3g", logUniform(rng, 1e-3, 1e3)), drawPrior(rng), drawPrior(rng)}
}

func TestTheAnalysisAgreesWithASurvey(t *testing.T) {
	settings := append([]setting{
		{"wigner", "atoms:0=0.98999,1=0.01,8=0.00001", ""}, {"wigner", "sparse-rademacher:0.08", ""}, {"wigner", "sparse-rademacher:0.095", ""},
		{"wigner", "atoms:0=0.9899,1=0.01,3=0.0001", ""}, {"tensor:3", "atoms:-8=1e-5,-1=0.01,0=0.97998,1=0.01,8=1e-5", ""},
		{"tensor:10", "atoms:-1=0.5,1.000000001=0.5", ""}, {"tensor:10", "gaussian", ""}, {"rectangular:1", "rademacher", "sparse-rademacher:1e-12"},
	}, lopsided...)
	for i := range *surveyCases {
		settings = append(settings, drawSetting(rand.New(rand.NewPCG(1, uint64(i)))))
	}
	for _, s := range settings {
		c := s.analyse(t)
		checkTurnsBySurvey(t, s, c)
		checkTransitions(t, s, c)
		edges := append(c.Edges(), c.NoiseScale())
		for _, edge := range edges {
			checkSolution(t, s, c, edge*0.999)
		}
		checkSolution(t, s, c, 2*slices.Max(edges))
	}
}

// checkTurnsBySurvey wants Δ(γ) to rise and fall on a fine grid just where the turning points say.
func checkTurnsBySurvey(t *testing.T, s setting, c *replica.Curve) {
	t.Helper()
	noise := func(snr float64) float64 { return c.DeltaFor(c.At(snr).Overlap, snr) }
	low, high := c.SNRRange()
	grid := []float64{low / 1e6}
	for snr := low; snr < 10*high; snr *= 1.1 {
		grid = append(grid, snr)
	}
	for _, turn := range c.Turns {
		near(t, s, replica.Accuracy, noise(turn.SNR), turn.Delta)
		grid = append(grid, turn.SNR*(1-1e-4), turn.SNR, turn.SNR*(1+1e-4))
		if turn.SNR > high {
			t.Errorf("%v: a turn at γ = %v, beyond %v", s, turn.SNR, high)
		}
	}
	slices.Sort(grid)
	before := noise(grid[0])
	for _, snr := range grid[1:] {
		next := slices.IndexFunc(c.Turns, func(turn replica.Turn) bool { return turn.SNR >= snr })
		rising, delta := next >= 0 && c.Turns[next].Maximum, noise(snr)
		if change := delta/before - 1; (change > 0) != rising && !(math.Abs(change) <= replica.Accuracy) {
			t.Errorf("%v: Δ changes by %g up to γ = %v, and the turns are %v", s, change, snr, c.Turns)
			return
		}
		before = delta
	}
}

// checkTransitions wants the two minima of each jump to have one potential.
func checkTransitions(t *testing.T, s setting, c *replica.Curve) {
	t.Helper()
	for _, jump := range c.Transitions {
		if c.CheckDelta(jump.Delta) != nil {
			continue
		}
		points := solve(t, c, jump.Delta).Stationary
		potential := func(b replica.Branch) float64 {
			on, _ := c.OnBranch(b, jump.Delta)
			return points[slices.IndexFunc(points, func(p replica.Stationary) bool { return p.Point == on })].Potential
		}
		near(t, s, replica.Accuracy, potential(c.Branches[jump.From]), potential(c.Branches[jump.To]))
	}
	if len(c.Transitions) > 0 && c.Thresholds.RS != c.Transitions[0].Delta || c.Jumps() == math.IsInf(c.Thresholds.Spinodal, 1) {
		t.Errorf("%v: %+v with %v", s, c.Thresholds, c.Transitions)
	}
}

// checkSolution wants fixed points that alternate in kind, one for each crossing of the curve, and the best to be lowest.
func checkSolution(t *testing.T, s setting, c *replica.Curve, delta float64) {
	t.Helper()
	if c.CheckDelta(delta) != nil {
		return
	}
	solution, count, above := solve(t, c, delta), 0, delta < c.OriginDelta()
	for _, turn := range append(slices.Clone(c.Turns), replica.Turn{}) {
		if above != (delta < turn.Delta) {
			count, above = count+1, !above
		}
	}
	if c.Centred() {
		count++
	}
	var last replica.Stationary
	for i, p := range solution.Stationary {
		g := c.Gain(p.Overlap, delta)
		near(t, s, 10*replica.Accuracy, g.SNR, p.SNR)
		stable := g.Slope*p.Slope < 1
		if stable != (i%2 == 0) || stable != (p.Kind == replica.Minimum) || p.Potential < solution.Best.Potential*(1-replica.Accuracy) {
			t.Errorf("%v at Δ = %v: point %d of %+v", s, delta, i, solution.Stationary)
		}
		if stable {
			last = p
		}
	}
	if len(solution.Stationary) != count || solution.Good != solution.Stationary[0] || solution.AMP != last || (solution.Phase == replica.Hard) != (solution.Best != last) {
		t.Errorf("%v at Δ = %v: want %d points in %+v", s, delta, count, solution)
	}
}

// Each pair of extreme priors gets an answer that holds together, or is refused as out of range.
func TestExtremePriorsAreSolvedOrRefused(t *testing.T) {
	extremes := []string{
		"bernoulli:1e-60", "sparse-rademacher:1e-59", "community:1e-50", "atoms:-1=0.5,1.000000000001=0.5", "atoms:-1=0.95,19.00000000001=0.05",
		"atoms:1e25=0.5,10000000000000000000000001=0.5", "atoms:0=0.99,1e-35=0.01", "atoms:0=0.99,1e35=0.01", "atoms:-1=0.5,1=0.5,-1e7=1e-40",
		"gauss-bernoulli:1e-12", "mixture:normal(1e20,1)=1",
	}
	var settings []setting
	for i, rows := range extremes {
		settings = append(settings, setting{"tensor:3", rows, ""}, setting{"tensor:10", rows, ""})
		for j, columns := range extremes {
			if !testing.Short() || i == j {
				settings = append(settings, setting{[]string{"rectangular:1e-6", "rectangular:1", "rectangular:1e6"}[(i+j)%3], rows, columns})
			}
		}
	}
	for _, s := range settings {
		var input *errs.InputError
		c, err := replica.AnalyseModel(t.Context(), spike.MustParse(s.model, s.columns), prior.MustParse(s.prior))
		if err != nil {
			if !errors.As(err, &input) || s.columns != "" {
				t.Errorf("%v: %v", s, err)
			}
			continue
		}
		checkTransitions(t, s, c)
		for _, factor := range []float64{1e-30, 0.9, 1e30} {
			checkSolution(t, s, c, factor*c.NoiseScale())
		}
	}
}
