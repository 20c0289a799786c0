package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

// newLog returns the emitter of ln x. With x = 2^k·m for m in [√½, √2), and t = (m − 1)/(m + 1), the series of
// ln m = 2 artanh t to degree 21 errs by under 1e-18 of itself.
func newLog() function {
	const (
		degree  = 21
		oneBits = 1023 << 52
		whole   = 0x1p52 // whose lowest bits count in ones
	)
	x := emit.Extensions[0]
	toExponent, one := x.Constant(operand.U64(oneBits-math.Float64bits(math.Sqrt2/2))), number(1)
	counter, offset, ln2 := number(whole), number(whole+1023), number(math.Ln2)
	var series []operand.Mem
	for power := degree; power > 0; power -= 2 {
		series = append(series, number(2/float64(power)))
	}
	return func(m reg.VecVirtual) reg.VecVirtual {
		k := x.New(build.VPSRLQ, operand.U8(52), x.New(build.VPADDQ, toExponent, m))
		build.VPSUBQ(x.New(build.VPSLLQ, operand.U8(52), k), m, m)
		build.VPADDQ(one, m, m)
		build.VPOR(counter, k, k)
		build.VSUBPD(offset, k, k)
		t := x.New(build.VDIVPD, x.New(build.VADDPD, one, m), x.New(build.VSUBPD, one, m))
		square, sum := x.New(build.VMULPD, t, t), x.Load(series[0])
		for _, coefficient := range series[1:] {
			build.VFMADD213PD(coefficient, square, sum)
		}
		build.VMULPD(t, sum, sum)
		build.VFMADD231PD(ln2, k, sum)
		return sum
	}
}
