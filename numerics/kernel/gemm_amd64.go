//go:build !purego

package kernel

//go:noescape
func gemmTileAVX2(c *float64, stride int, a, b *float64, depth int)

//go:noescape
func gemmFourTilesAVX512(c *float64, stride int, a, b *float64, depth int)

//go:noescape
func multiplyAboveAVX2(dst, a, b *float64, least float64, count int)
