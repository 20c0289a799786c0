//go:build !purego

package kernel

//go:noescape
func mixtureAVX2(means, variances, points *float64, n int, terms *Term, count int, shift float64) float64

//go:noescape
func mixtureAVX512(means, variances, points *float64, n int, terms *Term, count int, shift float64) float64

//go:noescape
func pairAVX2(means, variances, points *float64, n int, terms *Term, count int, shift float64) float64

//go:noescape
func pairAVX512(means, variances, points *float64, n int, terms *Term, count int, shift float64) float64
