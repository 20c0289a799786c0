//go:build !purego

package kernel

//go:noescape
func subtractStridedAVX2(dst, factors, rows *float64, stride, count int)
