//go:build !purego

package kernel

//go:noescape
func gemmTileAVX2(c *float64, stride int, a, b *float64, depth int)

//go:noescape
func gemmFourTilesAVX512(c *float64, stride int, a, b *float64, depth int)
