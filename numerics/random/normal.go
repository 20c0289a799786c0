package random

// FillNormal fills dst with the first independent N(0,1) draws of the stream. Starting a stream is cheap:
// give each row or block its own, with At.
func (s Seed) FillNormal(dst []float32) {
	rng := s.Rand()
	for i := range dst {
		dst[i] = float32(rng.NormFloat64())
	}
}
