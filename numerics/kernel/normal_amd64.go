//go:build !purego

package kernel

//go:noescape
func normalsAVX2(dst *float32, state *NormalState, n int)
