package certify

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/interval"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

const (
	// stripBound bounds each integrand on the strip, in units of exp(d²/2) f(y): (C5).
	stripBound = 272
	// maxNats keeps every density at every node inside float64's range.
	maxNats = 480
	// taskBlocks are summed together, on one core.
	taskBlocks = 8
)

// point encloses the scalar channel at one γ.
type point struct {
	gamma                     float64
	overlap, slope, curvature enclosure // m, m′ and m″
	spread                    enclosure // E Q², which bounds |m‴|: (C7)
	turn                      enclosure // G = γm′ − m
	area                      enclosure // Ψ = ½∫m, from 0 to γ, where it was asked for
}

func (at *point) add(part point, weight enclosure) {
	at.overlap = at.overlap.Add(part.overlap.Mul(weight))
	at.slope = at.slope.Add(part.slope.Mul(weight))
	at.curvature = at.curvature.Add(part.curvature.Mul(weight))
	at.spread = at.spread.Add(part.spread.Mul(weight))
	at.area = at.area.Add(part.area.Mul(weight))
}

// total adds by halves, so that rounding grows only like the logarithm of the count.
func total(parts []point) point {
	if len(parts) == 1 {
		return parts[0]
	}
	a, b := total(parts[:len(parts)/2]), total(parts[len(parts)/2:])
	return point{
		overlap: a.overlap.Add(b.overlap), slope: a.slope.Add(b.slope), curvature: a.curvature.Add(b.curvature),
		spread: a.spread.Add(b.spread), area: a.area.Add(b.area),
	}
}

// integrate encloses the channel. Its effort aims the proved errors at 1e-15 of a lower estimate of m, even
// after γ or γ² multiplies them. The point below, at no greater γ, serves that estimate.
func (p *channel) integrate(gamma float64, below point, withArea bool) point {
	if gamma == 0 {
		return p.origin
	}
	if p.atoms == nil {
		return p.gaussian(gamma)
	}
	variance := p.variance.Mid()
	least := max(p.origin.overlap.Mid()+variance*min(1, gamma*variance)/2, below.overlap.Lo)
	return p.trapezoid(gamma, min(42-math.Log(least)+max(-math.Log(gamma), 2*math.Log(gamma)), maxNats), withArea)
}

// trapezoid encloses m, m′, m″, E Q² and Ψ, by groups of atoms that the noise hardly confuses. Its errors
// are of order exp(−nats), for nats from 1 to maxNats.
func (p *channel) trapezoid(gamma, nats float64, withArea bool) point {
	if !(gamma <= math.MaxFloat64) {
		p.giveUp(outOfRange)
	}
	if !p.spend(nodeTerms * float64(len(p.atoms))) {
		return unknownAt(gamma)
	}
	radius, root := math.Sqrt(2*nats), exactly(gamma).Sqrt()
	sum, slack := point{gamma: gamma}, tailError(radius)
	for first := 0; first < len(p.atoms); {
		end := first + 1
		for end < len(p.atoms) && !(root.Mul(p.atoms[end].gap).Lo > 2*radius) {
			end++
		}
		g := p.newGroup(first, end, root)
		// The closed part of (C4), which is all that a lone atom adds.
		energy := g.mass.Mul(g.anchor.Add(g.meanOffset).Square())
		sum.area = sum.area.Add(energy.Scale(gamma).Scale(0.5)).Add(g.mass.Mul(g.logMass))
		if end == first+1 {
			sum.overlap = sum.overlap.Add(energy)
		} else {
			slack = slack.Add(p.addGroup(&sum, g, radius, withArea))
		}
		first = end
	}
	for _, integral := range []*enclosure{&sum.overlap, &sum.slope, &sum.curvature, &sum.spread} {
		*integral = integral.Widen(slack.Hi)
	}
	sum.area = sum.area.Widen(exactly(gamma).Add(exactly(1)).Mul(slack).Hi)
	if !withArea {
		sum.area = unknown()
	}
	sum.turn = sum.slope.Scale(gamma).Sub(sum.overlap)
	return sum
}

// tailError bounds the cost of splitting into groups (C4) and of the cut tails (C6): (10 + r²/2) exp(−r²/2).
func tailError(radius float64) enclosure {
	half := exactly(radius).Square().Scale(0.5)
	return half.Add(exactly(10)).Mul(half.Scale(-1).Exp())
}

// addGroup adds the trapezoid sums of one group, and returns the error (C5) of their step.
func (p *channel) addGroup(sum *point, g *group, radius float64, withArea bool) enclosure {
	strip := min(radius, exactly(1).Div(exactly(g.greatestVariance()).Sqrt()).Lo)
	step := 4 * math.Pi * strip / (radius*radius + strip*strip)
	mesh := newGrid(g, step, radius, withArea)
	if !p.spend(mesh.terms()) {
		return unknown()
	}
	parts, err := parallel.Map(p.ctx, (mesh.blocks+taskBlocks-1)/taskBlocks, func(task int) (point, error) {
		return mesh.sumBlocks(task*taskBlocks, min((task+1)*taskBlocks, mesh.blocks)), nil
	})
	p.err = err
	if err != nil {
		return unknown()
	}
	sum.add(total(parts), exactly(step).Div(interval.Pi().Scale(2).Sqrt()))
	return stepError(strip, step)
}

// stepError is the bound of (C5), for a strip of that half-width.
func stepError(strip, step float64) enclosure {
	d := exactly(strip)
	decay := interval.Pi().Mul(d).Scale(2).Div(exactly(step))
	if !(decay.Lo > 1) {
		return unknown()
	}
	return d.Square().Scale(0.5).Sub(decay).Exp().Scale(4 * stripBound)
}
