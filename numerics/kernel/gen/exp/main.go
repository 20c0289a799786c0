// Command exp writes the vector forms of Exp, Expm1, Log, Stretch.Sum and Atoms.Weigh.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

var number = emit.Extensions[0].Number

func main() {
	build.ConstraintExpr("!purego")
	exp, expm1 := newExp(emit.Extensions[0])
	inPlace("expAVX2", exp)
	inPlace("expm1AVX2", expm1)
	inPlace("logAVX2", newLog())
	weigh(exp)
	stretch(emit.Extensions[0], exp)
	wideExp, _ := newExp(emit.Extensions[1])
	stretch(emit.Extensions[1], wideExp)
	build.Generate()
}

// function emits a function of a vector, and may overwrite the vector.
type function = func(x reg.VecVirtual) reg.VecVirtual

func inPlace(name string, f function) {
	build.TEXT(name, build.NOSPLIT, "func(values *float64, n int)")
	values := emit.Argument("values")
	emit.Loop("value", emit.Argument("n"), 4, func(i reg.Register) {
		build.VMOVUPD(f(emit.Load(emit.At(values, i, 8))), emit.At(values, i, 8))
	})
	emit.Return()
}

// newExp returns the emitters of eˣ and eˣ − 1. With x = k·ln 2 + r and |r| ≤ ½·ln 2, the series of eʳ to degree 13 errs
// by 5e-18. Subtracting k·ln 2 in two fused steps leaves r exact to rounding however large k is, which the
// denoiser's cheaper form does not.
func newExp(x emit.Extension) (exp, expm1 function) {
	const (
		degree  = 13
		ln2Head = 0x1.62e42fefa39efp-1
		// Adding this rounds to a whole number k, and leaves k + 1023 in the lowest bits.
		rounder = 0x1.8p52 + 1023
	)
	// At these two limits k + 1023 is the exponent field of 0 and of +∞.
	floor, ceiling, largest := x.Number(-709), x.Number(710), x.Number(math.MaxFloat64)
	log2e, magic, head, tail := x.Number(math.Log2E), x.Number(rounder), x.Number(ln2Head), x.Number(math.Ln2-ln2Head)
	var series [degree + 1]operand.Mem
	for k := range series {
		series[k] = x.Number(1 / math.Gamma(float64(k+1)))
	}
	// split replaces x by r, and returns 2^k and (eʳ − 1)/r.
	split := func(r reg.VecVirtual) (power, sum reg.VecVirtual) {
		power, k := x.Load(log2e), x.Vector()
		build.VMAXPD(r, x.Load(floor), r) // in this order of operands a NaN passes through
		build.VMINPD(r, x.Load(ceiling), r)
		build.VFMADD213PD(magic, r, power)
		build.VSUBPD(magic, power, k)
		build.VFNMADD231PD(head, k, r)
		build.VFNMADD231PD(tail, k, r)
		build.VPSLLQ(operand.U8(52), power, power)
		// The odd and the even part are summed side by side, which halves the latency.
		square, sum, even := x.Vector(), x.Load(series[degree]), x.Load(series[degree-1])
		build.VMULPD(r, r, square)
		for term := degree - 2; term > 1; term -= 2 {
			build.VFMADD213PD(series[term], square, sum)
			build.VFMADD213PD(series[term-1], square, even)
		}
		build.VFMADD213PD(even, r, sum)
		build.VFMADD213PD(series[1], r, sum)
		return power, sum
	}
	exp = func(r reg.VecVirtual) reg.VecVirtual {
		power, sum := split(r)
		build.VFMADD213PD(series[0], r, sum)
		build.VMULPD(power, sum, sum)
		return sum
	}
	// It is 2^k·(eʳ − 1) + (2^k − 1). Where 2^k is +∞, so is the second term alone.
	expm1 = func(r reg.VecVirtual) reg.VecVirtual {
		power, sum := split(r)
		rest := x.Vector()
		build.VSUBPD(series[0], power, rest)
		build.VMULPD(r, sum, sum)
		build.VMINPD(power, x.Load(largest), power)
		build.VFMADD213PD(rest, power, sum)
		return sum
	}
	return exp, expm1
}
