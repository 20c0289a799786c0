package prior

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/random"
)

// Sample fills signal with independent draws from the prior.
func (p *Prior) Sample(signal []float64, seed random.Seed) {
	// The lightest components come first, where the cumulative masses are finest.
	components := slices.SortedStableFunc(slices.Values(p.Components), func(a, b Component) int { return cmp.Compare(a.Mass, b.Mass) })
	// A draw of 53 bits picks a component by a binary search without branches, which would be mispredicted.
	const drawBits = 53
	bounds, sum := slices.Repeat([]uint64{1 << drawBits}, 1<<bits.Len(uint(len(components)-1))), 0.0
	for k, c := range components[:len(components)-1] {
		sum += c.Mass
		bounds[k] = uint64(sum * (1 << drawBits))
	}
	source := seed.Source()
	rng := rand.New(source)
	for i := range signal {
		u, k := source.Uint64()%(1<<drawBits), 0
		for step := len(bounds) / 2; step > 0; step /= 2 {
			k += step & int(int64(bounds[k+step-1]-u)>>63)
		}
		if c := &components[k]; c.Variance == 0 {
			signal[i] = c.Mean
		} else {
			signal[i] = c.draw(rng)
		}
	}
}

// SampleComposition fills signal, in random order, with n·mass entries of each component. The counts are rounded
// up or down at random, so each entry still has the law P₀, but the signal's own moments hardly fluctuate.
func (p *Prior) SampleComposition(signal []float64, seed random.Seed) {
	rng := seed.Rand()
	reach, filled := rng.Float64(), 0
	for k, c := range p.Components {
		reach += c.Mass * float64(len(signal))
		end := min(int(reach), len(signal))
		if k == len(p.Components)-1 {
			end = len(signal)
		}
		for ; filled < end; filled++ { // Fisher–Yates, inside out
			place := rng.IntN(filled + 1)
			signal[filled] = signal[place]
			signal[place] = c.draw(rng)
		}
	}
}

func (c Component) draw(rng *rand.Rand) float64 {
	if c.Variance == 0 {
		return c.Mean
	}
	return c.Mean + math.Sqrt(c.Variance)*rng.NormFloat64()
}
