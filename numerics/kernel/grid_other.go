//go:build !amd64 || purego

package kernel

func gridSumsAVX2(sums *MomentSums, weights, totals *float64, nodes int, values, odds, ratios *float64, count int) {
	panic("unreachable: useAVX2 is false")
}

func gridSumsAVX512(sums *MomentSums, weights, totals *float64, nodes int, values, odds, ratios *float64, count int) {
	panic("unreachable: useAVX512 is false")
}
