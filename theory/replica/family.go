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
	Tricritical float64
}

// PhaseDiagram analyses the family at each of the rhos, which are in order, on all cores.
func PhaseDiagram(ctx context.Context, family spec.Family, rhos []float64) (Diagram, error) {
	ctx, step := progress.Start(ctx, len(rhos))
	thresholds, err := parallel.Map(ctx, len(rhos), func(i int) (Thresholds, error) {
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
	diagram := Diagram{Rho: rhos, Thresholds: thresholds, Tricritical: math.Inf(1)}
	if err != nil || len(rhos) == 0 {
		return diagram, err
	}
	jumps := func(i int) bool { return !math.IsInf(thresholds[i].Spinodal, 1) }
	for i := 1; i < len(rhos); i++ {
		if jumps(i) != jumps(0) {
			diagram.Tricritical, err = Tricritical(ctx, family, rhos[i-1], rhos[i])
			return diagram, err
		}
	}
	low, high := min(rhos[0], rhos[len(rhos)-1]), max(rhos[0], rhos[len(rhos)-1])
	const outwardSteps, ratio = 40, 1.5
	for range outwardSteps {
		for _, span := range [][2]float64{{high, high * ratio}, {low, low / ratio}} {
			// An error here means that the step left the family's range.
			if outside, err := memberJumps(ctx, family, span[1]); err == nil && outside != jumps(0) {
				diagram.Tricritical, err = Tricritical(ctx, family, span[0], span[1])
				return diagram, err
			}
		}
		low, high = low/ratio, high*ratio
	}
	return diagram, ctx.Err()
}

// Tricritical returns the parameter between a and b at which the curve Δ(γ) gains or loses its last
// local maximum, or +∞ if a and b agree on having one.
func Tricritical(ctx context.Context, family spec.Family, a, b float64) (float64, error) {
	atA, err := memberJumps(ctx, family, a)
	if err != nil {
		return 0, err
	}
	if atB, err := memberJumps(ctx, family, b); err != nil || atA == atB {
		return math.Inf(1), err
	}
	for width := math.Abs(b - a); math.Abs(b-a) > 1e-13*max(math.Abs(a), 1e-30*width); {
		middle := (a + b) / 2
		jumps, err := memberJumps(ctx, family, middle)
		if err != nil {
			return 0, err
		}
		if jumps == atA {
			a = middle
		} else {
			b = middle
		}
	}
	return (a + b) / 2, nil
}

func memberJumps(ctx context.Context, family spec.Family, rho float64) (bool, error) {
	p, err := prior.Parse(family.At(rho))
	if err != nil {
		return false, err
	}
	turns, err := NewChannel(p).turns(ctx)
	return len(turns) > 0, err
}
