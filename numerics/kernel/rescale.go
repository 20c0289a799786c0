package kernel

import "math"

//go:generate go run -C gen ./rescale -out ../rescale_amd64.s -pkg kernel

// rescaleStep is how many entries the assembly takes at a time.
const rescaleStep = 8

// Rescale sets dst to scale · src. Results below 2⁻⁴⁰ become zero, since subnormal products are slow.
// It returns the largest magnitude, which is NaN if any entry is.
func Rescale[T float32 | float64](dst []float32, src []T, scale float64) (largest float32) {
	done := vectorised(len(src), rescaleStep)
	largest = rescaleGo(dst[done:len(src)], src[done:], scale)
	if done == 0 {
		return largest
	}
	switch first := any(&src[0]).(type) {
	case *float32:
		largest = max(largest, rescale32AVX2(&dst[0], first, scale, done))
	case *float64:
		largest = max(largest, rescale64AVX2(&dst[0], first, scale, done))
	}
	return largest
}

// magnitude returns bits that are ordered as |x| is, with NaN above all.
func magnitude(x float32) uint32 { return math.Float32bits(x) &^ (1 << 31) }

func rescaleGo[T float32 | float64](dst []float32, src []T, scale float64) float32 {
	var largest uint32
	for i, entry := range src {
		x := float32(float64(entry) * scale)
		largest = max(largest, magnitude(x))
		if magnitude(x) < magnitude(0x1p-40) {
			x = 0
		}
		dst[i] = x
	}
	return math.Float32frombits(largest)
}
