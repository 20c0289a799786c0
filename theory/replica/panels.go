package replica

import (
	"math"
	"math/bits"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/quadrature"
)

// The channel's averages are integrals over the output y, whose density is Σ_k exp ℓ_k(y) with
//
//	ℓ_k(y) = ln p_k − ½ ln(2π s_k) − (y − √γ·μ_k)²/(2 s_k),   s_k = 1 + γτ_k
//
// for a component of mass p_k, mean μ_k and variance τ_k. The integrands are analytic but for poles
// near the y at which two components trade the lead, where ℓ_k − ℓ_j = ±iπ. So the axis is cut into
// Gauss-Legendre panels that shrink towards those places, and the cost does not grow with γ.

const (
	// A panel reaches at most this share of the way from its middle to the nearest pole, so it lies in a Bernstein ellipse
	// with ρ ≥ 2.3, for an error of ρ^−48 = 4e-18. It spans at most ±3.75 standard deviations of any component on it, for
	// an error of 4e-18.
	poleShare     = 0.73
	maxDeviations = 3.75
	// A panel is at most mostGrowth times as wide as the last, so no pole beyond farPole half-widths matters to either.
	mostGrowth = 6.0
	farPole    = 1 + mostGrowth + mostGrowth/poleShare
	// A component is dropped where it holds under exp(−tailDepth) = 3e-17 of the integral's lower bound.
	tailDepth = 38.0
	// Below exp(leastLogFloor) an integral underflows at any scale of the prior.
	leastLogFloor = -1250.0
)

// panelRule has the Gaussian's 1/√(2π) in its weights.
var panelRule = sync.OnceValue(func() *kernel.Rule {
	rule := quadrature.Legendre(len(kernel.Nodes{}))
	floats.Scale(1/(math.Sqrt2*math.SqrtPi), rule.Weights)
	return &kernel.Rule{Nodes: kernel.Nodes(rule.Nodes), Weights: kernel.Nodes(rule.Weights)}
})

// bump is one component as seen in y.
type bump struct {
	component
	index     int
	spread    float64 // s_k
	precision float64 // 1/s_k
	logWidth  float64 // ½ ln s_k
	reach     float64 // it is negligible further than this from its centre
	loneReach float64 // and further than this where no other bump reaches
	pull      float64 // the slope in y of its own posterior mean, √γ·τ_k/s_k

	centre float64 // as seen from the sweep's anchor

	// For the panel in hand, with t the distance from the panel's middle:
	distance    float64    // from the bump's centre to the panel's middle
	ahead, rate float64    // its own posterior mean less the lead's is ahead + rate·t
	logPrior    float64    // ln(p_k/p_lead)
	evidence    [3]float64 // ℓ_k − ℓ_lead − logPrior, as a polynomial in t
}

// logDensity is ℓ_k at the panel's middle, but for ½ ln 2π.
func (b *bump) logDensity() float64 {
	return b.logMass - b.logWidth - b.distance*b.distance*b.precision/2
}

func (b *bump) evidenceAt(t float64) float64 {
	return b.evidence[0] + t*(b.evidence[1]+t*b.evidence[2])
}

// sweep walks along y. Its position is kept relative to the nearest centre, so that it is accurate
// to rounding however far apart the centres are.
type sweep struct {
	panel
	bumps    []bump
	root     float64 // √γ
	anchor   int
	position float64
	poles    []pole // near the panel in hand
	located  int    // the anchor from which the bumps' centres are seen
}

// pole is where a pole may lie, seen from the panel's middle.
type pole struct{ along, distance float64 }

var sweeps = sync.Pool{New: func() any { return new(sweep) }}

