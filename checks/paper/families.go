package paper

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// example is one of the paper's two families of priors.
type example struct {
	name   string
	family spec.Family
}

func newExample(name string) (example, error) {
	family, err := spec.ParseFamily(name)
	return example{name, family}, err
}

func (e example) member(ctx context.Context, rho float64) (*replica.Curve, error) {
	p, err := prior.Parse(e.family.At(rho))
	if err != nil {
		return nil, err
	}
	return replica.Analyse(ctx, p)
}

// hardPhases finds by brute force whether each member has a hard phase: whether its Δ(γ) has a local maximum.
func (e example) hardPhases(ctx context.Context, rhos ...float64) (hardPhases, error) {
	found := hardPhases{rhos: rhos}
	for _, rho := range rhos {
		curve, err := e.member(ctx, rho)
		if err != nil {
			return found, err
		}
		_, maxima := surveyTurns(curve)
		found.counts = append(found.counts, float64(len(maxima)))
	}
	return found, nil
}

type hardPhases struct{ rhos, counts []float64 }

func (h hardPhases) against(critical float64) evidence.Comparison {
	comparison := evidence.Comparison{Name: "hard phases found by brute force", Relation: evidence.Equal, Axis: "ρ", Origin: "a count is exact", Key: true}
	for i, rho := range h.rhos {
		predicted := 0.0
		if rho < critical {
			predicted = 1
		}
		comparison.Add(rho, h.counts[i], predicted, 0)
	}
	return comparison
}

// tricritical locates the family's tricritical point, and draws its phase diagram over the rhos unless the effort is Quick.
func (e example) tricritical(ctx context.Context, t *checks.Trial, rhos []float64, log bool) (float64, error) {
	if t.Effort == checks.Quick {
		return math.NaN(), nil
	}
	diagram, err := replica.PhaseDiagram(ctx, e.family, rhos)
	if err == nil {
		t.Figures = append(t.Figures, figures.View{Log: log}.PhaseDiagram(e.name, diagram))
	}
	return diagram.Tricritical, err
}

// compareTricritical leaves out a point that was not located.
func compareTricritical(located, stated, tolerance float64, origin string) evidence.Comparison {
	comparison := evidence.Comparison{Name: "tricritical density", Relation: evidence.Equal, Origin: origin, Key: true}
	if !math.IsNaN(located) {
		comparison.Add(0, located, stated, tolerance)
	}
	return comparison
}
