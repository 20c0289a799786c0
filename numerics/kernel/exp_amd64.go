//go:build !purego

package kernel

//go:noescape
func expAVX2(values *float64, n int)
