package posterior

import (
	"math"
	"math/rand/v2"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// A site is the law of one variable given all the others. It is written for the deviation d = x − s from
// the signal, so that nothing cancels at high precision: P(d) ∝ P₀(s + d) exp(bd − Ad²/2), b = B − As.
// Unlike a prior's denoiser it takes a new A at every call, knows the diagonal entry, and draws.
type site struct {
	atoms      kernel.Atoms
	gaussians  []siteGaussian
	weights    []float64 // each atom's share of the law, then each Gaussian's
	top, total float64   // the weights were divided by exp(top), and then sum to total
	components []prior.Component
	twoAtoms   bool
	mirrored   bool // −x is possible whenever x is
}

type siteGaussian struct {
	prior.Component
	logMass          float64
	shift, narrowing float64 // the mean and variance of d within it
}

// A pull is what acts on one variable: its Origin is s, its Field b and its Precision A. The diagonal entry
// is Scale·s² + Noise, in units of the noise, and acts on atoms alone.
type pull = kernel.Tilt

// newSite returns a site for the prior scaled to v = 1.
func newSite(p *prior.Prior) *site {
	s := &site{twoAtoms: p.Discrete && len(p.Components) == 2, mirrored: true}
	var values, logMasses []float64
	for k, c := range p.Components {
		s.mirrored = s.mirrored && (p.Symmetric || p.Discrete && c.Mean == -p.Components[len(p.Components)-1-k].Mean)
		c.Mean, c.Variance = c.Mean/math.Sqrt(p.V), c.Variance/p.V
		s.components = append(s.components, c)
		if c.Variance == 0 {
			values, logMasses = append(values, c.Mean), append(logMasses, math.Log(c.Mass))
		} else {
			s.gaussians = append(s.gaussians, siteGaussian{Component: c, logMass: math.Log(c.Mass)})
		}
	}
	s.atoms = kernel.NewAtoms(values, logMasses)
	s.weights = make([]float64, len(s.atoms.Values)+len(s.gaussians))
	return s
}

// condition sets the law, and returns the first two moments of d.
func (s *site) condition(p pull) (first, second float64) {
	top, weights := math.Inf(-1), s.weights[len(s.atoms.Values):]
	for k := range weights {
		c := &s.gaussians[k]
		gap, shrink := c.Mean-p.Origin, 1/(1+p.Precision*c.Variance)
		weights[k] = c.logMass + math.Log(shrink)/2 + shrink*(gap*(p.Field-p.Precision*gap/2)+p.Field*p.Field*c.Variance/2)
		c.shift, c.narrowing = shrink*(gap+p.Field*c.Variance), shrink*c.Variance
		if weights[k] > top {
			top = weights[k]
		}
	}
	top, total, first, second := s.atoms.Weigh(s.weights, p, top)
	for k := range weights {
		c, weight := &s.gaussians[k], kernel.RelativeWeight(weights[k]-top)
		weights[k], total = weight, total+weight
		first += weight * c.shift
		second += weight * (c.shift*c.shift + c.narrowing)
	}
	s.top, s.total = top, total
	return first / total, second / total
}

// draw returns a d from the law, and an unbiased estimate of E d² with less spread than its square.
func (s *site) draw(p pull, rng *rand.Rand) (d, second float64) {
	if s.twoAtoms {
		return s.drawOfTwo(p, rng.Float64())
	}
	_, second = s.condition(p)
	reach, k := rng.Float64()*s.total, 0
	for ; k < len(s.weights)-1 && reach >= s.weights[k]; k++ {
		reach -= s.weights[k]
	}
	if k < len(s.atoms.Values) {
		return s.atoms.Values[k] - p.Origin, second
	}
	c := &s.gaussians[k-len(s.atoms.Values)]
	return c.shift + math.Sqrt(c.narrowing)*rng.NormFloat64(), second
}

// drawOfTwo is draw for two atoms, from a uniform u. Where the wrong atom is unlikely, most u rule it out
// without an exponential, and the others stand in for them in the estimate.
func (s *site) drawOfTwo(p pull, u float64) (d, second float64) {
	const unlikelyBits = 7
	const unlikely, logUnlikely = 1.0 / (1 << unlikelyBits), -unlikelyBits * math.Ln2
	values, logMasses := s.atoms.Values[:2], s.atoms.LogMasses[:2]
	shift := (values[0] - p.Origin) + (values[1] - p.Origin)
	logOdds := math.Copysign(1, shift)*(logMasses[1]-logMasses[0]) + p.Gain(shift, values[0]+values[1])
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
	return s.atoms.LogMasses[last-k] - s.atoms.LogMasses[k]
}
