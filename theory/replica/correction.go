package replica

import (
	"math"

	"github.com/spikecheck/spikecheck/theory/spike"
)

// Correction is κ in I(S; W) = n·min i_RS + κ + o(1), for independent entries, and the five terms of which it is the sum.
// With λ = 1/Δ, the minimiser's overlap q, and ⟨·⟩ the scalar posterior at γ = λq:
//
//	a₀ = E⟨x²⟩² − q²    a₁ = E⟨x²⟩⟨x⟩² − q²    a₂ = E⟨x⟩⁴ − q²    μ₁ = λ(a₀ − 2a₁ + a₂)    μ₂ = λ(a₀ − 3a₁ + 2a₂)
type Correction struct {
	// Kappa is not found by adding the terms: Diagonal and Shift grow as λ, and cancel.
	Kappa float64

	Diagonal float64 // λ(2 E S⁴ − v² − a₀ − q²)/4
	LogMu1   float64 // −ln(1 − μ₁)/4
	LogMu2   float64 // ln(1 − μ₂)/2
	Shift    float64 // −λ(4a₁ − 3a₂)/(4(1 − μ₁))
	Sign     float64 // −ln 2 if the prior is sign-symmetric and q > 0, and otherwise 0
}

// Correction returns κ. It exists only in the paper's model, and not within [ThresholdAccuracy] of a transition: at a
// jump there are two minimisers, and at a continuous transition μ₁, the slope of state evolution, is 1.
func (s Solution) Correction() (correction Correction, exists bool) {
	c := s.curve
	if c == nil || c.Model.Kind != spike.Wigner {
		return Correction{}, false
	}
	for _, transition := range c.Transitions {
		if math.Abs(s.Delta/transition.Delta-1) <= ThresholdAccuracy {
			return Correction{}, false
		}
	}
	area := c.unit * c.unit
	lambda, f := area/s.Delta*area, c.fourthOrder(s.Best.Point)
	v, e := c.Prior.V/area, s.Best.MMSE/area
	mu1, mu2 := lambda*f.varianceSquared, lambda*(f.varianceSquared-f.mixed)
	if !(mu1 < 1) {
		return Correction{}, false
	}
	spread := 4*f.mixed + f.powerVariance // 4a₁ − 3a₂
	// 2 E S⁴ − v² − a₀ − q² − spread, in quantities that vanish with the error.
	rest := 2*f.unexplained - e*(2*v-e) - f.varianceSquared - 6*f.mixed
	correction = Correction{
		Diagonal: lambda * (rest + spread) / 4,
		LogMu1:   -math.Log1p(-mu1) / 4,
		LogMu2:   math.Log1p(-mu2) / 2,
		Shift:    -lambda * spread / (4 * (1 - mu1)),
	}
	if c.Prior.Symmetric && s.Best.SNR > 0 {
		correction.Sign = -math.Ln2
	}
	correction.Kappa = lambda*rest/4 + mu1*correction.Shift + correction.LogMu1 + correction.LogMu2 + correction.Sign
	return correction, true
}

// fourthOrder holds averages of the posterior's mean η, variance σ and central moments M₃ and M₄, in the inner unit.
type fourthOrder struct {
	varianceSquared float64 // E σ²
	mixed           float64 // E ση²
	powerVariance   float64 // Var η²
	unexplained     float64 // E S⁴ − E η⁴ = E[M₄ + 4ηM₃ + 6η²σ]
}

func (c *Channel) fourthOrder(at Point) (f fourthOrder) {
	snr := c.innerSNR(at.SNR)
	// Where the posterior is sharp E σ² is of the order of mmse², and it is never below.
	logFloor := 2 * min(c.logErrorFloor(snr), math.Log(c.variance))
	c.integrate(snr, logFloor, logFloor, func(p *panel) {
		lift := math.Exp(-p.shift)
		for i, weight := range &p.Weight {
			moved, variance, third, fourth := p.centralMoments(i)
			mean, excessPower := c.mean+moved, moved*(2*c.mean+moved)-at.gain
			weight *= lift
			f.varianceSquared += weight * variance * variance
			f.mixed += weight * variance * mean * mean
			f.powerVariance += weight * excessPower * excessPower
			f.unexplained += weight * (fourth + 4*mean*third + 6*mean*mean*variance)
		}
	})
	return f
}

// centralMoments returns η − E S, σ, M₃ and M₄ at node i.
func (p *panel) centralMoments(i int) (moved, variance, third, fourth float64) {
	t, mean := p.T[i], p.Ahead[i]
	for _, b := range p.active {
		share := math.Exp(b.logPrior+b.evidenceAt(t)) / p.Odds[i]
		x, own := b.ahead+b.rate*t-mean, b.variance*b.precision
		variance += share * (x*x + own)
		third += share * x * (x*x + 3*own)
		fourth += share * (x*x*(x*x+6*own) + 3*own*own)
	}
	return p.moved(i), variance, third, fourth
}
