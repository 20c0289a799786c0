package certify

// group is a run of atoms, as a measure of mass at most 1, with scratch space for one node.
type group struct {
	members       []member
	mass, logMass enclosure
	anchor        enclosure // the place of the heaviest member
	meanOffset    enclosure // the group's mean, less the anchor
	meanCentre    enclosure // the centre of an atom at that mean
	withArea      bool
}

type member struct {
	mass   enclosure
	offset enclosure // place − anchor
	centre enclosure // √γ times the distance from the first member
	lead   enclosure // centre − meanCentre
	weight enclosure // √(2π) w_k(y)
}

// newGroup takes the atoms from first up to, but without, end.
func (p *prover) newGroup(first, end int, rootGamma enclosure, withArea bool) group {
	atoms := p.atoms[first:end]
	heaviest, members := heaviestOf(atoms), make([]member, len(atoms))
	// Offsets summed outward from the anchor make its own exactly 0, which keeps the digits of a sparse prior.
	for k := heaviest + 1; k < len(atoms); k++ {
		members[k].offset = members[k-1].offset.Add(atoms[k].gap)
	}
	for k := heaviest - 1; k >= 0; k-- {
		members[k].offset = members[k+1].offset.Sub(atoms[k+1].gap)
	}
	g := group{members: members, anchor: atoms[heaviest].place, withArea: withArea}
	for k, a := range atoms {
		g.mass, g.meanOffset = g.mass.Add(a.mass), g.meanOffset.Add(a.mass.Mul(members[k].offset))
	}
	g.meanOffset = g.meanOffset.Div(g.mass)
	for k, a := range atoms {
		m := &members[k]
		m.mass, m.centre, m.lead = a.mass, m.offset.Sub(members[0].offset).Mul(rootGamma), m.offset.Sub(g.meanOffset).Mul(rootGamma)
	}
	g.meanCentre = members[0].lead.Scale(-1)
	if g.logMass = g.mass.Log(); g.mass.Lo > 0.5 { // The mass outside keeps the digits of a logarithm near 0.
		var outside enclosure
		for k, a := range p.atoms {
			if k < first || k >= end {
				outside = outside.Sub(a.mass)
			}
		}
		g.logMass = outside.Log1p()
	}
	return g
}

func heaviestOf(atoms []atom) (heaviest int) {
	for k, a := range atoms {
		if a.mass.Lo > atoms[heaviest].mass.Lo {
			heaviest = k
		}
	}
	return heaviest
}

// addNode adds √(2π) times the integrands of (C1) and (C4) at the output y.
func (g group) addNode(sum *point, y enclosure) {
	var density, shift, variance, third enclosure
	for k := range g.members {
		m := &g.members[k]
		m.weight = m.mass.Mul(y.Sub(m.centre).Square().Scale(-0.5).Exp())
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
	if g.withArea {
		sum.area = sum.area.Add(g.divergence(y, density))
	}
}

// divergence encloses f ln(f/q) − f + q, where q is the density that the group would have if it sat at its mean.
func (g group) divergence(y, density enclosure) enclosure {
	z := y.Sub(g.meanCentre)
	exponent := z.Square().Scale(-0.5)
	reference := g.mass.Mul(exponent.Exp())
	var excess enclosure // e = f/q − 1
	for _, m := range g.members {
		excess = excess.Add(m.mass.Mul(m.lead.Mul(z.Sub(m.lead.Scale(0.5))).Expm1()))
	}
	if excess = excess.Div(g.mass); !(excess.Magnitude() < 0.25) {
		return density.Mul(density.Log().Sub(g.logMass).Sub(exponent).Sub(exactly(1))).Add(reference)
	}
	// (1 + e) ln(1 + e) − e = e² Σ (−e)ⁿ/((n + 1)(n + 2)). The terms from n = 24 on, over e²⁴, lie between 0 and 1/400.
	series := enclosure{Lo: 0, Hi: 1. / 400}
	for n := 23.0; n >= 0; n-- {
		series = exactly(1).Div(exactly((n + 1) * (n + 2))).Sub(series.Mul(excess))
	}
	return reference.Mul(excess.Square()).Mul(series)
}
