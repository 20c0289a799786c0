//go:build !purego

package kernel

//go:noescape
func rescale32AVX2(dst, src *float32, scale float64, n int) float32

//go:noescape
func rescale64AVX2(dst *float32, src *float64, scale float64, n int) float32
