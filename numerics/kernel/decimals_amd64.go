//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func hasBitCounts() bool { return cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT }

//go:noescape
func decimalsAVX2(dst *float64, room int, text *byte, latest, gap int, mark, first, last byte) (count, taken int)
