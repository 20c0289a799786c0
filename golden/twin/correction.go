package twin

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// leastCorrectionExponent is the power of ten, of mmse/Var S, below which κ is refused.
const leastCorrectionExponent = -30

// Correction returns κ of I = n · min i_RS + κ + o(1). It is absent where the minimiser is not strictly stable,
// as at a continuous transition, and in any model but the paper's. Its terms may cancel down to the size of the
// mmse, so it returns an *errs.LimitError where that is under 1e-30 of Var S.
func (c *Curve) Correction(ctx context.Context, delta *big.Rat, digits int) (Decimal, error) {
	if t, isTensor := c.model.(tensor); !isTensor || t.order != 2 {
		return "", nil
	}
	if c.centred && len(c.turns)%2 == 0 && quotient(delta, c.unit).Cmp(c.start().exact) == 0 {
		// Unless a jump is still to come, the minimiser is E = v, with μ₁ = 1 exactly. Rounding must not decide that.
		if points, err := c.StationaryPoints(ctx, delta, digits); err != nil || len(points) == 1 {
			return "", err
		}
	}
	rounded, err := c.confirmAt(ctx, delta, digits, func(ctx context.Context, delta *big.Float, points []fixed) ([]value, error) {
		prec := c.precision
		best := slices.MinFunc(points, func(a, b fixed) int { return a.potential.float(prec).Cmp(b.potential.float(prec)) })
		kappa, err := c.correctionAt(ctx, best.gamma, delta)
		return []value{{rest: kappa}}, err
	})
	if err != nil {
		return "", err
	}
	return rounded[0], nil
}

// correctionAt returns κ, or nil, for the minimiser at γ. With q = γΔ, λ = 1/Δ and ⟨x²⟩ = σ + η²,
//
//	a₀ = E⟨x²⟩² − q²      a₁ = E⟨x²⟩η² − q²      a₂ = E η⁴ − q²
//	μ₁ = λ(a₀ − 2a₁ + a₂) = λ E σ²      μ₂ = λ(a₀ − 3a₁ + 2a₂) = λ E σ(σ − η²)
//	4κ = λ(2 E S⁴ − v² − a₀ − q²) − ln(1 − μ₁) + 2 ln(1 − μ₂) − λ(4a₁ − 3a₂)/(1 − μ₁)
//
// A prior that is its own mirror image loses ln 2 more if q > 0, since the sign is never learnt.
func (c *Curve) correctionAt(ctx context.Context, gamma, delta *big.Float) (*big.Float, error) {
	p := c.rows
	// λ multiplies every average, and each logarithm must keep the digits of a μ as small as λ Var².
	logGamma, logSize := bigfloat.LogAbs(gamma), max(0, 2*logRat(p.v))
	logShare := min(0, p.logMMSE(logGamma)-p.logVariance)
	if logShare < leastCorrectionExponent*math.Ln10 {
		return nil, errs.Limit("the mmse is under 1e%d of Var S, where exact digits of κ end: give a larger Δ", leastCorrectionExponent)
	}
	logError := 2*(p.logVariance+min(0, logGamma)) + logShare - logSize - float64(c.bits)*math.Ln2
	prec := c.precision + bigfloat.Precision((logSize-logShare+max(0, bigfloat.LogAbs(delta)))/math.Ln2)
	sums := moments{prec.Rat(power(p.v, 2)), prec.New(), prec.New()} // E σ², E ση² and E η⁴, at γ = 0
	if gamma.Sign() > 0 {
		var err error
		sums, err = p.average(ctx, gamma, logError, func(at posterior) moments {
			square := at.prec.Mul(at.mean, at.mean)
			return moments{at.prec.Mul(at.variance, at.variance), at.prec.Mul(at.variance, square), at.prec.Mul(square, square)}
		})
		if err != nil {
			return nil, err
		}
	}
	combine := func(first *big.Float, weights ...int) *big.Float { // λ · (first + Σ weight · sum)
		for i, weight := range weights {
			first = prec.Add(first, prec.Mul(whole(weight), sums[i]))
		}
		return prec.Quo(first, delta)
	}
	firstGap, secondGap := combine(delta, -1), combine(delta, -1, 1) // 1 − μ₁ and 1 − μ₂, which is no less
	if firstGap.Sign() <= 0 {
		return nil, nil
	}
	logarithm := bigfloat.NewLogarithm(prec)
	kappa := combine(prec.Rat(difference(product(big.NewRat(2, 1), p.fourthMoment()), power(p.v, 2))), -1, -2, -1)
	kappa = prec.Add(kappa, logarithm.Log(prec.New(), prec.Quo(prec.Mul(secondGap, secondGap), firstGap)))
	kappa = prec.Add(kappa, prec.Quo(combine(prec.Pow(prec.Mul(gamma, delta), 2), 0, -4, -1), firstGap))
	kappa = prec.Shift(kappa, -2)
	if p.mirror && gamma.Sign() > 0 {
		kappa = prec.Sub(kappa, logarithm.Log(prec.New(), prec.Float(2)))
	}
	return kappa, nil
}

// fourthMoment is E S⁴ = Σ p_k (μ_k⁴ + 6μ_k²τ_k + 3τ_k²).
func (p *prior) fourthMoment() *big.Rat {
	sum := new(big.Rat)
	for k, mass := range p.mass {
		square, spread := power(p.place[k], 2), p.spread[k]
		mixed := product(spread, new(big.Rat).Add(product(big.NewRat(6, 1), square), product(big.NewRat(3, 1), spread)))
		sum.Add(sum, product(mass, mixed.Add(mixed, power(square, 2))))
	}
	return sum
}
