// Command grid writes the vector forms of Grid.Sum. They take eight nodes at a time.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

const lanes = 8

func main() {
	build.ConstraintExpr("!purego")
	for _, x := range emit.Extensions {
		gridSums(x)
	}
	build.Generate()
}

func gridSums(x emit.Extension) {
	one := x.Number(1)
	build.TEXT("gridSums"+x.Name, build.NOSPLIT, "func(sums *[4]float64, weights, totals *float64, nodes int, values, odds, ratios *float64, count int)")
	weights, totals, nodes := emit.Argument("weights"), emit.Argument("totals"), emit.Argument("nodes")
	values, odds, ratios, end := emit.Argument("values"), emit.Argument("odds"), emit.Argument("ratios"), emit.Argument("count")
	build.SHLQ(operand.U8(3), end) // k counts the bytes of values
	oddsOf := func(k reg.Register, part int) operand.Mem { return emit.At(odds, k, lanes).Offset(part * x.Bytes) }
	zeros := func() (parts []reg.VecVirtual) {
		for range 8 * lanes / x.Bytes {
			parts = append(parts, x.Zero())
		}
		return parts
	}
	product := func(a operand.Op, b reg.VecVirtual) reg.VecVirtual { return x.New(build.VMULPD, a, b) }
	sums := emit.NewMomentSums()

	emit.Loop("node", nodes, lanes, func(i reg.Register) {
		ofNode := func(base reg.Register, part int) operand.Mem { return emit.At(base, i, 8).Offset(part * x.Bytes) }
		share, mean := zeros(), zeros()
		emit.Loop("mean", end, 8, func(k reg.Register) {
			value := x.Broadcast(emit.At(values, k, 1))
			for part := range share {
				own := x.Load(oddsOf(k, part))
				build.VADDPD(own, share[part], share[part])
				build.VFMADD231PD(own, value, mean[part])
			}
		})
		for part := range share {
			build.VMOVUPD(share[part], ofNode(totals, part))
			build.VDIVPD(share[part], x.Load(one), share[part])
			build.VMULPD(share[part], mean[part], mean[part])
		}

		second, third := zeros(), zeros()
		emit.Loop("moments", end, 8, func(k reg.Register) {
			for part := range share {
				own, distance := x.Load(oddsOf(k, part)), x.Broadcast(emit.At(values, k, 1))
				build.VMOVUPD(product(x.Broadcast(emit.At(ratios, k, 1)), own), oddsOf(k, part))
				build.VSUBPD(mean[part], distance, distance)
				square := product(distance, product(distance, own))
				build.VADDPD(square, second[part], second[part])
				build.VFMADD231PD(square, distance, third[part])
			}
		})

		for part := range share {
			weight := product(ofNode(totals, part), x.Load(ofNode(weights, part)))
			sums.Add(x, weight, mean[part], product(share[part], second[part]), product(share[part], third[part]))
		}
	})
	sums.Store(emit.Argument("sums"))
	emit.Return()
}
