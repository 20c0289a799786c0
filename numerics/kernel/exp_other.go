//go:build !amd64 || purego

package kernel

func expAVX2(values *float64, n int) { panic("unreachable: useAVX2 is false") }

func expm1AVX2(values *float64, n int) { panic("unreachable: useAVX2 is false") }

func logAVX2(values *float64, n int) { panic("unreachable: useAVX2 is false") }

func stretchAVX512(*MomentSums, *Stretch, *Rule, []Rival) {
	panic("unreachable: useAVX512 is false")
}

func stretchAVX2(*MomentSums, *Stretch, *Rule, []Rival) {
	panic("unreachable: useAVX2 is false")
}

func weighAVX2(_, _, _ *float64, _ int, _ *Tilt, _ float64) (top, total, first, second float64) {
	panic("unreachable: useAVX2 is false")
}
