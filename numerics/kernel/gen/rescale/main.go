// Command rescale writes the AVX2 forms of Rescale. Each takes a positive multiple of 8 as n.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

const lanes = 8

func main() {
	build.ConstraintExpr("!purego")
	magnitude, least := emit.Constant(operand.U32(1<<31-1)), emit.Constant(operand.F32(0x1p-40))
	rescale(4, magnitude, least)
	rescale(8, magnitude, least)
	build.Generate()
}

// returnLargest returns the greatest lane. Magnitudes are compared as integers, so that NaN is the greatest of all.
func returnLargest(v reg.VecVirtual) {
	low, other := v.AsX(), build.XMM()
	build.VEXTRACTI128(operand.U8(1), v, other)
	build.VPMAXUD(other, low, low)
	for _, order := range []operand.U8{0b01001110, 0b10110001} {
		build.VPSHUFD(order, low, other)
		build.VPMAXUD(other, low, low)
	}
	build.Store(low, build.ReturnIndex(0))
	emit.Return()
}

func rescale(size uint8, magnitude, least operand.Mem) {
	build.TEXT(fmt.Sprintf("rescale%dAVX2", 8*size), build.NOSPLIT, fmt.Sprintf("func(dst *float32, src *float%d, scale float64, n int) float32", 8*size))
	dst, src, scale, largest := emit.Argument("dst"), emit.Argument("src"), emit.BroadcastArgument("scale"), emit.Zero()
	emit.Loop("next", emit.Argument("n"), lanes, func(i reg.Register) {
		halves := []reg.VecVirtual{build.YMM(), build.YMM()}
		for k, half := range halves {
			if place := emit.At(src, i, size).Offset(k * lanes / 2 * int(size)); size == 4 {
				build.VCVTPS2PD(place, half)
			} else {
				build.VMOVUPD(place, half)
			}
			build.VMULPD(scale, half, half)
			build.VCVTPD2PSY(half, half.AsX())
		}
		x, sizes := halves[0], halves[1]
		build.VINSERTF128(operand.U8(1), halves[1].AsX(), x, x)
		build.VANDPS(magnitude, x, sizes)
		build.VPMAXUD(sizes, largest, largest)
		const notLess = 5
		build.VCMPPS(operand.U8(notLess), least, sizes, sizes)
		build.VANDPS(sizes, x, x)
		build.VMOVUPS(x, emit.At(dst, i, 4))
	})
	returnLargest(largest)
}
