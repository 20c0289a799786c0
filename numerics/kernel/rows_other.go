//go:build !amd64 || purego

package kernel

func sweepAVX2(rows *[]float32, count, offset, n int, dst *float32, weights *float64, x *float32, dots *float64) {
	panic("unreachable: useAVX2 is false")
}

func sweepAVX512(rows *[]float32, count, offset, n int, dst *float32, weights *float64, x *float32, dots *float64) {
	panic("unreachable: useAVX512 is false")
}
