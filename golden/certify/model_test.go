package certify

import (
	"math"
	"slices"
	"testing"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// inEachModel runs a test on a prior with two turning points in each kind of model.
func inEachModel(t *testing.T, test func(*testing.T, *prover)) {
	for _, c := range [][3]string{
		{"bernoulli:0.02", "", ""}, {"bernoulli:0.1", "tensor:4", ""},
		{"sparse-rademacher:0.03", "rectangular:2", "mixture:normal(0,3)=1"}, {"bernoulli:0.01", "rectangular:3", "bernoulli:0.02"},
	} {
		t.Run(c[1], func(t *testing.T) {
			if testing.Short() && c[2] != "" {
				t.Skip("two channels")
			}
			test(t, newProver(t.Context(), prior.MustParse(c[0]).Spec, spike.MustParse(c[1], c[2]), workBudget))
		})
	}
}

func TestALooseCellStillEnclosesTheDeltaOfItsTurningPoint(t *testing.T) {
	inEachModel(t, func(t *testing.T, p *prover) {
		for _, tight := range p.turningPoints() {
			mustMeet(t, "Δ", p.deltaAtTurn(p.resolved(0.99*tight.before.gamma, p.first), p.resolved(1.001*tight.after.gamma, p.first)), tight.delta)
		}
	})
}

func TestABranchWithLooseEndsStillEnclosesItsLeastPotential(t *testing.T) {
	inEachModel(t, func(t *testing.T, p *prover) {
		turns := p.turningPoints()
		low, high := turns[0].delta.Mid(), turns[1].delta.Mid()
		excess := func(looseness, delta float64) enclosure {
			loose := slices.Clone(turns)
			for i, t := range turns {
				loose[i].before, loose[i].after = p.resolved(t.before.gamma/looseness, p.first), p.resolved(t.after.gamma*looseness, p.first)
			}
			branches := p.branches(loose, low/2)
			x, _ := p.excess(branches[0], branches[1], 1/delta)
			return x
		}
		for _, delta := range []float64{0.95 * low, 1.0001 * low, 0.999 * high, 1.1 * high} { // beside each end of the loop, and past it
			mustMeet(t, "X", excess(1, delta), excess(1.2, delta))
		}
	})
}

func TestNoCellIsDecidedAgainstThePlacesInsideIt(t *testing.T) {
	inEachModel(t, func(t *testing.T, p *prover) {
		places := []place{p.first}
		for gamma := 0.01; gamma < 100; gamma *= 1.05 {
			places = append(places, p.resolved(gamma, p.first))
		}
		decided := 0
		for i := range places {
			for _, cells := range []int{2, 4, 16} {
				inside := places[i:min(i+cells+1, len(places))]
				noZero, monotone := p.survey(inside[0], inside[len(inside)-1])
				for k := 2; k < len(inside); k++ {
					if noZero && inside[k].lean.Sign() != inside[1].lean.Sign() || monotone && inside[k].leanSlope*inside[1].leanSlope < 0 {
						t.Fatalf("from γ = %g to %g: no zero = %v and monotone = %v", inside[0].gamma, inside[k].gamma, noZero, monotone)
					}
				}
				if noZero || monotone {
					decided++
				}
			}
			if i > 0 && p.fallsFrom(places[i]) && slices.ContainsFunc(places[i:], func(at place) bool { return at.lean.Sign() >= 0 }) {
				t.Fatalf("Δ(γ) does not fall from γ = %g on", places[i].gamma)
			}
		}
		if decided < len(places) {
			t.Errorf("only %d cells were decided", decided)
		}
	})
}

// Along the curve dA = dB/Δ(γ), and the lean and 1/Δ(γ) have the slopes that locate gives them.
func TestNeighbouringPlacesObeyTheCurvesDifferentialIdentities(t *testing.T) {
	inEachModel(t, func(t *testing.T, p *prover) {
		const step, secondOrder = 1e-4, 1e-5
		for _, gamma := range []float64{0.5, 3, 12} {
			a, at, b := p.at(gamma-step, p.first, true), p.at(gamma, p.first, true), p.at(gamma+step, p.first, true)
			for name, ratio := range map[string]float64{
				"dA·Δ/dB": b.gained.Sub(a.gained).Mid() / b.energy.Sub(a.energy).Mid() / at.lambda.Mid(),
				"lean′":   b.lean.Sub(a.lean).Mid() / (2 * step) / at.leanSlope,
				"λ′":      b.lambda.Sub(a.lambda).Mid() / (2 * step) / at.rise,
			} {
				if !(math.Abs(ratio-1) < secondOrder) {
					t.Errorf("%s is off by the factor %v at γ = %g", name, ratio, gamma)
				}
			}
		}
	})
}

func TestATableBoundsTheOverlapFromBothSides(t *testing.T) {
	inEachModel(t, func(t *testing.T, p *prover) {
		to := p.integrate(10, p.origin, false)
		for _, share := range []float64{1e-2, 1e-4} { // On coarse cells a wrong sign of the sag would show.
			table := p.tabulate(p.origin, to, 200, share)
			for gamma := 1e-3; gamma < 400; gamma *= 1.07 {
				lower, upper, m := []float64{gamma}, []float64{gamma}, p.integrate(gamma, p.origin, false).overlap
				table.apply(below, lower, []int{0})
				table.apply(above, upper, []int{len(table.upper) - 1})
				if !(lower[0] <= m.Hi && m.Lo <= upper[0]) || gamma < 200 && upper[0]-lower[0] > 1.01*share*max(m.Hi, to.overlap.Hi) {
					t.Fatalf("m(%g) = %v is bounded by %g and %g", gamma, m, lower[0], upper[0])
				}
			}
		}
	})
}

func TestAStepOfALineBoundsTheDefinitionFromItsSide(t *testing.T) {
	inEachModel(t, func(t *testing.T, p *prover) {
		turns := p.turningPoints()
		for _, window := range []int{1, 3} {
			w := newWave(p, turns, window, turns[0].delta.Lo, 1e-3)
			at := p.at(turns[1].after.gamma*1.5, p.first, false)
			// A flat profile at a fixed point stays there, and one block at 0 weighs on its neighbours as a triangle.
			for _, s := range []side{below, above} {
				l := &line{side: s, lambda: at.lambda.Mid(), window: window, table: w.table, gain: w.gain, padded: slices.Repeat([]float64{at.overlap.Mid()}, window)}
				l.lengthen(4*window+3, at.overlap.Mid())
				hole := 2*window + 1
				l.profile()[hole] = 0
				l.step()
				if miss := float64(s) * (l.next[0]/at.overlap.Mid() - 1); !(0 < miss && miss < 1e-3) {
					t.Errorf("side %v misses a fixed point by %g", s, miss)
				}
				for d := 0; d <= window; d++ {
					if math.Abs(l.next[hole-d]/l.next[hole+d]-1) > 1e-12 || !(l.next[hole+d] < l.next[hole+d+1]) || math.Abs(l.next[hole+window+1]/l.next[0]-1) > 1e-12 {
						t.Errorf("w = %d: around a hole the overlaps are %v", window, l.next)
					}
				}
			}
		}
	})
}
