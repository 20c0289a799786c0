package model

import "github.com/spikecheck/spikecheck/numerics/memory"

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
	a.free = append(a.free[:0], a.all...)
}

// take returns a vector with arbitrary contents.
func (a *arena) take() ([]float32, error) {
	if last := len(a.free) - 1; last >= 0 {
		vector := a.free[last]
		a.free = a.free[:last]
		return vector, nil
	}
	if err := memory.Require(4*float64(a.length)*float64(len(a.all)+1), "the lazy observation", "lower n or the number of steps"); err != nil {
		return nil, err
	}
	// Large vectors start on a page. A different number of cache lines before each keeps them out of one cache set.
	const line, linesPerPage = 16, 64
	skip := line * (len(a.all) % min(linesPerPage, a.length/(line*linesPerPage)+1))
	vector := make([]float32, skip+a.length)[skip:]
	a.all = append(a.all, vector)
	return vector, nil
}

func (a *arena) giveBack(vector []float32) { a.free = append(a.free, vector) }
