//go:build !amd64 || purego

package kernel

func addProductAVX2(_, _, _ *float64, _ int) { panic("unreachable: useAVX2 is false") }

func addProductAVX512(_, _, _ *float64, _ int) { panic("unreachable: useAVX512 is false") }

func multiplyAboveAVX2(_, _ *float64, _ float64, _ int) { panic("unreachable: useAVX2 is false") }

func kroneckerAVX2(_, _, _ *float64, _ float64, _, _ int) { panic("unreachable: useAVX2 is false") }

func marginalsAVX2(_, _, _ *float64, _, _ int) { panic("unreachable: useAVX2 is false") }
