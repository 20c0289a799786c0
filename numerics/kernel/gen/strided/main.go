// Command strided writes the AVX2 form of SubtractStrided, which keeps its sixteen sums in four registers.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

func main() {
	build.ConstraintExpr("!purego")
	build.TEXT("subtractStridedAVX2", build.NOSPLIT, "func(dst, factors, rows *float64, stride, count int)")
	dst, factors, rows, stride := emit.Argument("dst"), emit.Argument("factors"), emit.Argument("rows"), emit.Argument("stride")
	build.SHLQ(operand.U8(3), stride)
	vector := func(base reg.Register, n int) operand.Mem { return operand.Mem{Base: base, Disp: 32 * n} }
	var sums [4]reg.VecVirtual
	for n := range sums {
		sums[n] = emit.Load(vector(dst, n))
	}
	emit.Loop("row", emit.Argument("count"), 1, func(reg.Register) {
		factor := emit.Broadcast(operand.Mem{Base: factors})
		for n, sum := range sums {
			build.VFNMADD231PD(vector(rows, n), factor, sum)
		}
		build.ADDQ(stride, factors)
		build.ADDQ(stride, rows)
	})
	for n, sum := range sums {
		build.VMOVUPD(sum, vector(dst, n))
	}
	emit.Return()
	build.Generate()
}
