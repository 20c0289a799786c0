// Command exp writes the AVX2 form of Exp, for four values at a time.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

// With x = k·ln 2 + r and |r| ≤ ½·ln 2, the series of eʳ to degree 13 errs by 5e-18. Subtracting k·ln 2 in
// two fused steps leaves r exact to rounding however large k is, which the denoiser's cheaper form does not.
func main() {
	const (
		degree  = 13
		ln2Head = 0x1.62e42fefa39efp-1
		// Adding this rounds to a whole number k, and leaves k + 1023 in the lowest bits.
		rounder = 0x1.8p52 + 1023
	)
	number := func(x float64) operand.Mem { return emit.Constant(operand.U64(math.Float64bits(x))) }
	// At these two limits k + 1023 is the exponent field of 0 and of +∞.
	floor, ceiling := number(-709), number(710)
	log2e, magic, head, tail := number(math.Log2E), number(rounder), number(ln2Head), number(math.Ln2-ln2Head)
	var series [degree + 1]operand.Mem
	for k := range series {
		series[k] = number(1 / math.Gamma(float64(k+1)))
	}

	build.ConstraintExpr("!purego")
	build.TEXT("expAVX2", build.NOSPLIT, "func(values *float64, n int)")
	values := emit.Argument("values")
	emit.Loop("value", emit.Argument("n"), 4, func(i reg.Register) {
		r, power, k := emit.Load(floor), emit.Load(log2e), build.YMM()
		build.VMAXPD(emit.At(values, i, 8), r, r) // in this order of operands a NaN passes through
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
		build.VMOVUPD(sum, emit.At(values, i, 8))
	})
	emit.Return()
	build.Generate()
}
