package judge

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/amp"
)

// damping is one way to damp AMP: each chosen quantity becomes (1 − share)·new + share·old.
type damping struct {
	share float64

	estimate bool // x
	variance bool // b
	reaction bool // the Onsager term b·x as a whole
	fields   bool // A and B
	fromZero bool // the old A and B of the first step are 0; otherwise that step leaves them whole
}

// damper takes the damped steps of one run.
type damper struct {
	damping
	oldVariance, oldReaction, oldPrecision, oldField []float64
}

func (d *damper) step(ctx context.Context, run *amp.Run, c code) error {
	if d.estimate {
		run.Damping = d.share
	}
	if c.before != nil {
		c.before(run)
	}
	if d.variance {
		run.Onsager = d.blend([]float64{run.Onsager}, &d.oldVariance)[0]
	}
	if d.reaction {
		floats.Scale(run.Onsager, run.Previous)
		run.Onsager = 1
		d.blend(run.Previous, &d.oldReaction)
	}
	if err := run.Gather(ctx); err != nil {
		return err
	}
	if c.between != nil {
		c.between(run)
	}
	if d.fields {
		if d.fromZero && run.Time == 0 {
			d.oldPrecision, d.oldField = []float64{0}, make([]float64, len(run.Field))
		}
		run.Precision = d.blend([]float64{run.Precision}, &d.oldPrecision)[0]
		d.blend(run.Field, &d.oldField)
	}
	return run.Denoise(ctx)
}

// blend damps values in place by the old ones, if there are any, and keeps the result as the old ones.
func (d *damper) blend(values []float64, old *[]float64) []float64 {
	if *old == nil {
		*old = slices.Clone(values)
	}
	floats.Scale(1-d.share, values)
	floats.AddScaled(values, d.share, *old)
	copy(*old, values)
	return values
}
