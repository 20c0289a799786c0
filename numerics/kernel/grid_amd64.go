//go:build !purego

package kernel

//go:noescape
func gridSumsAVX2(sums *MomentSums, weights, totals *float64, nodes int, values, odds, ratios *float64, count int)

//go:noescape
func gridSumsAVX512(sums *MomentSums, weights, totals *float64, nodes int, values, odds, ratios *float64, count int)
