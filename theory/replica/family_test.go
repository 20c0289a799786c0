package replica_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// membersOf fills in the parameter wherever %v stands.
func membersOf(model, rows, columns string) replica.Members {
	return func(rho float64) (spike.Model, *prior.Prior, error) {
		fill := func(text string) string { return strings.ReplaceAll(text, "%v", fmt.Sprint(rho)) }
		m, modelErr := spike.Parse(fill(model), fill(columns))
		p, priorErr := prior.Parse(fill(rows))
		return m, p, errors.Join(modelErr, priorErr)
	}
}

// Two centred priors with squared skews s and s_V have a jump at the origin if √α·(s − 2) + s_V − 2 > 0.
func TestEveryModelFindsItsTricriticalPoint(t *testing.T) {
	for _, c := range []struct {
		members         replica.Members
		rhos            []float64
		want, tolerance float64
		delta           float64
	}{
		{membersOf("tensor:3", "bernoulli:%v", ""), []float64{0.1, 0.15, 0.2}, 0.178593, 5e-7, 0},
		{membersOf("rectangular:%v", "community:0.1", ""), []float64{2, 3}, 81.0 / 529, 1e-13, 9.0 / 23},
		{membersOf("rectangular:4", "gaussian", "community:%v"), []float64{0.4, 0.3, 0.01}, 0.5 - math.Sqrt(0.15), 1e-13, 2},
	} {
		d, err := c.members.PhaseDiagram(t.Context(), c.rhos)
		if err != nil || !(math.Abs(d.Tricritical-c.want) <= c.tolerance) {
			t.Errorf("got %v, want %v; %v", d.Tricritical, c.want, err)
		}
		if c.delta > 0 {
			near(t, c.want, replica.Accuracy, c.delta, d.TricriticalDelta)
		}
	}
}

func TestADiagramHoldsEachMembersThresholds(t *testing.T) {
	d, err := membersOf("tensor:3", "sparse-rademacher:%v", "").PhaseDiagram(t.Context(), []float64{0.2, 0.7})
	if err != nil {
		t.Fatal(err)
	}
	low, high := setting{"tensor:3", "sparse-rademacher:0.2", ""}.analyse(t).Thresholds, setting{"tensor:3", "sparse-rademacher:0.7", ""}.analyse(t).Thresholds
	near(t, "a family that always jumps", 0, replica.Diagram{
		Rho: []float64{0.2, 0.7}, Thresholds: []replica.Thresholds{low, high}, Origin: []float64{0, 0},
		LastTransition: []float64{low.RS, high.RS}, Tricritical: math.Inf(1),
	}, d)
}

func TestWithoutAJumpTheNoiseScaleHasTheFixedPointOneOverTheVariance(t *testing.T) {
	for _, model := range []string{"wigner", "tensor:3", "rectangular:2"} {
		c := setting{model, "atoms:1=0.5,4=0.5", ""}.analyse(t)
		near(t, model, replica.Accuracy, 1/2.25, solve(t, c, c.NoiseScale()).Best.SNR)
	}
}

func TestTheEdgesAreTheThresholdsInOrder(t *testing.T) {
	for s, count := range map[setting]int{
		{"wigner", "sparse-rademacher:0.08", ""}: 4, {"tensor:3", "rademacher", ""}: 2, {"rectangular:1", "bernoulli:0.01", ""}: 3,
	} {
		c := s.analyse(t)
		edges := c.Edges()
		if len(edges) != count || !slices.IsSorted(edges) || !slices.Contains(edges, c.Thresholds.RS) || edges[count-1] != c.Thresholds.Spinodal || c.NoiseScale() != c.Thresholds.RS {
			t.Errorf("%v: %v for %+v", s, edges, c.Thresholds)
		}
	}
}

func TestAtATurningPointTheStationaryPointIsAnInflection(t *testing.T) {
	c := analyse(t, "bernoulli:0.02")
	atAMP, atSpinodal := solve(t, c, c.Thresholds.AMP), solve(t, c, c.Thresholds.Spinodal)
	near(t, "kinds", 0, []replica.Kind{replica.Minimum, replica.Inflection, replica.Inflection, replica.Minimum},
		[]replica.Kind{atAMP.Good.Kind, atAMP.AMP.Kind, atSpinodal.Good.Kind, atSpinodal.AMP.Kind})
	near(t, "places", 0, []float64{c.Turns[0].SNR, c.Turns[1].SNR}, []float64{atAMP.AMP.SNR, atSpinodal.Good.SNR})
	if twice := analyse(t, "atoms:0=0.98999,1=0.01,8=0.00001"); !c.SatisfiesA3() || twice.SatisfiesA3() || len(twice.Transitions) != 2 {
		t.Errorf("A3 is %v with one loop, and %v with two", c.SatisfiesA3(), twice.SatisfiesA3())
	}
}

func TestTheTricriticalPointIsFoundFromOneMemberOnEitherSide(t *testing.T) {
	for _, rho := range []float64{0.001, 0.45} {
		d, _ := membersOf("wigner", "community:%v", "").PhaseDiagram(t.Context(), []float64{rho})
		near(t, rho, replica.Accuracy, 0.5-math.Sqrt(1.0/12), d.Tricritical)
	}
}

func TestTheShallowestLoopsKeepTheirThresholdsInOrder(t *testing.T) {
	for _, s := range []setting{
		{"wigner", "community:0.2113248654", ""}, {"wigner", "community:0.21132486540518", ""}, {"wigner", "bernoulli:0.0413915651", ""},
		{"tensor:3", "bernoulli:0.1785929", ""}, {"rectangular:0.15311909263", "community:0.1", ""},
	} {
		c := s.analyse(t)
		limits := c.Thresholds
		near(t, s, 0, []replica.Transition{{Delta: limits.RS, From: 1, To: 0}}, c.Transitions)
		if !(limits.AMP <= limits.RS && limits.RS <= limits.Spinodal && limits.Spinodal < limits.AMP*(1+1e-9)) {
			t.Errorf("%v: %+v", s, limits)
		}
	}
}

func TestBelowItsRangeEveryOverlapIsAStraightLine(t *testing.T) {
	for _, s := range []setting{{"wigner", "gauss-bernoulli:0.1", ""}, {"tensor:3", "mixture:normal(0,900)=0.5,normal(1,900)=0.5", ""}, {"rectangular:1e-6", "rademacher", "rademacher"}} {
		c := s.analyse(t)
		low, _ := c.SNRRange()
		bend := 1 - c.At(low).Slope/c.At(0).Slope
		if c.Columns != nil {
			overlap := c.At(low).Overlap
			bend = 1 - c.Columns.At(overlap/c.DeltaFor(overlap, low)).Slope/c.Columns.At(0).Slope
		}
		if !(1e-10 < bend && bend < 1e-6) {
			t.Errorf("%v: m′ has changed by %g at γ = %v", s, bend, low)
		}
	}
}
