//go:build !amd64 || purego

package kernel

func dotsAVX2(sums *float64, rows *[]float32, count, offset int, x *float32, n int) {
	panic("unreachable: useAVX2 is false")
}

func addRowsAVX2(dst *float32, rows *[]float32, count, offset int, weights *float64, n int) {
	panic("unreachable: useAVX2 is false")
}

func symmetricAVX2(y, packed, x *float32, stride, column, n int) {
	panic("unreachable: useAVX2 is false")
}
