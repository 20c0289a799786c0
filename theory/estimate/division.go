package estimate

import (
	"context"
	"math"
)

// leastEvidence is the log-likelihood ratio at which groups count as found. Without groups the ratio of a fixed
// model has mean 1, so it passes e⁷ less than once in a thousand graphs, which leaves room for fitting λ and ρ.
const leastEvidence = 7

// division is belief propagation run from one of the walk's outliers.
type division struct {
	beliefs
	pace
	last      tally
	converged bool
	clear     bool    // the outlier lies well beyond the noise
	alone     bool    // the graph shows no other pattern
	knot      []int32 // set if the graph shows a knot and no wider groups
}

// found allows for a dense graph, in which the second order in λ overstates a strong effect by up to β.
func (d *division) found() bool { return d.last.evidence > leastEvidence*d.power }

// divide runs belief propagation from the walk's vector, unless that is noise.
func (s *walker) divide(ctx context.Context, outlier *walk, options Options) (*division, error) {
	d := &division{beliefs: beliefs{Graph: s.Graph, power: 1 / (1 - s.density)}, clear: s.standsOut(outlier)}
	strength := outlier.value * outlier.value / (s.bulk * s.bulk) // 1/Δ
	if !outlier.settled && strength < 1.02 || outlier.value == 0 || s.dueToHubs(outlier) {
		return d, nil
	}
	// The vector is a field B = γ s + √γ z, where γ is 1/Δ − 1 at the typical degree, and grows with the degree.
	snr := max(strength-1, 0.1) / s.branching()
	scale, skewness := s.standardise(outlier, snr)
	// The outlier is λ times the branching, and two atoms of variance 1 have a skewness that gives their masses.
	d.coupling, d.volume = outlier.value/s.branching(), 0.5-0.5*skewness/math.Sqrt(skewness*skewness+4)
	variance := 1.0
	if p := options.Prior; p != nil {
		d.volume, variance = p.Components[1].Mass, p.Variance
		scale *= math.Copysign(1, 0.5-d.volume)
	}
	if options.Delta > 0 {
		d.coupling = math.Copysign(variance/math.Sqrt(options.Delta*d.power*s.branching()), outlier.value)
	}
	d.share = d.volume
	d.bound()
	if err := d.believe(ctx, outlier, scale, snr); err != nil {
		return nil, err
	}
	return d, d.propagate(ctx, options)
}

// standardise returns the factor that turns the outlier's vector into a field with its longer tail upwards, and the
// skewness of s that this tail shows, less two standard errors. Each neighbour adds snr to the field's precision.
func (g *Graph) standardise(outlier *walk, snr float64) (scale, skewness float64) {
	var second, third, nodes, roots, volume float64
	for i, sum := range outlier.in {
		if d := g.degree(i); d > 0 {
			z := sum / math.Sqrt(d)
			second, third, nodes, roots, volume = second+z*z, third+z*z*z, nodes+1, roots+d*math.Sqrt(d), volume+d
		}
	}
	// B/√d has the mean square snr + snr²d and the third moment snr³ d^(3/2) E s³.
	scale = math.Sqrt((snr*nodes + snr*snr*volume) / second)
	chance := math.Sqrt(6*nodes) * math.Pow(second/nodes, 1.5)
	unit := scale / snr
	return math.Copysign(scale, third), max(0, math.Abs(third)-2*chance) * unit * unit * unit / roots
}

// propagate runs belief propagation to a fixed point, and learns on the way what was not given.
func (d *division) propagate(ctx context.Context, options Options) (err error) {
	const warmUp, patience = 3, 40
	d.damping = 0.1
	for !d.converged && d.steps < maxSteps && (d.steps < patience || d.last.evidence > leastEvidence/2.0) {
		if d.last, err = d.pass(ctx, d.damping); err != nil {
			return err
		}
		before := d.coupling
		if options.Prior == nil {
			d.volume, d.share = d.last.volume, d.last.share
		}
		if options.Delta == 0 && d.steps >= warmUp {
			// The beliefs grow with λ, the more steeply the weaker they are, so a full step would overshoot.
			d.coupling += clamp(d.last.newton*(1-d.damping)*max(1-d.last.variance, 0.1)/2, math.Abs(before)/4)
		}
		d.bound()
		drift := (d.coupling - before) / before
		d.converged = d.settled(d.last.change+drift*drift*d.last.variance/100, d.last.variance) && d.steps > warmUp
	}
	d.messages = nil
	return nil
}

// narrow reports whether one group has only a few nodes.
func (d *division) narrow() bool {
	return min(d.last.share, 1-d.last.share)*float64(d.Nodes()) <= float64(d.fewNodes())
}
