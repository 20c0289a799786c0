// Command exp writes the AVX2 forms of Exp, AddPowerSums and Atoms.Weigh, for four values at a time.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

func number(x float64) operand.Mem { return emit.Constant(operand.U64(math.Float64bits(x))) }

func main() {
	build.ConstraintExpr("!purego")
	exp := newExp()
	build.TEXT("expAVX2", build.NOSPLIT, "func(values *float64, n int)")
	values := emit.Argument("values")
	emit.Loop("value", emit.Argument("n"), 4, func(i reg.Register) {
		build.VMOVUPD(exp(emit.Load(emit.At(values, i, 8))), emit.At(values, i, 8))
	})
	emit.Return()
	powerSums(exp)
	weigh(exp)
	build.Generate()
}

// The offsets of a Rival's fields, and its size; and the size of one row of nodes.
const odds0, odds1, odds2, mean, rate, variance, rivalSize, rowSize = 0, 8, 16, 24, 32, 40, 48, 160

func powerSums(exp func(reg.VecVirtual) reg.VecVirtual) {
	build.TEXT("powerSumsAVX2", build.NOSPLIT, "func(sums, nodes *float64, rivals *[6]float64, count int)")
	sums, nodes, rivals, end := emit.Argument("sums"), emit.Argument("nodes"), emit.Argument("rivals"), emit.Argument("count")
	build.IMUL3Q(operand.U32(rivalSize), end, end)
	emit.Loop("rival", end, rivalSize, func(k reg.Register) {
		field := func(offset int) reg.VecVirtual { return emit.Broadcast(emit.At(rivals, k, 1).Offset(offset)) }
		constant, linear, slope, within := field(odds0), field(odds1), field(rate), field(variance)
		for at := 0; at < rowSize; at += 32 {
			add := func(row int, weight, term reg.VecVirtual) {
				place := operand.Mem{Base: sums, Disp: row*rowSize + at}
				build.VFMADD213PD(place, weight, term)
				build.VMOVUPD(term, place)
			}
			t, logOdds, x := emit.Load(operand.Mem{Base: nodes, Disp: at}), field(odds2), field(mean)
			build.VFMADD213PD(linear, t, logOdds)
			build.VFMADD213PD(constant, t, logOdds)
			build.VFMADD231PD(slope, t, x)
			odds, square, cube := exp(logOdds), build.YMM(), build.YMM()
			build.VMOVAPD(within, square)
			build.VFMADD231PD(x, x, square)
			build.VADDPD(within, within, cube)
			build.VADDPD(square, cube, cube)
			build.VMULPD(x, cube, cube)
			add(1, odds, x)
			add(2, odds, square)
			add(3, odds, cube)
			build.VADDPD(operand.Mem{Base: sums, Disp: at}, odds, odds)
			build.VMOVUPD(odds, operand.Mem{Base: sums, Disp: at})
		}
	})
	emit.Return()
}

// newExp returns the emitter of eˣ. With x = k·ln 2 + r and |r| ≤ ½·ln 2, the series of eʳ to degree 13 errs
// by 5e-18. Subtracting k·ln 2 in two fused steps leaves r exact to rounding however large k is, which the
// denoiser's cheaper form does not.
func newExp() func(x reg.VecVirtual) reg.VecVirtual {
	const (
		degree  = 13
		ln2Head = 0x1.62e42fefa39efp-1
		// Adding this rounds to a whole number k, and leaves k + 1023 in the lowest bits.
		rounder = 0x1.8p52 + 1023
	)
	// At these two limits k + 1023 is the exponent field of 0 and of +∞.
	floor, ceiling := number(-709), number(710)
	log2e, magic, head, tail := number(math.Log2E), number(rounder), number(ln2Head), number(math.Ln2-ln2Head)
	var series [degree + 1]operand.Mem
	for k := range series {
		series[k] = number(1 / math.Gamma(float64(k+1)))
	}
	return func(r reg.VecVirtual) reg.VecVirtual {
		power, k := emit.Load(log2e), build.YMM()
		build.VMAXPD(r, emit.Load(floor), r) // in this order of operands a NaN passes through
		build.VMINPD(r, emit.Load(ceiling), r)
		build.VFMADD213PD(magic, r, power)
		build.VSUBPD(magic, power, k)
		build.VFNMADD231PD(head, k, r)
		build.VFNMADD231PD(tail, k, r)
		build.VPSLLQ(operand.U8(52), power, power)
		sum := emit.Load(series[degree])
		for term := degree - 1; term >= 0; term-- {
			build.VFMADD213PD(series[term], r, sum)
		}
		build.VMULPD(power, sum, sum)
		return sum
	}
}
