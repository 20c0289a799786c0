//go:build !amd64 || purego

package kernel

func hasBitCounts() bool { return false }

func decimalsAVX2(dst *float64, room int, text *byte, latest, gap int, mark, first, last byte) (count, taken int) {
	panic("unreachable: useAVX2 is false")
}
