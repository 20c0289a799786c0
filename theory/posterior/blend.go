package posterior

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/random"
)

// A blend estimates I/n by the posterior's divergence, moved a share of the way to H(P₀) less its entropy.
// The first is the steadier form while little has been learnt, and the second once much has.
type blend struct{ share, priorEntropy float64 }

func (m Model) blend() blend {
	entropy := m.Prior.Entropy()
	return blend{min(1, 4*m.pairwiseBound()/entropy), entropy}
}

func (b blend) gap(s Sum) float64 { return b.priorEntropy - s.Entropy - s.Divergence }

func (b blend) of(s Sum) float64 { return s.Divergence + b.share*b.gap(s) }

// appendControls adds to a sum's own controls two more, whose means are zero by Nishimori's identity.
func (b blend) appendControls(s Sum, row []float64) []float64 {
	return append(s.appendControls(row), b.gap(s), s.Entropy-s.Surprisal)
}

// Below leastFromTotals, the error of fromTotals could reach the seventh digit, so it finds the marginals after all.
const leastFromTotals = 1e-3

// fromTotals is the blend of s.sum, from two products in place of three.
//
// All that it needs of the posterior is ln 𝒵 and the mean of θ = ln P(W | x) + share · ln P₀(x). Those are the value and
// the slope at 0 of ln Σ_x P₀(x) P(W | x) exp(tθ), and so the mean and the difference of that at t = ±step. This errs by
// step² Var θ/2, and by some ten units of rounding over step: by 1e-9 nats or so in all, which I/n divides by n.
func (b blend) fromTotals(ctx context.Context, s *summer, seed random.Seed) (float64, error) {
	const step = 0x1p-19
	s.observeSignal(seed)
	var surprisal, meanTheta float64
	for _, t := range []float64{-step, step} {
		s.setWeights(1+t, 1+t*b.share)
		logTotal, err := s.surprisal(s.total(ctx))
		if err != nil {
			return 0, err
		}
		surprisal, meanTheta = surprisal+logTotal/2, meanTheta+logTotal/(2*t)
	}
	value := (meanTheta-surprisal-(1-b.share)*s.logPrior)/float64(s.N) + b.share*b.priorEntropy
	if math.Abs(value) >= leastFromTotals {
		return value, nil
	}
	sum, err := s.sum(ctx, seed)
	return b.of(sum), err
}
