// Command normal writes the AVX2 normal generator. It is the Box–Muller transform of NormalState.Fill. With
// u = 2^exponent · m for m in [√½, √2), ln m = 2 artanh((m − 1)/(m + 1)). Each series is cut where its next term is below
// float32's rounding.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

func number(x float64) operand.Mem { return emit.Constant(operand.U32(math.Float32bits(float32(x)))) }

func numbers(xs ...float64) (places []operand.Mem) {
	for _, x := range xs {
		places = append(places, number(x))
	}
	return places
}

func main() {
	build.ConstraintExpr("!purego")
	var (
		one, half, grain, quarterTurn = number(1), number(0.5), number(0x1p-31), number(math.Pi / 2 * 0x1p-31)
		rootHalf, minusTwoLn2         = number(math.Sqrt2 / 2), number(-2 * math.Ln2)

		logSeries = numbers(-4.0/9, -4.0/7, -4.0/5, -4.0/3, -4)
		sinSeries = numbers(-1.0/39916800, 1.0/362880, -1.0/5040, 1.0/120, -1.0/6, 1)
		cosSeries = numbers(1.0/479001600, -1.0/3628800, 1.0/40320, -1.0/720, 1.0/24, -1.0/2, 1)
	)
	build.TEXT("normalsAVX2", build.NOSPLIT, "func(dst *float32, state *[4][4]uint64, n int)")
	dst, stored := emit.Argument("dst"), operand.Mem{Base: emit.Argument("state")}
	var state [4]reg.VecVirtual
	for k := range state {
		state[k] = emit.Load(stored.Offset(32 * k))
	}
	emit.Loop("next", emit.Argument("n"), 16, func(i reg.Register) {
		u, fine, angle, sign := draw(state), draw(state), draw(state), build.YMM()
		build.VPSLLD(operand.U8(31), u, sign)
		for _, bits := range []reg.VecVirtual{u, fine} {
			build.VPSRLD(operand.U8(1), bits, bits)
			build.VCVTDQ2PS(bits, bits)
		}
		build.VADDPS(half, fine, fine)
		build.VFMADD231PS(grain, fine, u)
		build.VMULPS(grain, u, u)

		exponent, scratch := build.YMM(), build.YMM()
		build.VPSUBD(rootHalf, u, exponent)
		build.VPSRAD(operand.U8(23), exponent, exponent)
		build.VPSLLD(operand.U8(23), exponent, scratch)
		build.VPSUBD(scratch, u, u)
		build.VCVTDQ2PS(exponent, exponent)
		build.VADDPS(one, u, scratch)
		build.VSUBPS(one, u, u)
		build.VDIVPS(scratch, u, u)
		radius := evenSeries(logSeries, u)
		build.VMULPS(u, radius, radius)
		build.VFMADD231PS(minusTwoLn2, exponent, radius)
		build.VSQRTPS(radius, radius)

		build.VCVTDQ2PS(angle, angle)
		build.VMULPS(quarterTurn, angle, angle)
		sin, cos := evenSeries(sinSeries, angle), evenSeries(cosSeries, angle)
		build.VMULPS(angle, sin, sin)
		build.VXORPS(sign, cos, cos)
		for k, coordinate := range []reg.VecVirtual{sin, cos} {
			build.VMULPS(radius, coordinate, coordinate)
			build.VMOVUPS(coordinate, emit.At(dst, i, 4).Offset(32*k))
		}
	})
	for k := range state {
		build.VMOVUPS(state[k], stored.Offset(32*k))
	}
	emit.Return()
	build.Generate()
}

// draw is one step of four xoshiro256++ generators.
func draw(s [4]reg.VecVirtual) reg.VecVirtual {
	out, shifted := build.YMM(), build.YMM()
	build.VPADDQ(s[0], s[3], out)
	rotate(out, 23)
	build.VPADDQ(s[0], out, out)
	build.VPSLLQ(operand.U8(17), s[1], shifted)
	build.VPXOR(s[0], s[2], s[2])
	build.VPXOR(s[1], s[3], s[3])
	build.VPXOR(s[2], s[1], s[1])
	build.VPXOR(s[3], s[0], s[0])
	build.VPXOR(shifted, s[2], s[2])
	rotate(s[3], 45)
	return out
}

func rotate(x reg.VecVirtual, left uint8) {
	wrapped := build.YMM()
	build.VPSRLQ(operand.U8(64-left), x, wrapped)
	build.VPSLLQ(operand.U8(left), x, x)
	build.VPOR(wrapped, x, x)
}

// evenSeries evaluates a polynomial in x², highest coefficient first.
func evenSeries(coefficients []operand.Mem, x reg.VecVirtual) reg.VecVirtual {
	square, sum := build.YMM(), emit.Load(coefficients[0])
	build.VMULPS(x, x, square)
	for _, coefficient := range coefficients[1:] {
		build.VFMADD213PS(coefficient, square, sum)
	}
	return sum
}
