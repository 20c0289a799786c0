package lazy

import (
	"slices"

	"github.com/spikecheck/spikecheck/numerics/memory"
)

// arena hands out float32 vectors, and keeps them from one instance to the next.
type arena struct {
	length int
	all    [][]float32
	free   [][]float32
}

// reset takes back every vector. Those to come have the given length.
func (a *arena) reset(length int) {
	if length != a.length {
		*a = arena{length: length}
	}
	a.free = slices.Clone(a.all)
}

// take returns a vector with arbitrary contents.
func (a *arena) take() ([]float32, error) {
	if len(a.free) == 0 {
		if err := a.grow(); err != nil {
			return nil, err
		}
	}
	vector := a.free[0]
	a.free = a.free[1:]
	return vector, nil
}

// grow adds the vectors of one slab, which is large enough to lie mostly on huge pages.
func (a *arena) grow() error {
	// A vector takes an odd number of cache lines, so that the vectors do not compete for the same cache sets.
	const line, mostPerSlab, slabLength = 16, 32, 1 << 23
	stride := ((a.length+line-1)/line | 1) * line
	if err := memory.Require(4*float64(stride)*float64(len(a.all)+1), "the lazy observation", "lower n or the number of steps"); err != nil {
		return err
	}
	for vector := range slices.Chunk(memory.Streamed[float32](min(mostPerSlab, slabLength/stride+1)*stride), stride) {
		a.all, a.free = append(a.all, vector[:a.length]), append(a.free, vector[:a.length])
	}
	return nil
}

func (a *arena) giveBack(vector []float32) { a.free = slices.Insert(a.free, 0, vector) }
