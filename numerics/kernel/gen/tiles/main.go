// Command tiles writes the AVX2 loops that move a matrix into and out of its packed triangle. Each takes a positive
// multiple of 8 for every count.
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
	largestGap(magnitude)
	transpose()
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

func largestGap(magnitude operand.Mem) {
	build.TEXT("largestGapAVX2", build.NOSPLIT, "func(a, b *float32, n int) float32")
	a, b, largest := emit.Argument("a"), emit.Argument("b"), emit.Zero()
	emit.Loop("next", emit.Argument("n"), lanes, func(i reg.Register) {
		gap := emit.Load(emit.At(a, i, 4))
		build.VSUBPS(emit.At(b, i, 4), gap, gap)
		build.VANDPS(magnitude, gap, gap)
		build.VPMAXUD(gap, largest, largest)
	})
	returnLargest(largest)
}

// transpose turns n entries of eight packed rows into eight entries of n rows. The second packed row is step entries
// after the first, and each step is one shorter than the last. Meanwhile it fetches the rows that lie ahead entries on.
func transpose() {
	build.TEXT("transposeAVX2", build.NOSPLIT, "func(dst *float32, stride int, packed *float32, step, ahead, n int)")
	dst, stride, packed := emit.Argument("dst"), emit.Argument("stride"), emit.Argument("packed")
	step, ahead := emit.Argument("step"), emit.Argument("ahead")
	emit.Loop("next", emit.Argument("n"), lanes, func(i reg.Register) {
		var rows [lanes]reg.VecVirtual
		row, skip := build.GP64(), build.GP64()
		build.LEAQ(emit.At(packed, i, 4), row)
		build.MOVQ(step, skip)
		for k := range rows {
			rows[k] = emit.Load(operand.Mem{Base: row})
			build.PREFETCHT0(emit.At(row, ahead, 4).Offset(-4 * k * lookAhead))
			build.LEAQ(emit.At(row, skip, 4), row)
			build.DECQ(skip)
		}
		// Each round interleaves the rows that are so far apart, in pieces of that many entries.
		for _, apart := range []int{1, 2, 4} {
			for k, a := range rows {
				if k&apart != 0 {
					continue
				}
				b, low, high := rows[k+apart], build.YMM(), build.YMM()
				switch apart {
				case 1:
					build.VUNPCKLPS(b, a, low)
					build.VUNPCKHPS(b, a, high)
				case 2:
					build.VUNPCKLPD(b, a, low)
					build.VUNPCKHPD(b, a, high)
				default:
					build.VPERM2F128(operand.U8(0x20), b, a, low)
					build.VPERM2F128(operand.U8(0x31), b, a, high)
				}
				rows[k], rows[k+apart] = low, high
			}
		}
		for _, k := range []int{0, 2, 1, 3, 4, 6, 5, 7} {
			build.VMOVUPS(rows[k], operand.Mem{Base: dst})
			build.LEAQ(emit.At(dst, stride, 4), dst)
		}
	})
	emit.Return()
}

// lookAhead is kernel.lookAhead.
const lookAhead = 16
