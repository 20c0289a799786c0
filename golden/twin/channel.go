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
	if err := checkSNR(snr); err != nil {
		return ChannelValues{}, err
	}
	p := newPrior(s)
	gamma := product(snr, p.unit)
	rounded, err := confirm(digits, func(bits int) ([]value, error) {
		if snr.Sign() == 0 {
			return []value{{exact: product(p.variance, p.unit)}, {exact: product(p.meanSquared, p.unit)}, {exact: snr}}, nil
		}
		// An error in γ is magnified by |ln mmse| < 2^28.
		at, err := p.channel(ctx, bigfloat.Precision(bits+64).Rat(gamma), bits, true)
		if err != nil {
			return nil, err
		}
		mmse, overlap := value{rest: at.mmse}, value{p.v, new(big.Float).Neg(at.mmse)}
		if len(p.mass) == 1 { // One Gaussian's mmse is the fraction 1/(γ + 1/τ), which may be a tie.
			exact := new(big.Rat).Inv(p.variance)
			exact.Inv(exact.Add(exact, gamma))
			mmse, overlap = value{exact: exact}, value{exact: difference(p.v, exact)}
		}
		return []value{mmse.times(p.unit), overlap.times(p.unit), {rest: at.information}}, nil
	})
	if err != nil {
		return ChannelValues{}, err
	}
	return ChannelValues{rounded[0], rounded[1], rounded[2]}, nil
}

// integrals are averages over the output of the posterior's variance σ and third central moment M₃.
type integrals struct {
	mmse        *big.Float // E σ
	slope       *big.Float // m′ = E σ²
	curvature   *big.Float // m″ = E[M₃² − 2σ³]
	information *big.Float
}

// integrate returns mmse at γ > 0, with m′ and m″ if derivatives is set, and the information if it has a tolerance.
func (p *prior) integrate(ctx context.Context, gamma *big.Float, allowed tolerance, derivatives bool) (integrals, error) {
	if p.discrete {
		return p.integrateAtoms(ctx, gamma, allowed, derivatives)
	}
	return p.integrateMixture(ctx, gamma, allowed, derivatives)
}

// channel integrates so that mmse, v − mmse and, if it is wanted, the information each have a relative error of 2^−bits.
func (p *prior) channel(ctx context.Context, gamma *big.Float, bits int, withInformation bool) (integrals, error) {
	logGamma, logError := bigfloat.LogAbs(gamma), -float64(bits)*math.Ln2
	logMMSE := p.logMMSE(logGamma)
	if logMMSE < leastExponent*math.Ln10 {
		return integrals{}, errs.Limit("at a signal-to-noise ratio of %.6g the mmse is below 1e%d, where exact digits end: give a smaller ratio",
			new(big.Float).Quo(gamma, new(big.Float).SetRat(p.unit)), leastExponent)
	}
	allowed := tolerance{logError + min(logMMSE, p.logLeastGain(logGamma)), math.Inf(1)}
	if withInformation {
		allowed.information = logError + p.logLeastInformation(logGamma)
	}
	return p.integrate(ctx, gamma, allowed, false)
}

// logMMSE estimates ln mmse from below. Told its component, a Gaussian part still leaves p τ/(1 + γτ).
func (p *prior) logMMSE(logGamma float64) float64 {
	if p.discrete {
		return p.logConfusion(logGamma)
	}
	largest := math.Inf(-1)
	for k, spread := range p.spread {
		largest = max(largest, p.logMass[k]+min(logRat(spread), -logGamma)-math.Ln2)
	}
	return largest
}

// logLeastInformation estimates ln I from below. As m′ ≤ mmse/4 for atoms that span 1, I ≥ min(γ, 1) Var/3.
func (p *prior) logLeastInformation(logGamma float64) float64 {
	return min(0, logGamma) + p.logVariance - math.Log(3)
}

func checkSNR(snr *big.Rat) error {
	if snr.Sign() < 0 {
		return errs.Input("the signal-to-noise ratio is %.6g: give 0 or more", new(big.Float).SetRat(snr))
	}
	return nil
}

func checkDelta(delta *big.Rat) error {
	if delta.Sign() <= 0 {
		return errs.Input("Δ is %.6g: give a number above 0", new(big.Float).SetRat(delta))
	}
	return nil
}
