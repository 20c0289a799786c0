package posterior

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// A site is the law of one variable given all the others. It is written for the deviation d = x − s from
// the signal, so that nothing cancels at high precision: P(d) ∝ P₀(s + d) exp(bd − Ad²/2), b = B − As.
// Unlike a prior's denoiser it takes a new A at every call, knows the diagonal entry, and draws.
type site struct {
	components []siteComponent
	weights    []float64 // each component's share of the law
	top, total float64   // the weights were divided by exp(top), and then sum to total
	twoAtoms   bool
	mirrored   bool // −x is possible whenever x is
}

type siteComponent struct {
	prior.Component
	logMass          float64
	shift, narrowing float64 // the mean and variance of d within it
}

// A pull is what acts on one variable.
type pull struct {
	signal, field, precision float64 // s, b and A
	// The diagonal entry is ownScale·s² + ownNoise, in units of the noise. It acts on atoms alone.
	ownScale, ownNoise float64
}

// newSite returns a site for the prior scaled to v = 1.
func newSite(p *prior.Prior) *site {
	s := &site{twoAtoms: p.Discrete && len(p.Components) == 2, mirrored: true, weights: make([]float64, len(p.Components))}
	for k, c := range p.Components {
		s.mirrored = s.mirrored && (p.Symmetric || p.Discrete && c.Mean == -p.Components[len(p.Components)-1-k].Mean)
		c.Mean, c.Variance = c.Mean/math.Sqrt(p.V), c.Variance/p.V
		s.components = append(s.components, siteComponent{Component: c, logMass: math.Log(c.Mass)})
	}
	return s
}

// condition sets the law, and returns the first two moments of d.
func (s *site) condition(p pull) (first, second float64) {
	top, weights := math.Inf(-1), s.weights
	for k := range weights {
		c := &s.components[k]
		c.shift = c.Mean - p.signal
		exponent := c.shift * (p.field - p.precision*c.shift/2)
		if c.Variance == 0 {
			own := p.ownScale * c.shift * (c.Mean + p.signal)
			weights[k] = c.logMass + exponent + own*(p.ownNoise-own/2)
		} else {
			shrink := 1 / (1 + p.precision*c.Variance)
			weights[k] = c.logMass + math.Log(shrink)/2 + shrink*(exponent+p.field*p.field*c.Variance/2)
			c.shift, c.narrowing = shrink*(c.shift+p.field*c.Variance), shrink*c.Variance
		}
		if weights[k] > top {
			top = weights[k]
		}
	}
	exponentiate(weights, top)
	total := 0.0
	for k, weight := range weights {
		c := &s.components[k]
		total += weight
		first += weight * c.shift
		second += weight * (c.shift*c.shift + c.narrowing)
	}
	s.top, s.total = top, total
	return first / total, second / total
}

// exponentiate replaces each log-weight by exp(it − top). A few are quicker one by one, since most need no exponential.
func exponentiate(weights []float64, top float64) {
	// Below e⁻³⁶ of the largest, a weight is lost in the sum.
	const unseen, few = -36, 8
	if len(weights) >= few {
		floats.AddConst(-top, weights)
		kernel.Exp(weights)
		return
	}
	for k, weight := range weights {
		switch below := weight - top; {
		case below == 0:
			weights[k] = 1
		case below < unseen:
			weights[k] = 0
		default:
			weights[k] = math.Exp(below)
		}
	}
}

// draw returns a d from the law, and an unbiased estimate of E d² with less spread than its square.
func (s *site) draw(p pull, rng *rand.Rand) (d, second float64) {
	if s.twoAtoms {
		return s.drawOfTwo(p, rng.Float64())
	}
	_, second = s.condition(p)
	reach, k := rng.Float64()*s.total, 0
	for ; k < len(s.components)-1 && reach >= s.weights[k]; k++ {
		reach -= s.weights[k]
	}
	c := &s.components[k]
	if c.narrowing == 0 {
		return c.shift, second
	}
	return c.shift + math.Sqrt(c.narrowing)*rng.NormFloat64(), second
}

// drawOfTwo is draw for two atoms, from a uniform u. Where the wrong atom is unlikely, most u rule it out
// without an exponential, and the others stand in for them in the estimate.
func (s *site) drawOfTwo(p pull, u float64) (d, second float64) {
	const unlikelyBits = 7
	const unlikely, logUnlikely = 1.0 / (1 << unlikelyBits), -unlikelyBits * math.Ln2
	low, high := &s.components[0], &s.components[1]
	shift := (low.Mean - p.signal) + (high.Mean - p.signal)
	own := p.ownScale * shift * (low.Mean + high.Mean)
	logOdds := math.Copysign(1, shift)*(high.logMass-low.logMass) + shift*(p.field-p.precision*shift/2) + own*(p.ownNoise-own/2)
	square := shift * shift
	if logOdds < logUnlikely {
		if u >= unlikely {
			return 0, 0
		}
		square /= unlikely
	}
	chance := 1 / (1 + math.Exp(-logOdds))
	if u < chance {
		d = shift
	}
	return d, chance * square
}

// mirrorLogOdds is ln P₀(−x)/P₀(x) for mirrored atoms, where x is an atom up to rounding.
func (s *site) mirrorLogOdds(x float64) float64 {
	k, last := 0, len(s.components)-1
	for k < last && 2*x > s.components[k].Mean+s.components[k+1].Mean {
		k++
	}
	return s.components[last-k].logMass - s.components[k].logMass
}

// alone returns the information I(S; √γ S + Z) of one variable, and the rise in γ over which its error
// falls by a factor e, which is E σ/E σ².
//
// Within one component the field is a Gaussian t, and the trapezoid rule converges geometrically. A
// Gaussian component is represented by s = E[S | t], whose residual variance gives the last term.
func (s *site) alone(ctx context.Context, snr float64) (information, scale float64, err error) {
	const reach, coarsest, mostRefined = 9, 0.1, 2000
	var variance, varianceSquared float64
	for _, c := range s.components {
		if err := ctx.Err(); err != nil {
			return 0, 0, err
		}
		sharpness := snr * c.Variance
		spread, step := math.Sqrt(snr)*math.Sqrt(1+sharpness), coarsest/min(mostRefined, math.Sqrt(1+sharpness))
		for t := step/2 - reach; t < reach; t += step {
			mass := c.Mass * step * math.Exp(-t*t/2) / math.Sqrt(2*math.Pi)
			first, second := s.condition(pull{signal: c.Mean + sharpness*t/spread, field: snr * t / spread, precision: snr})
			sigma := max(0, second-first*first)
			information -= mass * (s.top + math.Log(s.total))
			variance, varianceSquared = variance+mass*sigma, varianceSquared+mass*sigma*sigma
		}
		information -= c.Mass * sharpness / (1 + sharpness) / 2
	}
	if varianceSquared == 0 {
		return information, snr, nil
	}
	return information, variance / varianceSquared, nil
}
