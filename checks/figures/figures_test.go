package figures_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func curveOf(model, text string) *replica.Curve {
	return must(replica.AnalyseModel(context.Background(), spike.MustParse(model, ""), prior.MustParse(text)))
}

func ExampleView_Errors() {
	curve, _ := replica.Analyse(context.Background(), prior.MustParse("community:0.05"))
	figure, _ := figures.View{Noise: figures.Lambda}.Errors(context.Background(), curve, 0.5, 2)
	for _, region := range figure.Regions {
		fmt.Printf("%s: λ from %.3f to %.3f\n", region.Name, slices.Min(region.X), slices.Max(region.X))
	}
	fmt.Println(figure.Marks[0].Name)
	// Output:
	// easy: λ from 1.000 to 2.000
	// hard: λ from 0.600 to 1.000
	// impossible: λ from 0.500 to 0.600
	// λ_AMP = λ_spectral
}

func jumpsOf(s evidence.Series) (at []float64) {
	for i := 1; i < len(s.X); i++ {
		if s.X[i] == s.X[i-1] {
			at = append(at, s.X[i])
		}
	}
	return at
}

func TestErrorsJumpAtTheirThresholdsAndNowhereElse(t *testing.T) {
	c := curveOf("", "atoms:0=0.98999,1=0.01,8=0.00001")
	figure := must(figures.View{}.Errors(t.Context(), c, 0.002, 0.0004))
	var minima []float64
	for _, turn := range slices.Backward(c.Turns) {
		if !turn.Maximum {
			minima = append(minima, turn.Delta)
		}
	}
	for k, want := range [][]float64{{c.Transitions[0].Delta, c.Transitions[1].Delta}, minima} {
		if got := jumpsOf(figure.Series[k]); !slices.Equal(got, want) {
			t.Errorf("%s jumps at %v, want %v", figure.Series[k].Name, got, want)
		}
	}
	if last := figure.Marks[len(figure.Marks)-1]; float64(last.X) != c.Transitions[1].Delta {
		t.Errorf("the second transition has no mark in %v", figure.Marks)
	}
}

func TestTheMetastableBranchRunsFromTheJumpToTheSpinodal(t *testing.T) {
	c := curveOf("", "bernoulli:0.02")
	branch := must(figures.View{}.Errors(t.Context(), c, 0.0005, 0.002)).Series[2]
	end := len(branch.X) - 2 // a gap follows
	if branch.Style != evidence.Dashed || branch.X[0] != c.Thresholds.RS || branch.X[end] != c.Thresholds.Spinodal {
		t.Fatalf("it is %s, over %v", branch.Style, branch.X)
	}
	for i, e := range branch.Y[:end] {
		if !scalar.EqualWithinRel(c.Step(e, branch.X[i]), e, 1e-7) || e > 0.9*c.Prior.V {
			t.Errorf("E = %v is not the low fixed point at Δ = %v", e, branch.X[i])
		}
	}
}

func TestAViewChangesTheAxesAsItSays(t *testing.T) {
	c := curveOf("", "bernoulli:0.3")
	const v, delta = 0.3, 0.05
	e := must(c.Solve(delta)).Best.MMSE
	for view, want := range map[figures.View][]float64{
		{Log: true}: {delta, e}, {Noise: figures.Lambda}: {1 / delta, e}, {Noise: figures.DeltaOverV2, Matrix: true}: {delta / v / v, e * (2*v - e)},
	} {
		best := must(view.Errors(t.Context(), c, delta, 1)).Series[0]
		if got := []float64{best.X[0], best.Y[0]}; !floats.EqualApprox(got, want, 1e-7) {
			t.Errorf("%+v starts at %v, want %v", view, got, want)
		}
	}
}

func TestSeveralPotentialsEachRestOnZeroAndTheTitleNamesTheModel(t *testing.T) {
	c := curveOf("tensor:3", "rademacher")
	figure := figures.View{}.Potential(c, must(c.Sweep(t.Context(), []float64{0.2, 0.3}))...)
	for _, line := range figure.Series[:2] {
		if least := slices.Min(line.Y); math.Abs(least) > 1e-10 {
			t.Errorf("%s has the least value %v", line.Name, least)
		}
	}
	if minima := figure.Series[2]; len(minima.X) != 4 || !strings.HasSuffix(figure.Title, "rademacher, tensor:3") {
		t.Errorf("%q has the minima %v", figure.Title, minima.X)
	}
}

func TestPotentialsOfVeryDifferentHeightsAreEachScaledToOne(t *testing.T) {
	c := curveOf("", "bernoulli:1e-6")
	figure := figures.View{}.Potential(c, must(c.Sweep(t.Context(), []float64{2e-12, 2e-8}))...)
	for _, line := range figure.Series[:2] {
		if slices.Max(line.Y) != 1 || !strings.Contains(figure.Y.Label, "max") {
			t.Errorf("%s of %s reaches %v", figure.Y.Label, line.Name, slices.Max(line.Y))
		}
	}
}

func TestADiagramShadesEachPointAsSolveNamesIt(t *testing.T) {
	for name, rhos := range map[string][]float64{
		"bernoulli": {0.02, 0.05}, "community": {0.3, 0.05}, "sparse-rademacher": {0.05, 0.093, 0.2},
		"atoms:0=0.99-rho,1=0.01,8=rho": {1e-6, 1e-5},
	} {
		family := must(spec.ParseFamily(name))
		figure := figures.View{Noise: figures.Lambda}.PhaseDiagram(name, must(replica.PhaseDiagram(t.Context(), family, rhos)))
		for _, rho := range rhos {
			c, i := curveOf("", family.At(rho)), slices.Index(figure.Regions[0].X, rho)
			edges := slices.Concat([]float64{c.NoiseScale() / 10}, c.Edges(), []float64{c.NoiseScale() * 10})
			for k := 1; k < len(edges); k++ {
				delta, shaded := (edges[k-1]+edges[k])/2, ""
				for _, region := range figure.Regions {
					if region.Low[i] < 1/delta && 1/delta < region.High[i] {
						shaded = region.Name
					}
				}
				if want := must(c.Solve(delta)).Phase; shaded != string(want) && (shaded != "further transitions" || c.SatisfiesA3()) {
					t.Errorf("%s at Δ = %v is shaded %q, and is %s", c.Prior, delta, shaded, want)
				}
			}
		}
	}
}

func TestTheHardPhaseClosesAtTheTricriticalPoint(t *testing.T) {
	d := must(replica.PhaseDiagram(t.Context(), must(spec.ParseFamily("bernoulli")), []float64{0.02, 0.05}))
	hard := figures.View{Noise: figures.DeltaOverV2}.PhaseDiagram("", d).Regions[1]
	want := d.TricriticalDelta / (d.Tricritical * d.Tricritical)
	if hard.X[1] != d.Tricritical || hard.Low[1] != hard.High[1] || !scalar.EqualWithinRel(hard.Low[1], want, 1e-12) {
		t.Errorf("the hard phase is %+v, want it to close at %v", hard, want)
	}
}
