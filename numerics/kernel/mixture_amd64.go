//go:build !purego

package kernel

//go:noescape
func mixtureAVX2(means, variances, points *float64, n int, terms *Term, count int, shift float64) float64
