package replica

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// Diagram is the phase diagram of a family of priors.
type Diagram struct {
	Rho        []float64
	Thresholds []Thresholds
	// Tricritical is the parameter at which the jump appears or vanishes: the first among Rho, or else
	// the nearest found by stepping outwards from them. It is +∞ if there is none.
	Tricritical      float64
	TricriticalDelta float64 // where Δ_AMP, Δ_RS and the spinodal meet
}

// FamilyThresholds analyses the family at each of the rhos, on all cores.
func FamilyThresholds(ctx context.Context, family spec.Family, rhos []float64) ([]Thresholds, error) {
	ctx, step := progress.Start(ctx, len(rhos))
	return parallel.Map(ctx, len(rhos), func(i int) (Thresholds, error) {
		defer step()
		p, err := prior.Parse(family.At(rhos[i]))
		if err != nil {
			return Thresholds{}, err
		}
		curve, err := Analyse(ctx, p)
		if err != nil {
			return Thresholds{}, err
		}
		return curve.Thresholds, nil
	})
}

// PhaseDiagram adds the tricritical point to [FamilyThresholds]. The rhos must be in order.
func PhaseDiagram(ctx context.Context, family spec.Family, rhos []float64) (Diagram, error) {
	thresholds, err := FamilyThresholds(ctx, family, rhos)
	diagram := Diagram{Rho: rhos, Thresholds: thresholds, Tricritical: math.Inf(1)}
	if err != nil || len(rhos) == 0 {
		return diagram, err
	}
	jumps := func(i int) bool { return !math.IsInf(thresholds[i].Spinodal, 1) }
	for i := 1; i < len(rhos); i++ {
		if jumps(i) != jumps(0) {
			diagram.Tricritical, diagram.TricriticalDelta, err = tricritical(ctx, family, rhos[i-1], rhos[i])
			return diagram, err
		}
	}
	low, high := min(rhos[0], rhos[len(rhos)-1]), max(rhos[0], rhos[len(rhos)-1])
	const outwardSteps, ratio = 40, 1.5
	for range outwardSteps {
		for _, span := range [][2]float64{{high, high * ratio}, {low, low / ratio}} {
			// An error here means that the step left the family's range.
			if outside, err := memberTurns(ctx, family, span[1]); err == nil && (len(outside) > 0) != jumps(0) {
				diagram.Tricritical, diagram.TricriticalDelta, err = tricritical(ctx, family, span[0], span[1])
				return diagram, err
			}
		}
		low, high = low/ratio, high*ratio
	}
	return diagram, ctx.Err()
}

// tricritical bisects between a and b, of which exactly one has turning points.
func tricritical(ctx context.Context, family spec.Family, a, b float64) (rho, delta float64, err error) {
	turns, err := memberTurns(ctx, family, a)
	if len(turns) == 0 && err == nil {
		a, b = b, a
		turns, err = memberTurns(ctx, family, a)
	}
	for width := math.Abs(b - a); err == nil && math.Abs(b-a) > 1e-13*max(math.Abs(a), 1e-30*width); {
		var found []Turn
		if found, err = memberTurns(ctx, family, (a+b)/2); len(found) > 0 {
			a, turns = (a+b)/2, found
		} else {
			b = (a + b) / 2
		}
	}
	if err != nil {
		return 0, 0, err
	}
	return (a + b) / 2, turns[len(turns)-1].Delta, nil
}

func memberTurns(ctx context.Context, family spec.Family, rho float64) ([]Turn, error) {
	p, err := prior.Parse(family.At(rho))
	if err != nil {
		return nil, err
	}
	return NewChannel(p).TurningPoints(ctx)
}
