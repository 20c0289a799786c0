package certify

// group is a run of atoms, as a measure of mass at most 1. Outputs y are counted from √γ times its anchor.
type group struct {
	members       []member
	mass, logMass enclosure
	anchor        enclosure // the place of the heaviest member
	meanOffset    enclosure // the group's mean, less the anchor
	meanCentre    enclosure // √γ times that
	leastLogMass  float64   // at most any member's
}

type member struct {
	mass   enclosure
	offset enclosure // place − anchor
	centre enclosure // √γ times that
}

// newGroup takes the atoms from first up to, but without, end.
func (p *channel) newGroup(first, end int, rootGamma enclosure) *group {
	atoms, heaviest := p.atoms[first:end], 0
	for k, a := range atoms {
		if a.mass.Lo > atoms[heaviest].mass.Lo {
			heaviest = k
		}
	}
	members := make([]member, len(atoms))
	g := &group{members: members, anchor: atoms[heaviest].place}
	// Gaps summed outward from the anchor make its own offset exactly 0, and keep the digits of close atoms.
	// The places do better for distant ones.
	for k := heaviest + 1; k < len(atoms); k++ {
		members[k].offset = members[k-1].offset.Add(atoms[k].gap).Intersect(atoms[k].place.Sub(g.anchor))
	}
	for k := heaviest - 1; k >= 0; k-- {
		members[k].offset = members[k+1].offset.Sub(atoms[k+1].gap).Intersect(atoms[k].place.Sub(g.anchor))
	}
	for k, a := range atoms {
		m := &members[k]
		m.mass, m.centre = a.mass, m.offset.Mul(rootGamma)
		g.mass, g.meanOffset = g.mass.Add(a.mass), g.meanOffset.Add(a.mass.Mul(m.offset))
		g.leastLogMass = min(g.leastLogMass, a.logMass.Lo)
	}
	g.meanOffset = g.meanOffset.Div(g.mass)
	g.meanCentre = g.meanOffset.Mul(rootGamma)
	g.logMass = g.mass.Log()
	if g.mass.Lo > 0.5 { // The mass outside keeps the digits of a logarithm near 0.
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

// greatestVariance is V of (C5): at no output does the posterior give the centres a larger variance.
func (g *group) greatestVariance() float64 {
	gap := 0.0
	for k, m := range g.members[1:] {
		gap = max(gap, m.centre.Sub(g.members[k].centre).Hi)
	}
	span := g.members[len(g.members)-1].centre.Sub(g.members[0].centre)
	return min(span.Square().Scale(0.25).Hi, exactly(gap).Square().Scale(0.25).Sub(exactly(g.leastLogMass).Scale(2)).Hi)
}
