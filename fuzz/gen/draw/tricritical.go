package draw

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/fuzz/internal/mixture"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// NearTricritical draws a prior on either side of the density at which a jump appears, at a relative
// distance from 0.1 to 1e-11. It dilutes a random shape with zeros, and bisects on the density.
func NearTricritical(s Source) string {
	values := rescaled(s, scattered(s, chance.Pick(s, 1, 1, 2, 3), 1))
	finish := chance.Pick(s, mixture.Mixture.Merged, mixture.Mixture.Merged, mixture.Mixture.Centred, mixture.Mixture.Symmetrised)
	member := func(rho float64) string {
		return finish(diluted(values, rho).WithMassDigits(chance.CleanDigits)).Text()
	}
	sparse, dense := 1e-4, 0.5
	for range 6 + s.IntN(34) {
		if middle := math.Sqrt(sparse * dense); hasJump(member(middle)) {
			sparse = middle
		} else {
			dense = middle
		}
	}
	return member(chance.Pick(s, sparse, sparse, dense))
}

// hasJump also holds for a prior on which the solver fails. That steers the draw to such priors, and
// whoever asked for one meets the same fault and can report it.
func hasJump(text string) (jumps bool) {
	defer func() { jumps = recover() != nil || jumps }()
	turns, err := replica.NewChannel(prior.MustParse(text)).TurningPoints(context.Background())
	return len(turns) > 0 || err != nil
}
