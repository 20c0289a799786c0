//go:build !purego

package kernel

//go:noescape
func addProductAVX2(c, a, b *float64, depth int)

//go:noescape
func addProductAVX512(c, a, b *float64, depth int)

//go:noescape
func multiplyAboveAVX2(dst, by *float64, least float64, rows int)

//go:noescape
func kroneckerAVX2(dst, low, high *float64, least float64, lows, highs int)

//go:noescape
func marginalsAVX2(low, high, joint *float64, lows, highs int)
