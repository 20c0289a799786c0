package certify

import "math"

// side is the direction in which a computation rounds. All its numbers are 0 or more.
type side float64

const (
	below side = -1
	above side = 1
)

// underflow is far more than a product can lose by being subnormal.
const underflow = 0x1p-1000

// of returns the end of c on this side, moved outward by as much as so many roundings can change a product with it.
func (s side) of(c enclosure, roundings int) float64 {
	c = c.Mul(exactly(1).Widen(float64(roundings) * 0x1p-52))
	if s == below {
		return c.Lo
	}
	return c.Hi
}

// times bounds x·factor, but for one rounding.
func (s side) times(x, factor float64) float64 {
	if product := x*factor + float64(s)*underflow; !(product < 0) {
		return product
	}
	return 0
}

func (s side) scale(values []float64, factor float64) {
	for i, x := range values {
		values[i] = s.times(x, factor)
	}
}

// gainBound replaces each overlap by a bound on its g at λ. The cursors belong to it, one for each overlap.
type gainBound func(s side, lambda float64, overlaps []float64, cursors []int)

// table bounds m(γ) from both sides, by a parabola on each cell: (C16). The last piece is constant, and has no end.
type table struct{ lower, upper []piece }

// piece is value + t·(slope + t·bend), at t = γ − start.
type piece struct{ start, end, value, slope, bend float64 }

// tabulate covers γ up to most. Its error is a share of what m gains from one point to the other, and grows in
// proportion to m beyond them.
func (p *channel) tabulate(from, to point, most, share float64) *table {
	t, tolerance := new(table), share*(to.overlap.Mid()-from.overlap.Mid())
	var fill func(a, b point)
	fill = func(a, b point) {
		// m = chord − m″(ξ)·t·(h − t)/2, and by (C2) |m″| ≤ 1/16.
		curvature := p.between(a, b).curvature.Intersect(exactly(0).Widen(1. / 16))
		width := b.gamma - a.gamma
		allowed := max(tolerance*max(1, a.overlap.Mid()/to.overlap.Mid()), 4*(b.overlap.Hi-b.overlap.Lo))
		switch middle := (a.gamma + b.gamma) / 2; {
		case b.overlap.Hi-a.overlap.Lo <= allowed && a.gamma > 0:
			t.add(piece{start: a.gamma, end: b.gamma, value: a.overlap.Lo}, piece{start: a.gamma, end: b.gamma, value: b.overlap.Hi})
		case (curvature.Hi-curvature.Lo)*width*width/8 <= allowed:
			t.add(below.parabola(a, b, curvature), above.parabola(a, b, curvature))
		case p.err == nil && a.gamma < middle && middle < b.gamma:
			at := p.integrate(middle, a, false)
			fill(a, at)
			fill(at, b)
		default:
			p.giveUp(outOfRange)
		}
	}
	end := p.integrate(most, to, false)
	fill(p.origin, end)
	t.add(piece{start: most, end: math.Inf(1), value: end.overlap.Lo}, piece{start: most, end: math.Inf(1), value: p.v.Hi})
	return t
}

func (t *table) add(lower, upper piece) {
	t.lower, t.upper = append(t.lower, lower), append(t.upper, upper)
}

// parabola bounds m between two points. Its value is moved outward by more than Horner's rule, and t itself, can round.
func (s side) parabola(a, b point, curvature enclosure) piece {
	width, bend := halfWidth(a, b).Scale(2), curvature.Scale(0.5)
	slope := b.overlap.Sub(a.overlap).Div(width).Sub(bend.Mul(width))
	// The greater m″ is, the further m sags under its chord.
	sag := exactly((-s).of(bend, 0))
	first, last := exactly(s.of(a.overlap, 0)), exactly(s.of(b.overlap, 0))
	size := a.overlap.Magnitude() + (slope.Magnitude()+bend.Magnitude()*width.Hi)*width.Hi
	slope = last.Sub(first).Div(width).Sub(sag.Mul(width))
	return piece{a.gamma, b.gamma, s.of(first.Widen(0x1p-48*size+underflow), 0), s.of(slope, 0), sag.Lo}
}

// apply replaces each γ by a bound on m(γ). Each cursor remembers the piece, since a block's γ changes slowly.
func (t *table) apply(s side, snrs []float64, cursors []int) {
	pieces := t.lower
	if s == above {
		pieces = t.upper
	}
	for i, gamma := range snrs {
		k := cursors[i]
		for gamma > pieces[k].end {
			k++
		}
		for gamma < pieces[k].start {
			k--
		}
		p := &pieces[k]
		along := gamma - p.start
		cursors[i], snrs[i] = k, p.value+along*(p.slope+along*p.bend)
		if snrs[i] < 0 {
			snrs[i] = 0
		}
	}
}
