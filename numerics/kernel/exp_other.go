//go:build !amd64 || purego

package kernel

func expAVX2(values *float64, n int) { panic("unreachable: useAVX2 is false") }

func powerSumsAVX2(sums, nodes *float64, rivals *Rival, count int) {
	panic("unreachable: useAVX2 is false")
}

func weighAVX2(_, _, _ *float64, _ int, _ *Tilt, _ float64) (top, total, first, second float64) {
	panic("unreachable: useAVX2 is false")
}
