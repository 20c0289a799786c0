package kernel

import "math"

//go:generate go run -C gen ./tiles -out ../tiles_amd64.s -pkg kernel

// The assembly takes tileStep entries at a time, and fetches packed rows lookAhead rows before it needs them.
const tileStep, lookAhead = 8, 16

// Rescale sets dst to scale · src. Results below 2⁻⁴⁰ become zero, since subnormal products are slow.
// It returns the largest magnitude, which is NaN if any entry is.
func Rescale[T float32 | float64](dst []float32, src []T, scale float64) (largest float32) {
	done := vectorised(len(src), tileStep)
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

// LargestGap returns the largest |a[i] − b[i]|, which is NaN if any is.
func LargestGap(a, b []float32) float32 {
	done := vectorised(len(a), tileStep)
	largest := largestGapGo(a[done:], b[done:len(a)])
	if done > 0 {
		largest = max(largest, largestGapAVX2(&a[0], &b[0], done))
	}
	return largest
}

// TransposePacked sets dst[c·stride + r] to entry c of packed row r, for r < rows and c < columns. Row 1 starts step
// entries after row 0, and each step is one shorter than the last, as in a triangle.
func TransposePacked(dst []float32, stride int, packed []float32, step, rows, columns int) {
	wide := vectorised(columns, tileStep)
	for ; rows > 0 && columns > 0; rows -= tileStep {
		done := 0
		if rows >= tileStep && wide > 0 {
			_, _ = dst[(wide-1)*stride+tileStep-1], packed[packedSpan(step, tileStep-1)+wide-1]
			transposeAVX2(&dst[0], stride, &packed[0], step, packedSpan(step, lookAhead), wide)
			done = wide
		}
		if done < columns {
			transposeGo(dst[done*stride:], stride, packed[done:], step, min(rows, tileStep), columns-done)
		}
		if rows > tileStep {
			dst, packed, step = dst[tileStep:], packed[packedSpan(step, tileStep):], step-tileStep
		}
	}
}

// packedSpan is the distance from a packed row to the one that is so many rows later.
func packedSpan(step, rows int) int { return rows*step - rows*(rows-1)/2 }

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

func largestGapGo(a, b []float32) float32 {
	var largest uint32
	for i, x := range a {
		largest = max(largest, magnitude(x-b[i]))
	}
	return math.Float32frombits(largest)
}

func transposeGo(dst []float32, stride int, packed []float32, step, rows, columns int) {
	for r := range rows {
		for c, x := range packed[packedSpan(step, r):][:columns] {
			dst[c*stride+r] = x
		}
	}
}
