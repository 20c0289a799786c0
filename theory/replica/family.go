package replica

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Members gives the model and the prior at each value of a parameter, which may enter either: a density of the
// rows or of the columns, or α. It returns an error outside the parameter's range, and must be safe for concurrent use.
type Members func(rho float64) (spike.Model, *prior.Prior, error)

func inPapersModel(family spec.Family) Members {
	return func(rho float64) (spike.Model, *prior.Prior, error) {
		p, err := prior.Parse(family.At(rho))
		return spike.Model{}, p, err
	}
}

// Diagram is the phase diagram of a family.
type Diagram struct {
	Rho        []float64
	Thresholds []Thresholds
	// Origin holds each member's [Channel.OriginDelta], which is finite if the member is centred. Nothing beats the
	// prior mean above both it and LastTransition, which is +∞ for a member without a transition.
	Origin, LastTransition []float64
	// Tricritical is the parameter at which the jump appears or vanishes: the first among Rho, or else
	// the nearest found by stepping outwards from them. It is +∞ if there is none.
	Tricritical      float64
	TricriticalDelta float64 // where Δ_AMP, Δ_RS and the spinodal meet
}

// FamilyThresholds analyses the family in the paper's model at each of the rhos, on all cores.
func FamilyThresholds(ctx context.Context, family spec.Family, rhos []float64) ([]Thresholds, error) {
	diagram, err := inPapersModel(family).analyse(ctx, rhos)
	return diagram.Thresholds, err
}

// PhaseDiagram adds the tricritical point to [FamilyThresholds]. The rhos must be in order.
func PhaseDiagram(ctx context.Context, family spec.Family, rhos []float64) (Diagram, error) {
	return inPapersModel(family).PhaseDiagram(ctx, rhos)
}

func (members Members) analyse(ctx context.Context, rhos []float64) (Diagram, error) {
	count := len(rhos)
	d := Diagram{
		Rho: rhos, Thresholds: make([]Thresholds, count), Origin: make([]float64, count),
		LastTransition: slices.Repeat([]float64{math.Inf(1)}, count), Tricritical: math.Inf(1),
	}
	ctx, step := progress.Start(ctx, count)
	err := parallel.For(ctx, count, func(i int) error {
		defer step()
		model, p, err := members(rhos[i])
		if err != nil {
			return err
		}
		curve, err := AnalyseModel(ctx, model, p)
		if err != nil {
			return err
		}
		d.Thresholds[i], d.Origin[i] = curve.Thresholds, curve.OriginDelta()
		if found := curve.Transitions; len(found) > 0 {
			d.LastTransition[i] = found[len(found)-1].Delta
		}
		return nil
	})
	if err != nil {
		return Diagram{}, err
	}
	return d, nil
}

// PhaseDiagram analyses the members at each of the rhos, which must be in order, and finds the tricritical point.
func (members Members) PhaseDiagram(ctx context.Context, rhos []float64) (Diagram, error) {
	d, err := members.analyse(ctx, rhos)
	if err != nil || len(rhos) == 0 {
		return d, err
	}
	jumps := func(i int) bool { return !math.IsInf(d.Thresholds[i].Spinodal, 1) }
	for i := 1; i < len(rhos); i++ {
		if jumps(i) != jumps(0) {
			d.Tricritical, d.TricriticalDelta, err = members.tricritical(ctx, rhos[i-1], rhos[i])
			return d, err
		}
	}
	low, high := min(rhos[0], rhos[len(rhos)-1]), max(rhos[0], rhos[len(rhos)-1])
	const outwardSteps, ratio = 40, 1.5
	for range outwardSteps {
		for _, span := range [][2]float64{{high, high * ratio}, {low, low / ratio}} {
			// An error here means that the step left the family's range.
			if outside, err := members.turns(ctx, span[1]); err == nil && (len(outside) > 0) != jumps(0) {
				d.Tricritical, d.TricriticalDelta, err = members.tricritical(ctx, span[0], span[1])
				return d, err
			}
		}
		low, high = low/ratio, high*ratio
	}
	return d, ctx.Err()
}

// tricritical bisects between a and b, of which exactly one has turning points.
func (members Members) tricritical(ctx context.Context, a, b float64) (rho, delta float64, err error) {
	turns, err := members.turns(ctx, a)
	if len(turns) == 0 && err == nil {
		a, b = b, a
		turns, err = members.turns(ctx, a)
	}
	const tolerance = 1e-13
	nearZero := 1e-30 * math.Abs(b-a) // ends the search if the point is at 0
	for err == nil && math.Abs(b-a) > tolerance*max(math.Abs(a), nearZero) {
		var found []Turn
		middle := (a + b) / 2
		found, err = members.turns(ctx, middle)
		if len(found) > 0 {
			a, turns = middle, found
		} else {
			b = middle
		}
	}
	if err != nil {
		return 0, 0, err
	}
	return (a + b) / 2, turns[len(turns)-1].Delta, nil
}

func (members Members) turns(ctx context.Context, rho float64) ([]Turn, error) {
	model, p, err := members(rho)
	if err != nil {
		return nil, err
	}
	return NewModelChannel(model, p).TurningPoints(ctx)
}