// integrate calls visit for each panel that matters to an integral of at least exp(logFloor). The
// panels' weights come multiplied by exp(shift). An atom without a rival adds to Var η but not to the mmse, so such
// stretches have a floor of their own, loneFloor.
func (c *Channel) integrate(snr, loneFloor, logFloor float64, visit func(*panel)) (shift float64) {
	logFloor = max(logFloor, leastLogFloor)
	s, _ := sweeps.Get().(*sweep)
	defer sweeps.Put(s)
	s.channel, s.snr, s.root, s.shift = c, snr, math.Sqrt(snr), max(0, -logFloor-600)
	s.bumps = s.bumps[:0]
	for k, part := range c.components {
		b := bump{component: part, index: k, spread: 1 + snr*part.variance, precision: 1}
		if part.variance > 0 {
			b.precision, b.logWidth, b.pull = 1/b.spread, math.Log1p(snr*part.variance)/2, s.root*part.variance/b.spread
		}
		b.reach = math.Sqrt(2 * b.spread * max(0, part.logMass-logFloor+tailDepth))
		b.loneReach = b.reach
		if part.variance == 0 && loneFloor > logFloor {
			b.loneReach = math.Sqrt(2 * max(0, part.logMass-loneFloor+tailDepth))
		}
		s.bumps = append(s.bumps, b)
	}
	s.anchor, s.position, s.located = 0, math.Inf(-1), -1
	for s.Half = math.Inf(1); s.skipToMass(); s.advance() {
		for !s.place() {
			s.Half = max(s.Half/mostGrowth, s.propose(-s.Half, 0.8*s.Half))
		}
		s.weigh()
		visit(&s.panel)
	}
	return s.shift
}

// centre returns where component k lies, seen from the anchor.
func (s *sweep) centre(k int) float64 { return s.root * s.channel.gap(k, s.anchor) }

// locate brings the bumps' centres up to date, once a panel however many anchors it passed.
func (s *sweep) locate() {
	if s.located != s.anchor {
		for k := range s.bumps {
			s.bumps[k].centre = s.centre(k)
		}
		s.located = s.anchor
	}
}

// skipToMass moves to the next y that an integral needs, and keeps the proposed panel within the width of the components
// there. It returns false at the end of the axis.
func (s *sweep) skipToMass() bool {
	s.locate()
	// The sweep may resume at the first lone reach ahead, or once two bumps reach it.
	type start struct {
		bump      int
		reach, at float64
	}
	none := start{bump: -1, at: math.Inf(1)}
	lone, first, second := none, none, none
	reaching, needed, narrowest := 0, false, math.Inf(1)
	for k := range s.bumps {
		b := &s.bumps[k]
		if b.reach == 0 || b.centre+b.reach <= s.position {
			continue
		}
		switch ahead := (start{k, b.reach, b.centre - b.reach}); {
		case ahead.at <= s.position:
			reaching++
			if b.spread < narrowest {
				narrowest = b.spread
			}
		case ahead.at < first.at:
			first, second = ahead, first
		case ahead.at < second.at:
			second = ahead
		}
		switch ahead := (start{k, b.loneReach, b.centre - b.loneReach}); {
		case b.loneReach == 0 || b.centre+b.loneReach <= s.position:
		case ahead.at <= s.position:
			needed = true
		case ahead.at < lone.at:
			lone = ahead
		}
	}
	if needed || reaching > 1 {
		s.Half = min(s.Half, maxDeviations*math.Sqrt(narrowest))
		return true
	}
	next := [2]start{second, first}[reaching]
	if lone.at < next.at {
		next = lone
	}
	if next.bump < 0 {
		return false
	}
	s.anchor, s.position, s.Half = next.bump, -next.reach, maxDeviations*math.Sqrt(s.bumps[next.bump].spread)
	for s.anchor > 0 && s.position < s.centre(s.anchor-1)/2 {
		s.reanchor(s.anchor - 1)
	}
	s.locate()
	return true
}

func (s *sweep) advance() {
	s.position += 2 * s.Half
	s.Half = s.propose(s.Half, mostGrowth*s.Half)
	for s.anchor+1 < len(s.bumps) && s.position > s.centre(s.anchor+1)/2 {
		s.reanchor(s.anchor + 1)
	}
}

