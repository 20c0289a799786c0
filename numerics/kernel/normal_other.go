//go:build !amd64 || purego

package kernel

func normalsAVX2(dst *float32, state *NormalState, n int) {
	panic("unreachable: useAVX2 is false")
}
