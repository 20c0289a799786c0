package coupled

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// Potential returns the potential per block of a ring without a seed, at the profile E_μ:
//
//	[Σ_c Interaction(Σ_ν A_cν E_ν) + Σ_μ I(γ_μ)]/(L + 1).
//
// For the paper's model the first sum is Σ_μν Λ_μν E_μ E_ν/(4Δ).
func Potential(channel *replica.Channel, r ring.Ring, profile []float64, delta float64) float64 {
	r.Seeded = false
	return pinnedPotential(channel, r, profile, delta)
}

// pinnedPotential leaves any seed out of the sum of informations, since its signal is known. The profile must be 0 there.
func pinnedPotential(channel *replica.Channel, r ring.Ring, profile []float64, delta float64) float64 {
	k, gains, sum := newCoupling(channel.Model, r), make([]float64, len(profile)), 0.0
	for c, e := range profile {
		pooled := k.poolMean(profile, c)
		gains[c] = channel.Gain(channel.Prior.V-pooled, delta).SNR
		if k.pool == 1 {
			sum += e / delta * r.Average(profile, c) / 4
		} else {
			sum += channel.Interaction(pooled, delta)
		}
	}
	for mu := range profile {
		if !r.InSeed(mu) {
			sum += channel.Information(k.snr(gains, mu))
		}
	}
	return sum / float64(r.Blocks())
}

// LeastPotential predicts the information per variable of the ring, given its seed. It is the least [Potential],
// less the seed's I(γ_μ), of the profiles at which state evolution rests when the other blocks start at a minimum of i_RS.
func LeastPotential(ctx context.Context, c *replica.Curve, r ring.Ring, delta float64) (float64, error) {
	const maxSteps = 10_000_000
	solution, err := c.Solve(delta)
	if err != nil {
		return 0, err
	}
	least := math.Inf(1)
	for _, level := range solution.Stationary {
		if level.Kind == replica.Maximum {
			continue
		}
		state := NewState(c.Channel, r, delta, func(int) float64 { return level.Overlap })
		for step := 0; state.Step(); step++ {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			if step == maxSteps {
				return 0, errs.Convergence("the wave at Δ = %g was still moving after %d steps: take a Δ further from the coupled threshold", delta, maxSteps)
			}
		}
		least = min(least, pinnedPotential(c.Channel, r, state.Errors(), delta))
	}
	return least, nil
}
