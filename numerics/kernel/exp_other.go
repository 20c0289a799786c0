//go:build !amd64 || purego

package kernel

func expAVX2(values *float64, n int) { panic("unreachable: useAVX2 is false") }
