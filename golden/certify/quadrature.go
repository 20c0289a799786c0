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
	equivocation              enclosure // H(S | Y), where it was asked for
}

func (at *point) add(part point, weight enclosure) {
	at.overlap = at.overlap.Add(part.overlap.Mul(weight))
	at.slope = at.slope.Add(part.slope.Mul(weight))
	at.curvature = at.curvature.Add(part.curvature.Mul(weight))
	at.equivocation = at.equivocation.Add(part.equivocation.Mul(weight))
}

// integrate encloses the channel. Its effort aims the proved errors at 1e-15 of a lower estimate of m, even
// after γ or γ² multiplies them.
func (p *prover) integrate(gamma float64, withEquivocation bool) point {
	if gamma == 0 {
		return p.origin
	}
	variance := p.variance.Mid()
	least := p.origin.overlap.Mid() + variance*min(1, gamma*variance)/2
	return p.trapezoid(gamma, min(42-math.Log(least)+max(-math.Log(gamma), 2*math.Log(gamma)), maxNats), withEquivocation)
}

// trapezoid encloses the four integrals (C1), by groups of atoms that the noise hardly confuses. Its errors
// are of order exp(−nats), for nats ≥ 1.
func (p *prover) trapezoid(gamma, nats float64, withEquivocation bool) point {
	radius, root := math.Sqrt(2*nats), exactly(gamma).Sqrt()

	sum, slack := point{gamma: gamma}, tailError(radius)
	for first := 0; first < len(p.atoms); {
		end := first + 1
		for end < len(p.atoms) && !(root.Mul(p.atoms[end].gap).Lo > 2*radius) {
			end++
		}
		if alone := p.atoms[first]; end == first+1 {
			sum.overlap = sum.overlap.Add(alone.mass.Mul(alone.place.Square()))
		} else {
			slack = slack.Add(p.addGroup(&sum, newGroup(p.atoms[first:end], root, withEquivocation), radius, nats))
		}
		first = end
	}
	if !p.spend(float64(len(p.atoms))) {
		slack = unknown()
	}
	if !withEquivocation {
		sum.equivocation = unknown()
	}
	for _, integral := range []*enclosure{&sum.overlap, &sum.slope, &sum.curvature, &sum.equivocation} {
		*integral = integral.Widen(slack.Hi)
	}
	sum.turn = sum.slope.Scale(gamma).Sub(sum.overlap)
	return sum
}

// tailError bounds the cost of splitting into groups (C4) and of the cut tails (C6): (15 + r²/2) exp(−r²/2).
func tailError(radius float64) enclosure {
	half := exactly(radius).Square().Scale(0.5)
	return half.Add(exactly(15)).Mul(half.Scale(-1).Exp())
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

// group is a run of atoms, as a measure of mass at most 1, with scratch space for one node.
type group struct {
	members          []member
	anchor           enclosure // the place of the heaviest member
	withEquivocation bool
}

type member struct {
	atom
	centre           enclosure // √γ times the distance from the first member
	offset           enclosure // place − anchor
	exponent, weight enclosure // −(y − centre)²/2, and √(2π) w_k(y)
}

func newGroup(atoms []atom, rootGamma enclosure, withEquivocation bool) group {
	members, heaviest := make([]member, len(atoms)), 0
	for k, a := range atoms {
		if members[k].atom = a; k > 0 {
			members[k].offset = members[k-1].offset.Add(a.gap)
			members[k].centre = members[k].offset.Mul(rootGamma)
		}
		if a.mass.Lo > atoms[heaviest].mass.Lo {
			heaviest = k
		}
	}
	// Offsets summed outward from the anchor make its own exactly 0, which keeps the digits of a sparse prior.
	members[heaviest].offset = exactly(0)
	for k := heaviest + 1; k < len(atoms); k++ {
		members[k].offset = members[k-1].offset.Add(atoms[k].gap)
	}
	for k := heaviest - 1; k >= 0; k-- {
		members[k].offset = members[k+1].offset.Sub(atoms[k+1].gap)
	}
	return group{members, atoms[heaviest].place, withEquivocation}
}

// addNode adds √(2π) times the integrands at the output y.
func (g group) addNode(sum *point, y enclosure) {
	var density, shift, variance, third enclosure
	for k := range g.members {
		m := &g.members[k]
		m.exponent = y.Sub(m.centre).Square().Scale(-0.5)
		m.weight = m.mass.Mul(m.exponent.Exp())
		density, shift = density.Add(m.weight), shift.Add(m.weight.Mul(m.offset))
	}
	inverse := exactly(1).Div(density)
	shift = shift.Mul(inverse)
	for k := range g.members {
		deviation := g.members[k].offset.Sub(shift)
		square := g.members[k].weight.Mul(deviation.Square())
		variance, third = variance.Add(square), third.Add(square.Mul(deviation))
	}
	variance, third = variance.Mul(inverse), third.Mul(inverse)
	squared := variance.Square()
	sum.overlap = sum.overlap.Add(density.Mul(g.anchor.Add(shift).Square()))
	sum.slope = sum.slope.Add(density.Mul(squared))
	sum.curvature = sum.curvature.Add(density.Mul(third.Square().Sub(squared.Mul(variance).Scale(2))))
	if g.withEquivocation {
		sum.equivocation = sum.equivocation.Add(g.entropy(density))
	}
}

// entropy encloses Σ w_k ln(f/w_k) as f ln(f/w_t) + Σ w_k ln(w_t/w_k). With t the heaviest nothing cancels.
func (g group) entropy(density enclosure) enclosure {
	top := &g.members[0]
	for k := range g.members {
		if g.members[k].weight.Lo > top.weight.Lo {
			top = &g.members[k]
		}
	}
	var rest, sum enclosure
	for k := range g.members {
		if m := &g.members[k]; m != top {
			rest = rest.Add(m.weight)
			sum = sum.Add(m.weight.Mul(top.logMass.Add(top.exponent).Sub(m.logMass.Add(m.exponent))))
		}
	}
	return sum.Add(density.Mul(rest.Div(top.weight).Log1p()))
}
