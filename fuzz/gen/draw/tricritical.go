package draw

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// NearTricritical draws a prior on either side of the density at which a jump appears, at a relative
// distance from 0.1 to 1e-11. It dilutes a random shape with zeros, and bisects on the density.
func NearTricritical(s Source) string {
	values := rescaled(s, scattered(s, pick(s, 1, 1, 2, 3), 1))
	finish := pick(s, mixture.merged, mixture.merged, mixture.centred, mixture.symmetrised)
	member := func(rho float64) string { return finish(diluted(values, rho).withMassDigits(cleanDigits)).text() }
	sparse, dense := 1e-4, 0.5
	for range 6 + s.IntN(34) {
		middle := math.Sqrt(sparse * dense)
		switch jumps, known := hasJump(member(middle)); {
		case !known:
			return member(middle) // whoever asked for a prior will meet the same fault, and can report it
		case jumps:
			sparse = middle
		default:
			dense = middle
		}
	}
	return member(pick(s, sparse, sparse, dense))
}

func hasJump(text string) (jumps, known bool) {
	defer func() { _ = recover() }()
	turns, err := replica.NewChannel(prior.MustParse(text)).TurningPoints(context.Background())
	return len(turns) > 0, err == nil
}
