//go:build !amd64 || purego

package kernel

func dots1AVX2(sums *float64, rows *[]float32, offset int, x *float32, n int) {
	panic("unreachable: useAVX2 is false")
}

func dots4AVX2(sums *float64, rows *[]float32, offset int, x *float32, n int) {
	panic("unreachable: useAVX2 is false")
}

func addRows1AVX2(dst *float32, rows *[]float32, offset int, weights *float64, n int) {
	panic("unreachable: useAVX2 is false")
}

func addRows4AVX2(dst *float32, rows *[]float32, offset int, weights *float64, n int) {
	panic("unreachable: useAVX2 is false")
}

func symmetricAVX2(y, packed, x *float32, stride, column, n int) {
	panic("unreachable: useAVX2 is false")
}

func addWidenedAVX2(dst *float64, src *float32, scale float64, n int) {
	panic("unreachable: useAVX2 is false")
}
