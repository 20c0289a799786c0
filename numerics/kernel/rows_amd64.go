//go:build !purego

package kernel

//go:noescape
func dotsAVX2(sums *float64, rows *[]float32, count, offset int, x *float32, n int)

//go:noescape
func addRowsAVX2(dst *float32, rows *[]float32, count, offset int, weights *float64, n int)

//go:noescape
func symmetricAVX2(y, packed, x *float32, stride, column, n int)
