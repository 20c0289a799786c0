package certify

import (
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/interval"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// rectangular has g = α m_V(m/Δ)/Δ. On the curve the columns' channel is at the h with α h m_V(h) = γm, and
// Δ = m/h. With u = G/m for each channel, its lean is T = (1 + u)(1 + u_V) − 1: (C15).
type rectangular struct {
	rows, columns *channel
	alpha         enclosure
	guess         float64 // the latest h
}

func (p *prover) observeRectangle(s *spec.Spec, m spike.Model) {
	r := &rectangular{rows: p.channel, columns: newChannel(p.work, m.Columns.Spec), alpha: interval.FromRat(m.ExactAlpha)}
	p.model, p.deltaUnit, p.strongest = r, product(p.unit, r.columns.unit), r.alpha.Mul(r.columns.v)
	p.first.lean, p.first.columns = exactly(-1), [2]point{r.columns.origin, r.columns.origin}
	p.first.energy = r.alpha.Mul(p.origin.overlap).Mul(r.columns.origin.overlap).Scale(0.5)
	if s.Centred && m.Columns.Spec.Centred { // Δ(0) = √α v v_V
		v := func(s *spec.Spec) *big.Rat { return product(s.Moment(2, new(big.Rat)), s.ScaleSquared) }
		p.start, p.first.lean = rootOf(product(m.ExactAlpha, power(product(v(s), v(m.Columns.Spec)), 2))), exactly(0)
	}
}

// rootOf encloses √x to 64 bits or more, and exactly if it is a fraction.
func rootOf(x *big.Rat) *Enclosure {
	denominator := new(big.Int).Lsh(x.Denom(), 64)
	square := new(big.Int).Mul(new(big.Int).Lsh(x.Num(), 64), denominator)
	root := new(big.Int).Sqrt(square)
	low := new(big.Rat).SetFrac(root, denominator)
	if new(big.Int).Mul(root, root).Cmp(square) < 0 {
		root.Add(root, big.NewInt(1))
	}
	return &Enclosure{low, new(big.Rat).SetFrac(root, denominator)}
}

// balance returns points of the columns on both sides of the h with h m_V(h) = load.
func (r *rectangular) balance(load enclosure) (below, above point) {
	c := r.columns
	excess := probe[point]{c.work, func(h float64) point { return c.integrate(h, c.origin, false) }, func(at point) (enclosure, float64) {
		return at.overlap.Scale(at.gamma).Sub(load), at.overlap.Mid() + at.gamma*at.slope.Mid()
	}}
	// m_V is at least the best linear estimate's overlap, and so at least Var · min(1, h Var)/2.
	below, above = excess.pin(c.origin, excess.at(2*(2*load.Hi+math.Sqrt(2*load.Hi))/c.variance.Lo), r.guess)
	if value, _ := excess.value(above); value.Sign() <= 0 {
		c.giveUp(outOfRange)
	}
	r.guess = above.gamma
	return below, above
}

func (r *rectangular) locate(rows point, withArea bool) place {
	load := rows.overlap.Scale(rows.gamma).Div(r.alpha)
	below, above := r.balance(load)
	if withArea {
		below = r.columns.integrate(below.gamma, below, true)
	}
	// By the mean value theorem, from the point below.
	near := r.columns.between(below, above)
	past := load.Sub(below.overlap.Scale(below.gamma)).Div(near.overlap.Add(near.gamma.Mul(near.slope)))
	h, overlap := past.Add(exactly(below.gamma)), below.overlap.Add(near.slope.Mul(past))
	u, columnU := rows.turn.Div(rows.overlap), below.turn.Add(near.gamma.Mul(near.curvature).Mul(past)).Div(overlap)
	at := place{
		point: rows, columns: [2]point{below, above}, lean: leanOf(u, columnU), lambda: h.Div(rows.overlap),
		gained: rows.gain().Add(r.alpha.Mul(below.gain().Add(near.gamma.Mul(near.slope).Mul(past).Scale(0.5)))),
		energy: r.alpha.Mul(rows.overlap).Mul(overlap).Scale(0.5),
	}
	here := cell{gamma: exactly(rows.gamma), overlap: rows.overlap, slope: rows.slope, curvature: rows.curvature, turn: rows.turn}
	at.leanSlope, at.rise = leanSlopeOn(here, near).Mid(), -at.lambda.Mid()*at.lean.Mid()/(2+columnU.Mid())/rows.gamma
	return at
}

func leanOf(u, columnU enclosure) enclosure {
	one := exactly(1)
	return u.Add(columnU).Add(u.Mul(columnU)).Intersect(u.Add(one).Mul(columnU.Add(one)).Sub(one))
}

// u encloses γm′/m − 1 on a cell where m > 0.
func (c cell) u() enclosure { return c.turn.Div(c.overlap) }

// leanSlopeOn encloses T′ = u′(1 + u_V) + (1 + u) u_V′ h′, with u′ = (γm″ − m′u)/m and h′ = (h/γ)(2 + u)/(2 + u_V).
func leanSlopeOn(rows, columns cell) enclosure {
	slope := func(c cell) enclosure { return c.gamma.Mul(c.curvature).Sub(c.slope.Mul(c.u())).Div(c.overlap) }
	one, two := exactly(1), exactly(2)
	pace := columns.gamma.Div(rows.gamma).Mul(rows.u().Add(two)).Div(columns.u().Add(two))
	return slope(rows).Mul(columns.u().Add(one)).Add(rows.u().Add(one).Mul(slope(columns)).Mul(pace))
}

func (r *rectangular) cells(a, b place) (rows, columns cell) {
	return r.rows.between(a.point, b.point), r.columns.between(a.columns[0], b.columns[1])
}

func (r *rectangular) fallsFrom(a place) bool {
	return r.rows.greatestElasticity(a.point).Mul(r.columns.greatestElasticity(a.columns[0])).Hi < 1
}

func (r *rectangular) survey(a, b place) (noZero, monotone bool) {
	rows, columns := r.cells(a, b)
	if a.gamma == 0 {
		return r.firstLean(rows, columns).Sign() != 0, false
	}
	return leanOf(rows.u(), columns.u()).Sign() != 0, leanSlopeOn(rows, columns).Sign() != 0
}

// firstLean encloses T on cells that start at 0, or T/γ if both priors are centred. There u/γ is within m″/(2m′)
// for a centred prior, and h/γ is within √(m′/(α m_V′)) for two.
func (r *rectangular) firstLean(rows, columns cell) enclosure {
	rate := func(c cell) enclosure { return c.curvature.Div(c.slope).Scale(0.5) }
	elasticity := func(p *channel, c cell) enclosure {
		if p.centred {
			return c.gamma.Mul(rate(c)).Add(exactly(1))
		}
		return c.gamma.Mul(c.slope).Div(c.overlap)
	}
	if !r.rows.centred || !r.columns.centred {
		return elasticity(r.rows, rows).Mul(elasticity(r.columns, columns)).Sub(exactly(1))
	}
	return rate(rows).Mul(elasticity(r.columns, columns)).Add(rate(columns).Mul(rows.slope.Div(columns.slope.Mul(r.alpha)).Sqrt()))
}

// deltaAtTurn integrates d ln Δ/dγ = T/((2 + u_V)γ) from a.
func (r *rectangular) deltaAtTurn(a, b place) enclosure {
	rows, columns := r.cells(a, b)
	rate := leanOf(rows.u(), columns.u()).Div(columns.u().Add(exactly(2))).Div(rows.gamma)
	return rate.Mul(halfWidth(a.point, b.point).Scale(2).Hull(exactly(0))).Exp().Div(a.lambda)
}

func (r *rectangular) gains(from, to place, most, share float64) gainBound {
	table := r.columns.tabulate(from.columns[0], to.columns[1], 2*r.rows.v.Hi*most, share)
	return func(s side, lambda float64, overlaps []float64, cursors []int) {
		s.scale(overlaps, s.of(exactly(lambda), 1))
		table.apply(s, overlaps, cursors)
		s.scale(overlaps, s.of(r.alpha.Scale(lambda), 1))
	}
}