// propose returns the half-width h ≤ most of a panel that starts at t and should keep clear of the poles last found.
// For a pole at z from the start, it solves |z − h| = h/share.
func (s *sweep) propose(t, most float64) float64 {
	const share = 0.95 * poleShare // the poles move a little with the middle from which they are seen
	const excess = 1/(share*share) - 1
	for _, p := range s.poles {
		along, square := p.along-t, p.distance*p.distance-2*p.along*t+t*t
		if most*(excess*most+2*along) > square {
			most = (math.Sqrt(along*along+excess*square) - along) / excess
		}
	}
	return most
}

func (s *sweep) reanchor(k int) { s.position, s.anchor = s.position-s.centre(k), k }

// place lays the proposed panel over the components, and reports whether it is narrow enough.
func (s *sweep) place() (fits bool) {
	active, lead, idleMass, idleMoment := s.active[:0], -1, 0.0, 0.0
	narrowest, highest := math.Inf(1), math.Inf(-1)
	for k := range s.bumps {
		b := &s.bumps[k]
		start := s.position - b.centre
		if start > b.reach || start+2*s.Half < -b.reach || b.reach == 0 {
			idleMass, idleMoment = idleMass+b.mass, idleMoment+b.mass*b.offset
			continue
		}
		b.distance = start + s.Half
		active = append(active, b)
		if b.spread < narrowest {
			narrowest = b.spread
		}
		if height := b.logDensity(); height > highest || lead < 0 {
			lead, highest = k, height
		}
	}
	s.active, s.lead, s.idleMass, s.idleMoment = active, &s.bumps[lead], idleMass, idleMoment
	if widest := maxDeviations * math.Sqrt(narrowest); s.Half > widest {
		s.Half = max(s.Half/2, widest)
		return s.place()
	}
	// The rivals may lie close together, and then act as one with all their weights. This bounds the logarithm of their number.
	crowd := math.Ln2 * float64(bits.Len(uint(max(0, len(active)-2))))
	s.poles, fits = s.poles[:0], true
	for _, b := range s.active {
		if b == s.lead {
			b.logPrior, b.evidence, b.ahead, b.rate = 0, [3]float64{}, 0, 0
			continue
		}
		s.compareWithLead(b)
		// The pole is no nearer than the R at which |D₁|R + |D₂|R² = |D₀ ± iπ|, for ℓ_k − ℓ_lead = Σ D_j t^j.
		deficit, slope, bend := min(0, b.logPrior+b.evidence[0]+crowd), math.Abs(b.evidence[1]), math.Abs(b.evidence[2])
		if r := farPole * s.Half; r*(slope+r*bend) > math.Pi && r*(slope+r*bend) > -deficit {
			size := math.Sqrt(deficit*deficit + math.Pi*math.Pi)
			perSize := 2 / (slope + math.Sqrt(slope*slope+4*bend*size))
			s.poles = append(s.poles, pole{along: -deficit * math.Copysign(perSize, b.evidence[1]), distance: size * perSize})
			fits = fits && s.Half <= poleShare*size*perSize
		}
	}
	return fits
}

// compareWithLead expands ℓ_k − ℓ_lead, and the difference of the posterior means, in forms that keep their
// digits when the two nearly agree.
func (s *sweep) compareWithLead(b *bump) {
	lead := s.lead
	narrow, wide := b, lead
	if b.spread > lead.spread {
		narrow, wide = lead, b
	}
	gap := s.channel.gap(b.index, lead.index) * wide.precision // (μ_k − μ_lead)/s, for the larger s
	pitch := s.root * gap
	sharper := s.snr * (lead.variance - b.variance) * b.precision * lead.precision // 1/s_k − 1/s_lead
	b.logPrior, b.rate = b.logMass-lead.logMass, s.root*(b.variance-lead.variance)*b.precision*lead.precision
	b.ahead = gap + b.rate*narrow.distance
	b.evidence[0] = (pitch*(b.distance+lead.distance)-sharper*narrow.distance*narrow.distance)/2 + (lead.logWidth - b.logWidth)
	b.evidence[1], b.evidence[2] = pitch-sharper*narrow.distance, -sharper/2
}
