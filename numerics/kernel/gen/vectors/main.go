// Command vectors writes the AVX2 loops over float64 vectors. Each takes a positive multiple of its step as n.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

const lanes, step = 4, 16

func main() {
	build.ConstraintExpr("!purego")
	sums("products", 2, 4, func(x, y reg.VecVirtual) [][2]reg.VecVirtual { return [][2]reg.VecVirtual{{x, x}, {x, y}} })
	sums("compare", 5, 2, func(x, y reg.VecVirtual) [][2]reg.VecVirtual {
		difference, sum := build.YMM(), build.YMM()
		build.VSUBPD(y, x, difference)
		build.VADDPD(y, x, sum)
		return [][2]reg.VecVirtual{{difference, difference}, {sum, sum}, {x, y}, {x, x}, {y, y}}
	})
	combine("combine64AVX2", "float64", 8, build.VMOVUPD)
	combine("combine32AVX2", "float32", 4, build.VCVTPS2PD)
	build.Generate()
}

// sums writes a kernel that sums count products of factors, each in so many chains that hide the latency.
func sums(name string, count, chains int, factors func(x, y reg.VecVirtual) [][2]reg.VecVirtual) {
	build.TEXT(name+"AVX2", build.NOSPLIT, "func(sums, x, y *float64, n int)")
	x, y := emit.Argument("x"), emit.Argument("y")
	partial := make([]reg.VecVirtual, count*chains)
	for k := range partial {
		partial[k] = emit.Zero()
	}
	emit.Loop("next", emit.Argument("n"), step, func(i reg.Register) {
		for part := range step / lanes {
			at := func(base reg.Register) reg.VecVirtual { return emit.Load(emit.At(base, i, 8).Offset(8 * lanes * part)) }
			for k, pair := range factors(at(x), at(y)) {
				build.VFMADD231PD(pair[0], pair[1], partial[k*chains+part%chains])
			}
		}
	})
	out := emit.Argument("sums")
	for k := range count {
		total := partial[k*chains]
		for _, other := range partial[k*chains+1:][:chains-1] {
			build.VADDPD(other, total, total)
		}
		build.VMOVSD(emit.Fold(total, build.VADDPD), operand.Mem{Base: out, Disp: 8 * k})
	}
	emit.Return()
}

func combine(name, element string, size uint8, load func(...operand.Op)) {
	build.TEXT(name, build.NOSPLIT, "func(dst *float64, a float64, x *"+element+", b float64, y *float64, n int)")
	dst, x, y := emit.Argument("dst"), emit.Argument("x"), emit.Argument("y")
	a, b := emit.BroadcastArgument("a"), emit.BroadcastArgument("b")
	emit.Loop("next", emit.Argument("n"), step, func(i reg.Register) {
		for part := range step / lanes {
			first, sum := build.YMM(), build.YMM()
			load(emit.At(x, i, size).Offset(int(size)*lanes*part), first)
			build.VMULPD(emit.At(y, i, 8).Offset(8*lanes*part), b, sum)
			build.VFMADD231PD(a, first, sum)
			build.VMOVUPD(sum, emit.At(dst, i, 8).Offset(8*lanes*part))
		}
	})
	emit.Return()
}
