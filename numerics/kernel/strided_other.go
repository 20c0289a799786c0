//go:build !amd64 || purego

package kernel

func subtractStridedAVX2(dst, factors, rows *float64, stride, count int) {
	panic("unreachable: useAVX2 is false")
}
