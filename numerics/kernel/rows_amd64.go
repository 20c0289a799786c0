//go:build !purego

package kernel

//go:noescape
func dots1AVX2(sums *float64, rows *[]float32, offset int, x *float32, n int)

//go:noescape
func dots4AVX2(sums *float64, rows *[]float32, offset int, x *float32, n int)

//go:noescape
func addRows1AVX2(dst *float32, rows *[]float32, offset int, weights *float64, n int)

//go:noescape
func addRows4AVX2(dst *float32, rows *[]float32, offset int, weights *float64, n int)

//go:noescape
func symmetricAVX2(y, packed, x *float32, stride, column, n int)

//go:noescape
func addWidenedAVX2(dst *float64, src *float32, scale float64, n int)
