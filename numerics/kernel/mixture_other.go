//go:build !amd64 || purego

package kernel

func mixtureAVX2(means, variances, points *float64, n int, terms *Term, count int, shift float64) float64 {
	panic("unreachable: useAVX2 is false")
}

func mixtureAVX512(means, variances, points *float64, n int, terms *Term, count int, shift float64) float64 {
	panic("unreachable: useAVX2 is false")
}

func pairAVX2(means, variances, points *float64, n int, terms *Term, count int, shift float64) float64 {
	panic("unreachable: useAVX2 is false")
}

func pairAVX512(means, variances, points *float64, n int, terms *Term, count int, shift float64) float64 {
	panic("unreachable: useAVX2 is false")
}
