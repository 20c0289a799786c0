// Command grid writes the AVX2 form of Grid.Sum. It takes eight nodes at a time, as two vectors.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

const lanes, vectorBytes = 8, 32

type pair = [2]reg.VecVirtual

func zeros() pair { return pair{emit.Zero(), emit.Zero()} }

func product(a operand.Op, b reg.VecVirtual) reg.VecVirtual {
	result := build.YMM()
	build.VMULPD(a, b, result)
	return result
}

func main() {
	build.ConstraintExpr("!purego")
	build.TEXT("gridSumsAVX2", build.NOSPLIT, "func(sums *[4]float64, weights, totals *float64, nodes int, values, odds, ratios *float64, count int)")
	weights, totals, nodes := emit.Argument("weights"), emit.Argument("totals"), emit.Argument("nodes")
	values, odds, ratios, end := emit.Argument("values"), emit.Argument("odds"), emit.Argument("ratios"), emit.Argument("count")
	build.SHLQ(operand.U8(3), end) // k counts the bytes of values
	oddsOf := func(k reg.Register, half int) operand.Mem { return emit.At(odds, k, lanes).Offset(half * vectorBytes) }
	one := emit.Constant(operand.U64(math.Float64bits(1)))
	sums := emit.NewMomentSums()

	emit.Loop("node", nodes, lanes, func(i reg.Register) {
		ofNode := func(base reg.Register, half int) operand.Mem { return emit.At(base, i, 8).Offset(half * vectorBytes) }
		share, mean := zeros(), zeros()
		emit.Loop("mean", end, 8, func(k reg.Register) {
			value := emit.Broadcast(emit.At(values, k, 1))
			for half := range share {
				own := emit.Load(oddsOf(k, half))
				build.VADDPD(own, share[half], share[half])
				build.VFMADD231PD(own, value, mean[half])
			}
		})
		for half := range share {
			build.VMOVUPD(share[half], ofNode(totals, half))
			build.VDIVPD(share[half], emit.Load(one), share[half])
			build.VMULPD(share[half], mean[half], mean[half])
		}

		second, third := zeros(), zeros()
		emit.Loop("moments", end, 8, func(k reg.Register) {
			for half := range share {
				own, distance := emit.Load(oddsOf(k, half)), emit.Broadcast(emit.At(values, k, 1))
				build.VMOVUPD(product(emit.Broadcast(emit.At(ratios, k, 1)), own), oddsOf(k, half))
				build.VSUBPD(mean[half], distance, distance)
				square := product(distance, product(distance, own))
				build.VADDPD(square, second[half], second[half])
				build.VFMADD231PD(square, distance, third[half])
			}
		})

		for half := range share {
			weight := product(ofNode(totals, half), emit.Load(ofNode(weights, half)))
			sums.Add(weight, mean[half], product(share[half], second[half]), product(share[half], third[half]))
		}
	})
	sums.Store(emit.Argument("sums"))
	emit.Return()
	build.Generate()
}
