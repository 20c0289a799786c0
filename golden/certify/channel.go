package certify

import (
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/interval"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// channel holds a prior in units where its atoms, together with 0, span 1. In these units γ is multiplied by unit,
// and overlaps are divided by it. A single Gaussian is scaled to a variance of at most ¼ instead.
type channel struct {
	*work
	unit        *big.Rat
	atoms       []atom // none for a Gaussian
	splits      []split
	rootMasses  enclosure // Σ p_k^¼
	v, variance enclosure
	origin      point // γ = 0
	centred     bool
}

type atom struct {
	mass, logMass, place enclosure
	gap                  enclosure // from the atom before
}

func newChannel(w *work, s *spec.Spec) *channel {
	zero, mean := new(big.Rat), s.Mean()
	lowest, highest := s.Components[0].Mean, s.Components[len(s.Components)-1].Mean
	span := new(big.Rat)
	if highest.Sign() > 0 {
		span.Set(highest)
	}
	if lowest.Sign() < 0 {
		span.Sub(span, lowest)
	}
	if !s.Discrete() {
		span.SetFloat64(interval.FromRat(s.Variance()).Sqrt().Scale(2).Hi)
	}
	reduced := func(x *big.Rat, n int) enclosure { return interval.FromRat(new(big.Rat).Quo(x, power(span, n))) }
	variance, third := s.Moment(2, mean), s.Moment(3, mean)
	p := &channel{
		work: w, centred: s.Centred, unit: product(s.ScaleSquared, power(span, 2)),
		v: reduced(s.Moment(2, zero), 2), variance: reduced(variance, 2),
	}
	// (C1) at γ = 0, where the posterior is the prior. The sign of m″(0) is exact.
	p.origin = point{
		overlap: reduced(power(mean, 2), 2), slope: reduced(power(variance, 2), 4),
		curvature: reduced(new(big.Rat).Sub(power(third, 2), product(big.NewRat(2, 1), power(variance, 3))), 6),
	}
	p.origin.spread = reduced(s.Moment(4, mean), 4).Add(p.origin.slope.Scale(3)).Square()
	p.origin.turn = reduced(new(big.Rat).Neg(power(mean, 2)), 2)
	if !s.Discrete() {
		return p
	}
	previous := lowest
	for _, c := range s.Components {
		mass, gap := interval.FromRat(c.Mass), new(big.Rat).Sub(c.Mean, previous)
		p.atoms, previous = append(p.atoms, atom{mass, mass.Log(), reduced(c.Mean, 1), reduced(gap, 1)}), c.Mean
		p.rootMasses = p.rootMasses.Add(mass.Sqrt().Sqrt())
	}
	p.splits = splitsOf(p.atoms)
	return p
}

// gaussian has the closed forms of a posterior whose variance is σ = τ/(1 + γτ) at every output. Its Q is 6σ².
func (p *channel) gaussian(gamma float64) point {
	if !p.spend(nodeTerms) {
		return unknownAt(gamma)
	}
	strength := p.variance.Scale(gamma)
	sigma := p.variance.Div(strength.Add(exactly(1)))
	return point{
		gamma: gamma, overlap: p.origin.overlap.Add(strength.Mul(sigma)), slope: sigma.Square(),
		curvature: sigma.Pow(3).Scale(-2), spread: sigma.Pow(4).Scale(36),
		turn: p.origin.turn.Sub(sigma.Square().Mul(strength).Scale(gamma)),
		area: p.v.Scale(gamma).Sub(strength.Log1p()).Scale(0.5),
	}
}

// gain encloses A = ½∫γ dm = γm/2 − Ψ, at a point that has its area.
func (at point) gain() enclosure { return at.overlap.Scale(at.gamma).Scale(0.5).Sub(at.area) }

func unknownAt(gamma float64) point {
	return point{gamma, unknown(), unknown(), unknown(), unknown(), unknown(), unknown()}
}

func product(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }

func power(x *big.Rat, n int) *big.Rat {
	result := big.NewRat(1, 1)
	for range n {
		result.Mul(result, x)
	}
	return result
}
