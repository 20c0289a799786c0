//go:build !amd64 || purego

package kernel

func productsAVX2(sums, x, y *float64, n int) {
	panic("unreachable: useAVX2 is false")
}

func compareAVX2(sums, x, y *float64, n int) {
	panic("unreachable: useAVX2 is false")
}

func combine32AVX2(dst *float64, a float64, x *float32, b float64, y *float64, n int) {
	panic("unreachable: useAVX2 is false")
}

func combine64AVX2(dst *float64, a float64, x *float64, b float64, y *float64, n int) {
	panic("unreachable: useAVX2 is false")
}
