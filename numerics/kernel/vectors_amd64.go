//go:build !purego

package kernel

//go:noescape
func productsAVX2(sums, x, y *float64, n int)

//go:noescape
func compareAVX2(sums, x, y *float64, n int)

//go:noescape
func combine32AVX2(dst *float64, a float64, x *float32, b float64, y *float64, n int)

//go:noescape
func combine64AVX2(dst *float64, a float64, x *float64, b float64, y *float64, n int)
