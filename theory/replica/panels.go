package replica

import (
	"math"
	"sync"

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
	panelNodes = len(kernel.Nodes{})
	// A panel reaches at most half-way to the nearest pole, for an error of (2 + √3)^−40 = 1e-23, and
	// spans at most ±3 standard deviations of any component on it, for an error of 1e-18.
	poleShare     = 0.5
	maxDeviations = 3.0
	// A component is dropped where it holds under exp(−tailDepth) = 3e-17 of the integral's lower bound.
	tailDepth = 38.0
	// Below exp(leastLogFloor) an integral underflows at any scale of the prior.
	leastLogFloor = -1250.0
)

var panelRule = sync.OnceValue(func() quadrature.Rule { return quadrature.Legendre(panelNodes) })

// bump is one component as seen in y.
type bump struct {
	component
	index     int
	spread    float64 // s_k
	precision float64 // 1/s_k
	logWidth  float64 // ½ ln s_k
	reach     float64 // it is negligible further than this from its centre
	pull      float64 // the slope in y of its own posterior mean, √γ·τ_k/s_k

	centre float64 // as seen from the sweep's anchor

	// For the panel in hand, with t the distance from the panel's middle:
	distance    float64    // from the bump's centre to the panel's middle
	ahead, rate float64    // its own posterior mean less the lead's is ahead + rate·t
	logPrior    float64    // ln(p_k/p_lead)
	evidence    [3]float64 // ℓ_k − ℓ_lead − logPrior, as a polynomial in t
}

func (b *bump) logDensity(t float64) float64 {
	return b.logMass - b.logWidth - (b.distance+t)*(b.distance+t)*b.precision/2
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
	located  int // the anchor from which the bumps' centres are seen
}

var sweeps = sync.Pool{New: func() any { return new(sweep) }}

// integrate calls visit for each panel that matters to an integral of at least exp(logFloor). The
// panels' weights come multiplied by exp(shift).
func (c *Channel) integrate(snr, logFloor float64, visit func(*panel)) (shift float64) {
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
		s.bumps = append(s.bumps, b)
	}
	s.anchor, s.position, s.located = 0, math.Inf(-1), -1
	for s.half = math.Inf(1); s.skipToMass(); s.advance() {
		for limit := s.place(); s.half > limit; limit = s.place() {
			s.half = max(s.half/2, 0.9*limit)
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

// skipToMass moves to the next y that some component reaches, and proposes the half-width of a panel
// that starts there. It returns false at the end of the axis.
func (s *sweep) skipToMass() bool {
	s.locate()
	next, nextStart, narrowest := -1, math.Inf(1), math.Inf(1)
	for k := range s.bumps {
		switch b := &s.bumps[k]; {
		case b.reach == 0 || b.centre+b.reach <= s.position:
		case b.centre-b.reach <= s.position:
			if b.spread < narrowest {
				narrowest = b.spread
			}
		case b.centre-b.reach < nextStart:
			next, nextStart = k, b.centre-b.reach
		}
	}
	if !math.IsInf(narrowest, 1) {
		s.half = min(2.5*s.half, maxDeviations*math.Sqrt(narrowest))
		return true
	}
	if next < 0 {
		return false
	}
	s.anchor, s.position, s.half = next, -s.bumps[next].reach, maxDeviations*math.Sqrt(s.bumps[next].spread)
	for s.anchor > 0 && s.position < s.centre(s.anchor-1)/2 {
		s.reanchor(s.anchor - 1)
	}
	s.locate()
	return true
}

func (s *sweep) advance() {
	s.position += 2 * s.half
	for s.anchor+1 < len(s.bumps) && s.position > s.centre(s.anchor+1)/2 {
		s.reanchor(s.anchor + 1)
	}
}

func (s *sweep) reanchor(k int) { s.position, s.anchor = s.position-s.centre(k), k }

// place lays the proposed panel over the components, and returns how much of its half-width is safe around its middle.
func (s *sweep) place() (limit float64) {
	active, lead, idleMass, idleMoment := s.active[:0], -1, 0.0, 0.0
	narrowest, highest := math.Inf(1), math.Inf(-1)
	for k := range s.bumps {
		b := &s.bumps[k]
		start := s.position - b.centre
		if start > b.reach || start+2*s.half < -b.reach || b.reach == 0 {
			idleMass, idleMoment = idleMass+b.mass, idleMoment+b.mass*b.offset
			continue
		}
		b.distance = start + s.half
		active = append(active, b)
		if b.spread < narrowest {
			narrowest = b.spread
		}
		if height := b.logDensity(0); height > highest || lead < 0 {
			lead, highest = k, height
		}
	}
	s.active, s.lead, s.idleMass, s.idleMoment = active, &s.bumps[lead], idleMass, idleMoment
	limit = min(s.half, maxDeviations*math.Sqrt(narrowest))
	for _, b := range s.active {
		s.compareWithLead(b)
		// The pole is no nearer than the R at which |D₁|R + |D₂|R² = |D₀ ± iπ|, for ℓ_k − ℓ_lead = Σ D_j t^j.
		deficit, slope, bend := b.logPrior+b.evidence[0], math.Abs(b.evidence[1]), math.Abs(b.evidence[2])
		if r := limit / poleShare; r*(slope+r*bend) > math.Pi && r*(slope+r*bend) > math.Abs(deficit) {
			size := math.Hypot(deficit, math.Pi)
			limit = min(limit, poleShare*2*size/(slope+math.Sqrt(slope*slope+4*bend*size)))
		}
	}
	return limit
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
