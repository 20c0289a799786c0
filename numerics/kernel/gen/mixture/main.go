// Command mixture writes the AVX2 form of Mixture.At, for four points at a time.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

// The offsets of a Term's fields, and its size.
const constant, linear, mean, variance, termSize = 0, 8, 16, 24, 32

func number(x float64) operand.Mem { return emit.Constant(operand.U64(math.Float64bits(x))) }

func main() {
	build.ConstraintExpr("!purego")
	const greater = 14
	half, one, lowest, exp := number(0.5), number(1), number(math.Inf(-1)), newExp()
	build.TEXT("mixtureAVX2", build.NOSPLIT, "func(means, variances, points *float64, n int, terms *[4]float64, count int, shift float64) float64")
	means, variances, points := emit.Argument("means"), emit.Argument("variances"), emit.Argument("points")
	terms, end := emit.Argument("terms"), emit.Argument("count")
	build.IMUL3Q(operand.U32(termSize), end, end)
	shift, sum := emit.BroadcastArgument("shift"), emit.Zero()

	emit.Loop("point", emit.Argument("n"), 4, func(i reg.Register) {
		b := emit.Load(emit.At(points, i, 8))
		build.VSUBPD(shift, b, b)
		evaluate := func(k reg.Register) (logWeight, centre, spread reg.VecVirtual) {
			field := func(offset int) reg.VecVirtual { return emit.Broadcast(emit.At(terms, k, 1).Offset(offset)) }
			centre, spread, logWeight = field(mean), field(variance), build.YMM()
			build.VMULPD(b, spread, logWeight)
			build.VADDPD(logWeight, centre, centre)
			build.VFMADD132PD(half, field(linear), logWeight)
			build.VFMADD213PD(field(constant), b, logWeight)
			return logWeight, centre, spread
		}

		top, origin := emit.Load(lowest), emit.Zero()
		emit.Loop("likeliest", end, termSize, func(k reg.Register) {
			logWeight, centre, _ := evaluate(k)
			better := build.YMM()
			build.VCMPPD(operand.U8(greater), top, logWeight, better)
			build.VMAXPD(top, logWeight, top)
			build.VBLENDVPD(better, centre, origin, origin)
		})

		total, first, second := emit.Zero(), emit.Zero(), emit.Zero()
		emit.Loop("moments", end, termSize, func(k reg.Register) {
			logWeight, distance, square := evaluate(k)
			build.VSUBPD(top, logWeight, logWeight)
			build.VSUBPD(origin, distance, distance)
			build.VFMADD231PD(distance, distance, square)
			weight := exp(logWeight)
			build.VADDPD(weight, total, total)
			build.VFMADD231PD(weight, distance, first)
			build.VFMADD231PD(weight, square, second)
		})

		build.VDIVPD(total, emit.Load(one), total)
		build.VMULPD(total, first, first)
		build.VMULPD(total, second, second)
		build.VADDPD(first, origin, origin)
		build.VFNMADD231PD(first, first, second)
		build.VMOVUPD(origin, emit.At(means, i, 8))
		build.VADDPD(second, sum, sum)
		build.TESTQ(variances, variances)
		build.JZ(operand.LabelRef("stored"))
		build.VMOVUPD(second, emit.At(variances, i, 8))
		build.Label("stored")
	})

	build.Store(emit.Fold(sum, build.VADDPD), build.ReturnIndex(0))
	emit.Return()
	build.Generate()
}

// newExp returns the emitter of eˣ for x ≤ 0, which is 0 below −700. With x/ln 2 = k + f and |f| ≤ ½, the series
// of 2ᶠ to degree 11 errs by 7e-15, and the rounding of x/ln 2 is no worse than that of x itself.
func newExp() func(x reg.VecVirtual) reg.VecVirtual {
	const degree, notLess = 11, 5
	// Adding this rounds to a whole number k, and leaves k + 1023 in the lowest bits.
	rounder, floor, log2e := number(0x1.8p52+1023), number(-700), number(math.Log2E)
	var series [degree + 1]operand.Mem
	for k, coefficient := 0, 1.0; k <= degree; k, coefficient = k+1, coefficient*math.Ln2/float64(k+1) {
		series[k] = number(coefficient)
	}
	return func(x reg.VecVirtual) reg.VecVirtual {
		keep, power, square := build.YMM(), build.YMM(), build.YMM()
		build.VCMPPD(operand.U8(notLess), floor, x, keep)
		build.VANDPD(keep, x, x)
		build.VMULPD(log2e, x, x)
		build.VADDPD(rounder, x, power)
		build.VSUBPD(rounder, power, square)
		build.VSUBPD(square, x, x)
		build.VPSLLQ(operand.U8(52), power, power)
		build.VANDPD(keep, power, power)
		// The odd and the even part are summed side by side, which halves the latency.
		build.VMULPD(x, x, square)
		odd, even := emit.Load(series[degree]), emit.Load(series[degree-1])
		for k := degree - 2; k > 0; k -= 2 {
			build.VFMADD213PD(series[k], square, odd)
			build.VFMADD213PD(series[k-1], square, even)
		}
		build.VFMADD231PD(x, odd, even)
		build.VMULPD(power, even, even)
		return even
	}
}
