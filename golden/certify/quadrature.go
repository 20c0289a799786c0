package certify

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/interval"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

const (
	// stripBound bounds each integrand on the strip, in units of exp(d²/2) f(y): (C5).
	stripBound = 272
	// maxNats keeps every density at every node inside float64's range.
	maxNats = 480
	// blockNodes are summed together, on one core.
	blockNodes = 128
)

// point encloses the scalar channel at one γ.
type point struct {
	gamma                     float64
	overlap, slope, curvature enclosure // m, m′ and m″
	turn                      enclosure // G = γm′ − m, which has the sign of the slope of Δ(γ)
	area                      enclosure // Ψ = ½∫m, from 0 to γ, where it was asked for
}

func (at *point) add(part point, weight enclosure) {
	at.overlap = at.overlap.Add(part.overlap.Mul(weight))
	at.slope = at.slope.Add(part.slope.Mul(weight))
	at.curvature = at.curvature.Add(part.curvature.Mul(weight))
	at.area = at.area.Add(part.area.Mul(weight))
}

// integrate encloses the channel. Its effort aims the proved errors at 1e-15 of a lower estimate of m, even
// after γ or γ² multiplies them.
func (p *prover) integrate(gamma float64, withArea bool) point {
	if gamma == 0 {
		return p.origin
	}
	variance := p.variance.Mid()
	least := p.origin.overlap.Mid() + variance*min(1, gamma*variance)/2
	return p.trapezoid(gamma, min(42-math.Log(least)+max(-math.Log(gamma), 2*math.Log(gamma)), maxNats), withArea)
}

// trapezoid encloses m, m′, m″ and Ψ, by groups of atoms that the noise hardly confuses. Its errors
// are of order exp(−nats), for nats ≥ 1.
func (p *prover) trapezoid(gamma, nats float64, withArea bool) point {
	radius, root := math.Sqrt(2*nats), exactly(gamma).Sqrt()

	sum, slack := point{gamma: gamma}, tailError(radius)
	for first := 0; first < len(p.atoms); {
		end := first + 1
		for end < len(p.atoms) && !(root.Mul(p.atoms[end].gap).Lo > 2*radius) {
			end++
		}
		g := p.newGroup(first, end, root, withArea)
		// The closed part of (C4), which is all that a lone atom adds.
		energy := g.mass.Mul(g.anchor.Add(g.meanOffset).Square())
		sum.area = sum.area.Add(energy.Scale(gamma).Scale(0.5)).Add(g.mass.Mul(g.logMass))
		if end == first+1 {
			sum.overlap = sum.overlap.Add(energy)
		} else {
			slack = slack.Add(p.addGroup(&sum, g, radius, nats))
		}
		first = end
	}
	if !p.spend(float64(len(p.atoms))) {
		slack = unknown()
	}
	sum.overlap, sum.slope, sum.curvature = sum.overlap.Widen(slack.Hi), sum.slope.Widen(slack.Hi), sum.curvature.Widen(slack.Hi)
	if sum.area = sum.area.Widen(exactly(gamma).Add(exactly(1)).Mul(slack).Hi); !withArea {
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
func (p *prover) addGroup(sum *point, g group, radius, nats float64) enclosure {
	span := g.members[len(g.members)-1].centre.Hi
	strip := min(radius, 1.99/span)
	step := 2 * math.Pi * strip / (nats + strip*strip/2)
	// The nodes n·step reach at least radius beyond the outermost atoms.
	first, last := -math.Ceil(radius/step)-1, math.Ceil((span+radius)/step)+1
	weight := exactly(step).Div(interval.Pi().Scale(2).Sqrt())
	if !p.spend((last + 1 - first) * float64(len(g.members))) {
		return unknown()
	}
	blocks, err := parallel.Map(p.ctx, int(last-first)/blockNodes+1, func(i int) (block point, _ error) {
		own, start := g, first+float64(i*blockNodes)
		own.members = slices.Clone(g.members)
		for n := start; n < start+blockNodes && n <= last; n++ {
			own.addNode(&block, exactly(n).Scale(step))
		}
		return block, nil
	})
	if p.err = err; err != nil {
		return unknown()
	}
	for _, block := range blocks {
		sum.add(block, weight)
	}
	d := exactly(strip)
	decay := interval.Pi().Mul(d).Scale(2).Div(exactly(step))
	if !(decay.Lo > 1) {
		return unknown()
	}
	return d.Square().Scale(0.5).Sub(decay).Exp().Scale(4 * stripBound)
}
