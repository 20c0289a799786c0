package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

func weigh(exp func(reg.VecVirtual) reg.VecVirtual) {
	build.TEXT("weighAVX2", build.NOSPLIT, "func(weights, values, logMasses *float64, n int, tilt *[5]float64, floor float64) (top, total, first, second float64)")
	weights, values, logMasses, n, tilt := emit.Argument("weights"), emit.Argument("values"), emit.Argument("logMasses"), emit.Argument("n"), emit.Argument("tilt")
	member := func(index int) reg.VecVirtual { return emit.Broadcast(operand.Mem{Base: tilt, Disp: 8 * index}) }
	origin, field, precision, scale, noise := member(0), member(1), member(2), member(3), member(4)
	top, half := emit.BroadcastArgument("floor"), emit.Load(number(0.5))
	build.VMULPD(half, precision, precision)

	emit.Loop("exponent", n, 4, func(i reg.Register) {
		own, shift, slope, logWeight := emit.Load(emit.At(values, i, 8)), build.YMM(), build.YMM(), emit.Load(emit.At(logMasses, i, 8))
		build.VSUBPD(origin, own, shift)
		build.VADDPD(origin, own, own)
		build.VMULPD(scale, own, own)
		build.VMULPD(shift, own, own)
		addGain := func(amount, pull, resistance reg.VecVirtual) {
			build.VMOVAPD(pull, slope)
			build.VFNMADD231PD(amount, resistance, slope)
			build.VFMADD231PD(amount, slope, logWeight)
		}
		addGain(shift, field, precision)
		addGain(own, noise, half)
		build.VMAXPD(top, logWeight, top)
		build.VMOVUPD(logWeight, emit.At(weights, i, 8))
	})
	largest := emit.Fold(top, build.VMAXPD)
	build.Store(largest, build.ReturnIndex(0))
	top = emit.Broadcast(largest)

	total, first, second := emit.Zero(), emit.Zero(), emit.Zero()
	emit.Loop("moments", n, 4, func(i reg.Register) {
		logWeight, shift := emit.Load(emit.At(weights, i, 8)), emit.Load(emit.At(values, i, 8))
		build.VSUBPD(top, logWeight, logWeight)
		build.VSUBPD(origin, shift, shift)
		weight := exp(logWeight)
		build.VMOVUPD(weight, emit.At(weights, i, 8))
		build.VADDPD(weight, total, total)
		build.VMULPD(shift, weight, weight)
		build.VADDPD(weight, first, first)
		build.VFMADD231PD(shift, weight, second)
	})
	for i, sum := range []reg.VecVirtual{total, first, second} {
		build.Store(emit.Fold(sum, build.VADDPD), build.ReturnIndex(1+i))
	}
	emit.Return()
}
