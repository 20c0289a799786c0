package twin

import (
	"context"
	"math"
	"math/big"
	"math/cmplx"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
)

// Component k gives the output the density w_k = p_k N(√γ μ_k, s_k), with s_k = 1 + γτ_k. The widths √s_k may differ
// by any factor, which no one grid can serve. So the components are added in layers, the widest first. What a layer
// changes in an integrand vanishes away from its own components, and varies on no finer scale than theirs.

// component holds what does not depend on the layer.
type component struct {
	place    *big.Rat
	width    *big.Float // √s_k
	height   *big.Float // p_k/√s_k
	gain     *big.Float // √γ τ_k/√s_k: how far the posterior's mean moves while the output moves one width
	variance *big.Float // τ_k/s_k, of the posterior within the component
}

// layer is neighbouring components whose widths are within a factor of 2. Its coordinate is z = (y − √γ origin)/width.
type layer struct {
	origin, width *big.Float
	earlier, own  []member
}

// member is a component in a layer's coordinate, where √(2π) w_k dy = exp(logHeight − (rate·z − centre)²/2) dz.
type member struct {
	*component
	offset, exactRate, exactCentre *big.Float // offset is μ_k − origin
	logHeight, rate, centre        float64
}

// layers cuts the components apart wherever both sides are below e^−nats.
func (p *prior) layers(prec bigfloat.Precision, gamma *big.Float, nats float64) []*layer {
	rootGamma, components := prec.Sqrt(gamma), make([]*component, len(p.mass))
	for k, exact := range p.spread {
		spread := prec.Rat(exact)
		squared := prec.Add(whole(1), prec.Mul(gamma, spread))
		width := prec.Sqrt(squared)
		components[k] = &component{p.place[k], width, prec.Quo(prec.Rat(p.mass[k]), width), prec.Quo(prec.Mul(rootGamma, spread), width), prec.Quo(spread, squared)}
	}
	slices.SortStableFunc(components, func(a, b *component) int { return b.width.Cmp(a.width) })
	var layers []*layer
	for first := 0; first < len(components); {
		width, end := components[first].width, first+1
		for end < len(components) && prec.Shift(components[end].width, 1).Cmp(width) > 0 {
			end++
		}
		slices.SortStableFunc(components[first:end], func(a, b *component) int { return a.place.Cmp(b.place) })
		widths := prec.Quo(rootGamma, width) // to a unit of S
		apart := func(k int) float64 {
			return nearest(prec.Mul(widths, prec.Rat(difference(components[k].place, components[k-1].place))))
		}
		for k := first + 1; k <= end; k++ {
			if k == end || apart(k) > 2*math.Sqrt(2*nats) {
				layers, first = append(layers, newLayer(prec, rootGamma, width, components[:k], first)), k
			}
		}
	}
	return layers
}

// newLayer owns the components from first on.
func newLayer(prec bigfloat.Precision, rootGamma, width *big.Float, components []*component, first int) *layer {
	members, origin := make([]member, len(components)), components[first].place
	for k, c := range components {
		m := member{component: c, offset: prec.Rat(difference(c.place, origin)), exactRate: prec.Quo(width, c.width)}
		m.exactCentre = prec.Quo(prec.Mul(rootGamma, m.offset), c.width)
		m.logHeight, m.rate, m.centre = bigfloat.LogAbs(prec.Mul(c.height, width)), nearest(m.exactRate), nearest(m.exactCentre)
		members[k] = m
	}
	return &layer{prec.Rat(origin), width, members[:first], members[first:]}
}

// within returns the layer with only the members that pass e^−nats somewhere between from and to.
func (l layer) within(from, to, nats float64) layer {
	unseen := func(m member) bool {
		distance := max(m.rate*from-m.centre, m.centre-m.rate*to, 0)
		return m.logHeight-distance*distance/2 < -nats
	}
	l.earlier, l.own = slices.DeleteFunc(slices.Clone(l.earlier), unseen), slices.DeleteFunc(slices.Clone(l.own), unseen)
	return l
}

// strip is some nodes start + n·step of a layer, from n = first on, with the members in sight of them.
type strip struct {
	layer
	start, step  float64
	first, nodes int
}

func (l *layer) strips(ctx context.Context, nats float64) []strip {
	radius, from, to := math.Sqrt(2*nats), math.Inf(1), math.Inf(-1)
	for _, m := range l.own {
		from, to = min(from, (m.centre-radius)/m.rate), max(to, (m.centre+radius)/m.rate)
	}
	step := l.within(from, to, nats).step(ctx, from, to, nats)
	var strips []strip
	for first, nodes := 0, int((to-from)/step)+2; first < nodes; first += blockNodes {
		count := min(blockNodes, nodes-first)
		if seen := l.within(from+float64(first)*step, from+float64(first+count)*step, nats); len(seen.own) > 0 {
			strips = append(strips, strip{seen, from, step, first, count})
		}
	}
	return strips
}

// step keeps the rule's error under e^−nats. For a Gaussian of unit width, the contour is best moved √(2 nats) off the
// real axis, which allows a step of 2π over that. A pole that it passes, at a distance d where the weights have the
// size e^height, costs exp(height − 2πd/step). The poles are the zeros of f, where two leading weights cancel.
func (l layer) step(ctx context.Context, from, to, nats float64) float64 {
	all, fastest := slices.Concat(l.earlier, l.own), 0.0
	rivalry := 1 + math.Log(float64(len(all)+1))
	for _, m := range all {
		fastest = max(fastest, m.rate)
	}
	contour := math.Sqrt(2*nats) / fastest
	step := min(2*math.Pi/(fastest*math.Sqrt(2*nats)), to-from)
	for k := 1; k < len(all) && ctx.Err() == nil; k++ {
		field := all
		if k < len(l.earlier) { // These poles are also those of the integrand that is taken away.
			field = l.earlier
		}
		for _, rival := range all[:k] {
			for _, z := range all[k].cancellations(rival) {
				if passed := from < real(z) && real(z) < to && math.Abs(imag(z)) < contour; !passed {
					continue
				}
				height := rival.logSize(z)
				limit := 2 * math.Pi * math.Abs(imag(z)) / (height + nats + rivalry)
				outweighs := func(m member) bool { return m.logSize(z) > height+rivalry }
				if 0 < limit && limit < step && !slices.ContainsFunc(field, outweighs) {
					step = limit
				}
			}
		}
	}
	return step
}

// logSize is ln|w_k| at a complex z.
func (m member) logSize(z complex128) float64 {
	along, across := m.rate*real(z)-m.centre, m.rate*imag(z)
	return m.logHeight + (across*across-along*along)/2
}

// cancellations solves ln w_m − ln w_n = iπ, which is az² + bz + c = 0. A root that does not exist is not finite.
func (m member) cancellations(n member) [2]complex128 {
	a, b := complex((n.rate*n.rate-m.rate*m.rate)/2, 0), complex(m.rate*m.centre-n.rate*n.centre, 0)
	c := complex(m.logSize(0)-n.logSize(0), -math.Pi)
	q := -(b + complex(math.Copysign(1, real(b)), 0)*cmplx.Sqrt(b*b-4*a*c)) / 2
	return [2]complex128{c / q, q / a}
}
