package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

const (
	nodesSize = 192
	// The offsets of a Rival's fields, and its size.
	evidence0, evidence1, evidence2, mean, rate, variance, mass, rivalSize = 0, 8, 16, 24, 32, 40, 48, 56
	// The offsets of a Stretch's Half, and of the first of its four rows.
	half, places = rivalSize, rivalSize + 8
)

// stretch writes Stretch.Sum.
func stretch(x emit.Extension, exp function) {
	one, two := x.Number(1), x.Number(2)
	build.TEXT("stretch"+x.Name, build.NOSPLIT, "func(sums *[4]float64, stretch, rule *float64, rivals [][7]float64)")
	own, rule := emit.Argument("stretch"), emit.Argument("rule")
	rivals, end := build.Load(build.Param("rivals").Base(), build.GP64()), build.Load(build.Param("rivals").Len(), build.GP64())
	build.IMUL3Q(operand.U32(rivalSize), end, end)
	size := build.GP64()
	build.MOVQ(operand.U32(nodesSize), size)
	evaluate := func(rival operand.Mem, t reg.VecVirtual) (weight, centre reg.VecVirtual) {
		weight = x.Broadcast(rival.Offset(evidence2))
		build.VFMADD213PD(x.Broadcast(rival.Offset(evidence1)), t, weight)
		build.VFMADD213PD(x.Broadcast(rival.Offset(evidence0)), t, weight)
		weight, centre = exp(weight), x.Broadcast(rival.Offset(mean))
		build.VFMADD231PD(x.Broadcast(rival.Offset(rate)), t, centre)
		build.VMULPD(x.Broadcast(rival.Offset(mass)), weight, weight)
		return weight, centre
	}
	lead, sums := operand.Mem{Base: own}, emit.NewMomentSums()
	emit.Loop("node", size, uint8(x.Bytes), func(i reg.Register) {
		at := func(base reg.Register, offset int) operand.Mem { return emit.At(base, i, 1).Offset(offset) }
		t := x.New(build.VMULPD, at(rule, 0), x.Broadcast(lead.Offset(half)))
		total, first, second, third := x.Load(one), x.Zero(), x.Broadcast(lead.Offset(variance)), x.Zero()
		build.TESTQ(end, end)
		build.JZ(operand.LabelRef("alone"))
		emit.Loop("rival", end, rivalSize, func(k reg.Register) {
			weight, centre := evaluate(emit.At(rivals, k, 1), t)
			within := x.Broadcast(emit.At(rivals, k, 1).Offset(variance))
			square := x.Load(within)
			build.VFMADD231PD(centre, centre, square)
			build.VADDPD(weight, total, total)
			build.VFMADD231PD(weight, centre, first)
			build.VFMADD231PD(weight, square, second)
			build.VFMADD132PD(two, square, within)
			build.VFMADD231PD(weight, x.New(build.VMULPD, centre, within), third)
		})
		build.Label("alone")
		weight, centre := evaluate(lead, t)
		build.VMULPD(total, weight, weight)
		build.VMULPD(x.New(build.VMULPD, at(rule, nodesSize), x.Broadcast(lead.Offset(half))), weight, weight)
		share := x.New(build.VDIVPD, total, x.Load(one))
		for _, moment := range []reg.VecVirtual{first, second, third} {
			build.VMULPD(share, moment, moment)
		}
		for field, value := range []reg.VecVirtual{t, weight, total, first} {
			build.VMOVUPD(value, at(own, places+field*nodesSize))
		}
		// With the mean a, σ = m₂ − a² and M₃ = m₃ − a·(2σ + m₂).
		spread := x.Load(second)
		build.VFNMADD231PD(first, first, spread)
		build.VFMADD231PD(two, spread, second)
		build.VFNMADD231PD(first, second, third)
		sums.Add(x, weight, x.New(build.VADDPD, first, centre), spread, third)
	})
	sums.Store(emit.Argument("sums"))
	emit.Return()
}
