//go:build !amd64 || purego

package kernel

func rescale32AVX2(dst, src *float32, scale float64, n int) float32 {
	panic("unreachable: useAVX2 is false")
}

func rescale64AVX2(dst *float32, src *float64, scale float64, n int) float32 {
	panic("unreachable: useAVX2 is false")
}
