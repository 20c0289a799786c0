//go:build !purego

package kernel

//go:noescape
func sweepAVX2(rows *[]float32, count, offset, n int, dst *float32, weights *float64, x *float32, dots *float64)

//go:noescape
func sweepAVX512(rows *[]float32, count, offset, n int, dst *float32, weights *float64, x *float32, dots *float64)
