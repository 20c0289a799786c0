package random

import "github.com/spikecheck/spikecheck/numerics/kernel"

// FillNormal fills dst with the first independent N(0,1) draws of the stream. Starting a stream costs about as
// much as thirty draws: give each row or block its own, with At.
func (s Seed) FillNormal(dst []float32) {
	var state kernel.NormalState
	key := scramble(uint64(s) ^ 0x6e6f726d616c) // apart from the keys of At
	for word := range state {
		for lane := range state[word] {
			state[word][lane] = scramble(key + uint64(4*word+lane))
		}
	}
	state.Fill(dst)
}
