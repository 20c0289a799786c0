package twin

import (
	"context"
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// leastExponent is the power of ten below which an mmse is refused: its square must fit a big.Float.
const leastExponent = -100_000_000

// ChannelValues describe the scalar channel Y = √γ S + Z.
type ChannelValues struct {
	MMSE        Decimal `json:"mmse"`
	Overlap     Decimal `json:"overlap"`     // v − mmse
	Information Decimal `json:"information"` // I(S; Y), in nats
}

// Channel evaluates the scalar channel at γ = snr. It returns an *errs.LimitError if the mmse is below 1e-100000000.
func Channel(ctx context.Context, s *spec.Spec, snr *big.Rat, digits int) (ChannelValues, error) {
	p, err := newPrior(s, digits)
	if err != nil {
		return ChannelValues{}, err
	}
	if snr.Sign() < 0 {
		return ChannelValues{}, errs.Input("the signal-to-noise ratio is %.6g: give 0 or more", new(big.Float).SetRat(snr))
	}
	rounded, err := confirm(digits, func(bits int) ([]value, error) {
		if snr.Sign() == 0 {
			return []value{{exact: product(p.variance, p.unit)}, {exact: product(p.meanSquared, p.unit)}, {exact: snr}}, nil
		}
		at, err := p.channel(ctx, product(snr, p.unit), bits)
		if err != nil {
			return nil, err
		}
		overlap := value{p.v, new(big.Float).Neg(at.mmse)}
		return []value{value{rest: at.mmse}.times(p.unit), overlap.times(p.unit), {rest: at.information}}, nil
	})
	if err != nil {
		return ChannelValues{}, err
	}
	return ChannelValues{rounded[0], rounded[1], rounded[2]}, nil
}

// channel integrates so that mmse, v − mmse and the information each have a relative error of 2^−bits.
func (p *prior) channel(ctx context.Context, gamma *big.Rat, bits int) (integrals, error) {
	logGamma, logError := logRat(gamma), -float64(bits)*math.Ln2
	logMMSE := p.logMMSE(logGamma)
	if logMMSE < leastExponent*math.Ln10 {
		return integrals{}, errs.Limit("at a signal-to-noise ratio of %.6g the mmse is below 1e%d, where exact digits end: give a smaller ratio",
			new(big.Float).SetRat(quotient(gamma, p.unit)), leastExponent)
	}
	allowed := tolerance{logError + min(logMMSE, p.logLeastGain(logGamma)), logError + p.logLeastInformation(logGamma)}
	// An error in γ is magnified by |ln mmse| < 2^28.
	return p.integrate(ctx, bigfloat.Precision(bits+64).Rat(gamma), allowed, false)
}

// logLeastInformation bounds ln I from below. As m′ ≤ mmse/4 for atoms that span 1, I ≥ min(γ, 1) Var/3.
func (p *prior) logLeastInformation(logGamma float64) float64 {
	return min(0, logGamma) + p.logVariance - math.Log(3)
}

// Potential returns i_RS(e; Δ) = e²/(4Δ) + I((v − e)/Δ), for 0 ≤ e ≤ v.
func Potential(ctx context.Context, s *spec.Spec, e, delta *big.Rat, digits int) (Decimal, error) {
	p, err := newPrior(s, digits)
	if err != nil {
		return "", err
	}
	if err := checkDelta(delta); err != nil {
		return "", err
	}
	v := product(p.v, p.unit)
	if e.Sign() < 0 || e.Cmp(v) > 0 {
		return "", errs.Input("E is %.6g: give a value from 0 to v = %.6g", new(big.Float).SetRat(e), new(big.Float).SetRat(v))
	}
	gamma := product(quotient(new(big.Rat).Sub(v, e), delta), p.unit)
	rounded, err := confirm(digits, func(bits int) ([]value, error) {
		potential := value{exact: energy(e, delta)}
		if gamma.Sign() == 0 {
			return []value{potential}, nil
		}
		allowed := tolerance{math.Inf(1), p.logLeastInformation(logRat(gamma)) - float64(bits)*math.Ln2}
		at, err := p.integrate(ctx, bigfloat.Precision(bits+64).Rat(gamma), allowed, false)
		potential.rest = at.information
		return []value{potential}, err
	})
	if err != nil {
		return "", err
	}
	return rounded[0], nil
}

// energy returns e²/(4Δ).
func energy(e, delta *big.Rat) *big.Rat {
	return quotient(product(e, e), product(big.NewRat(4, 1), delta))
}

func checkDelta(delta *big.Rat) error {
	if delta.Sign() <= 0 {
		return errs.Input("Δ is %.6g: give a number above 0", new(big.Float).SetRat(delta))
	}
	return nil
}
