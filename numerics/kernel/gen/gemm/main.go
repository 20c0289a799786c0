// Command gemm writes the AVX2 tile of the float64 matrix product.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile of 4 rows by 2 vectors has 8 sums, as many as two FMA units of latency 4 keep busy.
const rows, vectors = 4, 2

func main() {
	build.ConstraintExpr("!purego")
	build.TEXT("gemmTileAVX2", build.NOSPLIT, "func(c *float64, stride int, a, b *float64, depth int)")
	load := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	c, stride, a, b, depth := load("c"), load("stride"), load("a"), load("b"), load("depth")

	var sums [rows][vectors]reg.VecVirtual
	for i := range rows {
		for j := range vectors {
			sums[i][j] = build.YMM()
			build.VXORPD(sums[i][j], sums[i][j], sums[i][j])
		}
	}

	build.Label("step")
	var right [vectors]reg.VecVirtual
	for j := range vectors {
		right[j] = build.YMM()
		build.VMOVUPD(operand.Mem{Base: b, Disp: 32 * j}, right[j])
	}
	for i := range rows {
		left := build.YMM()
		build.VBROADCASTSD(operand.Mem{Base: a, Disp: 8 * i}, left)
		for j := range vectors {
			build.VFMADD231PD(right[j], left, sums[i][j])
		}
	}
	build.ADDQ(operand.U8(8*rows), a)
	build.ADDQ(operand.U8(32*vectors), b)
	build.DECQ(depth)
	build.JNZ(operand.LabelRef("step"))

	for i := range rows {
		for j := range vectors {
			place := operand.Mem{Base: c, Disp: 32 * j}
			build.VADDPD(place, sums[i][j], sums[i][j])
			build.VMOVUPD(sums[i][j], place)
		}
		build.LEAQ(operand.Mem{Base: c, Index: stride, Scale: 8}, c)
	}
	build.VZEROUPPER()
	build.RET()
	build.Generate()
}
