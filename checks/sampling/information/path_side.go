package information

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// inSide is the part that both paths in h share. By the chain rule, I/n is what the columns add once the rows are
// known, plus ½ ∫ (mmse(h) − least error) dh. Past any h, that adds about g(v)·mmse(h)/2.
func inSide(ctx context.Context, c *replica.Curve, delta float64) (path, posterior.Told, error) {
	told, err := posterior.ToldInformation(ctx, c.Model, c.Prior, delta)
	return path{
		scale:  1/c.Prior.Variance + c.Gain(c.Prior.V, delta).SNR,
		nodeAt: func(side float64) node { return node{delta: delta, side: side} },
		floor:  posterior.ToldAccuracy * (told.Entries + told.Columns),
	}, told, err
}

// raising takes mmse(h) from step 0 of the same instance, which has the side channel alone.
func raising(ctx context.Context, c *replica.Curve, delta float64, size sampling.Size) (path, error) {
	p, told, err := inSide(ctx, c, delta)
	if err != nil {
		return p, err
	}
	p.integrand = func(readings []reading) float64 { return (readings[0].vector - last(readings).vector) / 2 }
	p.anchor = func(float64) float64 { return told.Columns }
	p.scale = 1 / c.Prior.Variance
	p.to, err = firstFarEnough(p.scale, func(side float64) bool {
		return c.Gain(c.Prior.V, delta).SNR*c.At(side).MMSE/2 < told.Entries/math.Sqrt(variables(size))
	})
	return p, err
}

// signalBranch starts AMP at the signal, and withdraws a side channel. That is no estimator, and so gives no bound,
// and may read the error from the posterior variance.
// Step 1 is the error of an entry that is told all the others, whose integral is known: only the rest is sampled.
func signalBranch(c *replica.Curve, system system, delta float64) Route {
	return Route{c, system, delta, func(ctx context.Context, size sampling.Size) (path, error) {
		p, told, err := inSide(ctx, c, delta)
		if err != nil {
			return p, err
		}
		p.integrand = func(readings []reading) float64 { return (readings[1].variance - last(readings).variance) / 2 }
		p.anchor = func(float64) float64 { return told.Entries + told.Columns }
		p.startStep = 1
		// Past h, the error is that of step 1 at a signal-to-noise ratio lower by δ or less, which adds at most δ·E/2.
		v, tail := c.Prior.V, lagShare*told.Entries/math.Sqrt(variables(size))/4
		p.floor += tail
		p.to, err = firstFarEnough(p.scale, func(side float64) bool {
			e := last(system.evolve(node{delta, side, restingSteps})).vector
			return (c.Gain(v, delta).SNR-c.Gain(v-e, delta).SNR)*e/2 < tail
		})
		return p, err
	}}
}
