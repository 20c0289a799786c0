// Package ring holds the geometry of the spatially coupled model: its blocks, its weights Λ and its
// seed. It is part of the model's definition, so both what predicts and what measures read it.
package ring

import "github.com/spikecheck/spikecheck/numerics/errs"

// MaxLength is the longest ring, in L.
const MaxLength = 1_000_000

// Ring has blocks 0…Length, each coupled to those within Window of it.
type Ring struct {
	Length int
	// Weights[d] is Λ between blocks at distance d, for d = 0…w.
	Weights []float64
	// Seeded tells whether the signal of blocks −w−1…w−1 is known.
	Seeded bool
}

// New returns the paper's ring: seeded, with Λ_μν = max(0, 1 − |μ−ν|/(w+1))/(w+1).
func New(window, length int) (Ring, error) {
	if err := errs.AtLeast("the window w", window, 1); err != nil {
		return Ring{}, err
	}
	if length < 3 || window > (length-1)/2 {
		return Ring{}, errs.Input("the window w is %d and the length L is %d: give a length above 2w", window, length)
	}
	if length > MaxLength {
		return Ring{}, errs.Limit("the length L is %d, and the limit is %d: shorten the ring", length, MaxLength)
	}
	weights, base := make([]float64, window+1), float64(window+1)
	for distance := range weights {
		weights[distance] = (1 - float64(distance)/base) / base
	}
	return Ring{Length: length, Weights: weights, Seeded: true}, nil
}

// Window returns w.
func (r Ring) Window() int { return len(r.Weights) - 1 }

// Blocks returns L + 1.
func (r Ring) Blocks() int { return r.Length + 1 }

// Wrap returns the block at position mu, which may lie outside 0…L.
func (r Ring) Wrap(mu int) int { return (mu%r.Blocks() + r.Blocks()) % r.Blocks() }

// Weight returns Λ_μν.
func (r Ring) Weight(mu, nu int) float64 {
	if distance := min(r.Wrap(mu-nu), r.Wrap(nu-mu)); distance < len(r.Weights) {
		return r.Weights[distance]
	}
	return 0
}

// InSeed reports whether the signal of block mu is known.
func (r Ring) InSeed(mu int) bool { return r.Seeded && r.Wrap(mu+r.Window()+1) <= 2*r.Window() }

// Average returns Σ_ν Λ_μν · values[ν].
func (r Ring) Average(values []float64, mu int) float64 {
	sum, left, right := r.Weights[0]*values[mu], mu, mu
	for _, weight := range r.Weights[1:] {
		left--
		if left < 0 {
			left = r.Length
		}
		right++
		if right > r.Length {
			right = 0
		}
		sum += weight * (values[left] + values[right])
	}
	return sum
}
