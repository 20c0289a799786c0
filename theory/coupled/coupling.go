package coupled

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// coupling is the way from a profile of overlaps to each block's signal-to-noise ratio,
//
//	γ_μ = Σ_c A_cμ·g(Σ_ν A_cν·m_ν),   A_cν = 1/(w+1) for 0 ≤ ν − c ≤ w.
//
// Pool c is the mean of the overlaps from block c on, and γ_μ is a weighted sum of the gains of the pools from μ − w on.
type coupling struct {
	window int       // w
	pool   int       // how many blocks a pool has
	spread []float64 // the weights of the pools
}

// newCoupling merges the two averages where g is linear, into the paper's Λ = AᵀA: a pool is then one block, and the
// ring's weights may be any. The other models take only their sum, which is 1.
func newCoupling(model spike.Model, r ring.Ring) coupling {
	window, lambda := r.Window(), slices.Clone(r.Weights)
	slices.Reverse(lambda)
	lambda = append(lambda, r.Weights[1:]...)
	if model.Kind == spike.Wigner {
		return coupling{window: window, pool: 1, spread: lambda}
	}
	weight := floats.Sum(lambda) / float64(window+1)
	return coupling{window: window, pool: window + 1, spread: slices.Repeat([]float64{weight}, window+1)}
}

// poolMean returns pool c of values that lie on a ring.
func (k coupling) poolMean(values []float64, c int) float64 {
	if k.pool == 1 {
		return values[c]
	}
	before := len(values) - c // the seam
	if before >= k.pool {
		return floats.Sum(values[c:c+k.pool]) / float64(k.pool)
	}
	return (floats.Sum(values[c:]) + floats.Sum(values[:k.pool-before])) / float64(k.pool)
}

// snr returns γ_μ from the gains of a ring's pools.
func (k coupling) snr(gains []float64, mu int) float64 {
	first := mu - k.window
	if first < 0 {
		first += len(gains)
	}
	before := len(gains) - first // the seam
	if before >= len(k.spread) {
		return floats.Dot(k.spread, gains[first:first+len(k.spread)])
	}
	return floats.Dot(k.spread[:before], gains[first:]) + floats.Dot(k.spread[before:], gains[:len(k.spread)-before])
}

// sensitivities sets row to ∂γ_μ/∂m_ν for ν = μ − w…μ + w, given g′ at the pools from μ − w on.
func (k coupling) sensitivities(row, slopes []float64) {
	k.sensitivitiesAhead(row[k.window:], slopes)
	sum := 0.0
	for i := range k.window {
		if k.pool == 1 {
			sum = 0
		}
		sum += k.spread[i] * slopes[i] / float64(k.pool)
		row[i] = sum
	}
}

// sensitivitiesAhead is the half of that for ν = μ…μ + w.
func (k coupling) sensitivitiesAhead(row, slopes []float64) {
	if k.pool == 1 {
		floats.MulTo(row[:k.window+1], k.spread[k.window:], slopes[k.window:len(k.spread)])
		return
	}
	// Block μ + d lies in the pools from the d-th on.
	sum, weight := 0.0, k.spread[0]/float64(k.pool)
	for d := k.window; d >= 0; d-- {
		sum += slopes[d]
		row[d] = weight * sum
	}
}
