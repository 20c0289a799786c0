package estimate

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/model"
)

// GraphOf returns the graph with an edge for each entry of m off the diagonal that is not 0. However dense, it takes
// at most a fifth of m's memory, or 128 MB.
func GraphOf(ctx context.Context, m *model.Symmetric) (*Graph, error) {
	g, err := bitsOf(ctx, m)
	// Lists are twice as quick to go through as bits.
	if err == nil && 4*float64(g.ends()) <= max(128e6, model.SymmetricBytes(m.Dim())/5) {
		g.neighbours, g.adjacent = appendNeighbours(make([]int32, 0, g.ends()), g.adjacent), nil
	}
	return g, err
}

func bitsOf(ctx context.Context, m *model.Symmetric) (*Graph, error) {
	const band, tileWidth = 32, 256
	n := m.Dim()
	g := &Graph{starts: make([]int, n+1), adjacent: make([][]uint64, n)}
	err := parallel.For(ctx, (n+band-1)/band, func(k int) error {
		var tile [band * tileWidth]float32
		top, bottom := k*band, min(n, (k+1)*band)
		for i := top; i < bottom; i++ {
			g.adjacent[i] = make([]uint64, (n+63)/64)
		}
		for left := 0; left < n; left += tileWidth {
			right := min(n, left+tileWidth)
			m.Tile(tile[:], tileWidth, top, bottom, left, right)
			for i := top; i < bottom; i++ {
				entries := tile[(i-top)*tileWidth:][:right-left]
				if left <= i && i < right {
					entries[i-left] = 0
				}
				g.starts[i+1] += markNonZero(g.adjacent[i][left/64:], entries)
			}
		}
		return nil
	})
	for i := range n {
		g.starts[i+1] += g.starts[i]
	}
	return g, err
}

// markNonZero sets a bit for each entry that is not 0, and returns how many there are.
func markNonZero(words []uint64, entries []float32) (count int) {
	for k := range (len(entries) + 63) / 64 {
		var word uint64
		for _, entry := range slices.Backward(entries[64*k : min(len(entries), 64*(k+1))]) {
			word = word<<1 | -uint64(math.Float32bits(entry)<<1)>>63
		}
		words[k], count = word, count+bits.OnesCount64(word)
	}
	return count
}

// appendNeighbours appends the places of the set bits, row after row.
func appendNeighbours(dst []int32, rows [][]uint64) []int32 {
	for _, row := range rows {
		for k, word := range row {
			for ; word != 0; word &= word - 1 {
				dst = append(dst, int32(64*k+bits.TrailingZeros64(word)))
			}
		}
	}
	return dst
}
