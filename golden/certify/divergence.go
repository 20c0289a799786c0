package certify

// divergence is the integrand of Ψ in (C4): D = f ln(f/q) − f + q, where q is the density that a group
// would have if it sat at its mean. It keeps the digits of an f that is close to q.
type divergence struct {
	*group
	leads   []enclosure // each member's centre, less the mean's
	farMass enclosure   // of the members that are not near the mean
}

func near(lead enclosure) bool { return lead.Magnitude() < 0.5 }

func newDivergence(g *group) *divergence {
	d := &divergence{group: g}
	for k, m := range g.members {
		d.leads = append(d.leads, m.centre.Sub(g.meanCentre))
		if !near(d.leads[k]) {
			d.farMass = d.farMass.Add(m.mass)
		}
	}
	return d
}

// at encloses √(2π) D at the output y, which is the node that the window has reached.
func (d *divergence) at(y, density enclosure, w *window, gauss enclosure) enclosure {
	z := y.Sub(d.meanCentre)
	exponent := z.Square().Scale(-0.5)
	bell := exponent.Exp()
	reference := d.mass.Mul(bell)
	excess := density.Div(reference).Sub(exactly(1)) // e = f/q − 1
	if !(excess.Magnitude() < 0.25) {
		return density.Mul(density.Log().Sub(d.logMass).Sub(exponent).Sub(exactly(1))).Add(reference)
	}
	// The same e, with the share of each member near the mean taken by expm1.
	nearShare, farWeight := exactly(0), enclosure{Hi: w.unseen}
	for k, lead := range d.leads {
		if near(lead) {
			nearShare = nearShare.Add(d.members[k].mass.Mul(lead.Mul(z.Sub(lead.Scale(0.5))).Expm1()))
		} else if w.first <= k && k < w.first+len(w.terms) {
			farWeight = farWeight.Add(w.terms[k-w.first].Weight())
		}
	}
	excess = excess.Intersect(farWeight.Mul(gauss).Div(bell).Sub(d.farMass).Add(nearShare).Div(d.mass))
	// (1 + e) ln(1 + e) − e = e² Σ (−e)ⁿ/((n + 1)(n + 2)). The terms from n = 24 on, over e²⁴, lie between 0 and 1/400.
	series := enclosure{Lo: 0, Hi: 1. / 400}
	for n := 23.0; n >= 0; n-- {
		series = exactly(1).Div(exactly((n + 1) * (n + 2))).Sub(series.Mul(excess))
	}
	return reference.Mul(excess.Square()).Mul(series)
}
