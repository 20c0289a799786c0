//go:build !amd64 || purego

package kernel

func gemmTileAVX2(*float64, int, *float64, *float64, int) { panic("unreachable: useAVX2 is false") }

func gemmFourTilesAVX512(*float64, int, *float64, *float64, int) {
	panic("unreachable: useAVX512 is false")
}

func multiplyAboveAVX2(_, _, _ *float64, _ float64, _ int) { panic("unreachable: useAVX2 is false") }
