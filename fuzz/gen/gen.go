// Package gen holds rapid generators of priors, noise levels and couplings, for any package's tests.
// They draw what `spikecheck fuzz` draws.
package gen

import (
	"math/bits"

	"pgregory.net/rapid"

	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Prior generates priors of a kind, such as [draw.Any], [draw.Discrete] or [draw.WellConditioned].
func Prior(kind draw.Priors) *rapid.Generator[*prior.Prior] {
	return rapid.Map(From(kind), prior.MustParse)
}

// Model generates models of every kind, most of them the paper's.
func Model() *rapid.Generator[spike.Model] {
	return From(func(s draw.Source) spike.Model { return spike.MustParse(chance.Model(s, chance.AnyKind(s), draw.Any)) })
}

// Delta generates noise levels in each phase of a curve and beside each of its thresholds.
func Delta(curve *replica.Curve) *rapid.Generator[float64] {
	return From(func(s draw.Source) float64 { return chance.AnyNoise(s)(curve) })
}

// Ring generates seeded rings of many windows and lengths.
func Ring() *rapid.Generator[ring.Ring] {
	return From(func(s draw.Source) ring.Ring {
		r, _ := ring.New(chance.Coupling(s)) // Coupling keeps within the ring's limits
		return r
	})
}

// From turns any function of random choices into a generator.
func From[V any](value func(draw.Source) V) *rapid.Generator[V] {
	return rapid.Custom(func(t *rapid.T) V { return value(coins{t}) })
}

// coins builds each choice from fair bits, because rapid's own integers crowd towards 0 and would
// starve most classes. The bits shrink to 0, and so does the choice.
type coins struct{ t *rapid.T }

func (c coins) IntN(n int) int {
	const spareBits = 4 // no choice is likelier than another by more than 1/16
	width, fraction := bits.Len(uint(n-1))+spareBits, 0
	for range width {
		fraction <<= 1
		if rapid.Bool().Draw(c.t, "bit") {
			fraction++
		}
	}
	return fraction * n >> width
}
