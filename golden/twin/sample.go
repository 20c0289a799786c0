package twin

import (
	"context"
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
)

// sample is one prior's channel at one γ, as the curve of fixed points needs it.
type sample struct {
	prec                                   bigfloat.Precision
	gamma, mmse, overlap, slope, curvature *big.Float
	area                                   *big.Float // A = ½∫γ dm = I − γ·mmse/2, if asked for
	logNoise                               float64    // bounds the relative error of m and of γm′
}

// sample leaves m a relative error of 2^−bits, and γ² times that below γ = 1: near a tricritical point at γ = 0,
// γm′/m − 1 is of order γ².
func (p *prior) sample(ctx context.Context, gamma *big.Float, bits int, withArea bool) (sample, error) {
	prec := p.precision(bits) + bigfloat.Precision(3*max(0, -gamma.MantExp(nil)))
	if gamma.Sign() == 0 {
		return sample{
			prec: prec, gamma: gamma, mmse: prec.Rat(p.variance), overlap: prec.Rat(p.meanSquared),
			slope: prec.Rat(power(p.variance, 2)), curvature: prec.Rat(p.firstCurvature()), area: gamma,
		}, nil
	}
	logGamma := bigfloat.LogAbs(gamma)
	at := sample{prec: prec, gamma: gamma, logNoise: 2*min(0, logGamma) - float64(bits)*math.Ln2}
	allowed := tolerance{p.logLeastGain(logGamma) + at.logNoise, math.Inf(1)}
	if withArea {
		allowed.information = allowed.mmse + logGamma
	}
	if !p.discrete { // γ and γ² multiply m′ and m″. For atoms, the error of each shrinks with the gaps that still matter.
		allowed.mmse -= 2 * max(0, logGamma)
	}
	sums, err := p.integrate(ctx, gamma, allowed, true)
	if err != nil {
		return sample{}, err
	}
	at.mmse, at.overlap, at.slope, at.curvature = sums.mmse, prec.Sub(prec.Rat(p.v), sums.mmse), sums.slope, sums.curvature
	if withArea {
		at.area = prec.Sub(sums.information, prec.Shift(prec.Mul(gamma, sums.mmse), -1))
	}
	return at, nil
}

// firstCurvature is m″(0) = M₃² − 2 Var³.
func (p *prior) firstCurvature() *big.Rat {
	return difference(power(p.thirdMoment, 2), product(big.NewRat(2, 1), power(p.variance, 3)))
}

// elasticity returns e = γm′/m and its slope in γ.
func (s sample) elasticity() (e, slope *big.Float) {
	prec := s.prec
	e = prec.Quo(prec.Mul(s.gamma, s.slope), s.overlap)
	return e, prec.Quo(prec.Add(prec.Mul(s.slope, prec.Sub(whole(1), e)), prec.Mul(s.gamma, s.curvature)), s.overlap)
}

// greatestElasticity bounds e from this γ on. For any prior and any L ≥ 3, γm′ ≤ L·mmse + 3√L exp(−L/2)/γ, which
// falls with γ while m rises. docs/methods/certificates.md has the proof, as (C3).
func (s sample) greatestElasticity() float64 {
	gamma, overlap := nearest(s.gamma), nearest(s.overlap)
	level := max(3, 2*math.Log(1000/(gamma*overlap)))
	return (level*nearest(s.mmse) + 3*math.Sqrt(level)*math.Exp(-level/2)/gamma) / overlap
}
