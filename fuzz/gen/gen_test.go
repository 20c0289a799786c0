package gen_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/fuzz/gen"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/fuzz/internal/domain"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func Example() {
	p := gen.Prior(draw.Centred).Example(1)
	fmt.Println(p.Centred, p.Mean)
	// Output: true 0
}

func TestNoClassIsStarved(t *testing.T) {
	classes, cases := domain.Classes(checks.Delta|checks.Coupling), 0
	counts := make([]int, len(classes))
	gen.Check(t, 1000, func(t *rapid.T) {
		curve, err := replica.AnalyseModel(t.Context(), gen.Model().Draw(t, "model"), gen.Prior(draw.Any).Draw(t, "prior"))
		if err != nil {
			t.Fatal(err)
		}
		r := gen.Ring().Draw(t, "ring")
		drawn := domain.Case{Curve: curve, Delta: gen.Delta(curve).Draw(t, "Δ"), Window: r.Window(), Length: r.Length}
		cases++
		for i, class := range classes {
			if class.Has(drawn) {
				counts[i]++
			}
		}
	})
	for i, class := range classes {
		t.Logf("%4d %s", counts[i], class.Name)
		if 100*counts[i] < cases {
			t.Errorf("%s has under 1%% of %d cases", class.Name, cases)
		}
	}
}

func TestEachKindOfPriorIsWhatItsNameSays(t *testing.T) {
	gen.Check(t, 300, func(t *rapid.T) {
		if p := gen.Prior(draw.Discrete).Draw(t, "discrete"); !p.Discrete || len(p.Components) < 2 || len(p.Components) > 16 {
			t.Errorf("%s is not 2 to 16 atoms", p)
		}
		if p := gen.Prior(draw.Centred).Draw(t, "centred"); !p.Centred {
			t.Errorf("%s is not centred", p)
		}
		if p := gen.Prior(draw.WithGaussians).Draw(t, "mixture"); p.Discrete {
			t.Errorf("%s has no Gaussian part", p)
		}
		p := gen.Prior(draw.WellConditioned).Draw(t, "well-conditioned")
		for _, c := range p.Components {
			if c.Mass < 0.15 {
				t.Errorf("%s has a rare atom", p)
			}
		}
	})
}
