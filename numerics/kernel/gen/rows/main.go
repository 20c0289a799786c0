// Command rows writes the AVX2 loops over float32 rows. Each takes a positive multiple of its step as n.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

const (
	group       = 4  // rows read side by side
	sliceHeader = 24 // bytes
)

func main() {
	build.ConstraintExpr("!purego")
	forEachCount("dotsAVX2", "func(sums *float64, rows *[]float32, count, offset int, x *float32, n int)", dots)
	forEachCount("addRowsAVX2", "func(dst *float32, rows *[]float32, count, offset int, weights *float64, n int)", addRows)
	symmetric()
	build.Generate()
}

// forEachCount writes a function with one body for each count of rows, from 1 to group.
func forEachCount(name, signature string, body func(count int)) {
	build.TEXT(name, build.NOSPLIT, signature)
	given := emit.Argument("count")
	for count := 1; count < group; count++ {
		more := fmt.Sprint("above", count)
		build.CMPQ(given, operand.U8(count))
		build.JGT(operand.LabelRef(more))
		body(count)
		build.Label(more)
	}
	body(group)
}

// rowStarts returns &rows[k][offset].
func rowStarts(count int) []reg.Register {
	headers, offset := emit.Argument("rows"), emit.Argument("offset")
	starts := make([]reg.Register, count)
	for k := range starts {
		starts[k] = build.GP64()
		build.MOVQ(operand.Mem{Base: headers, Disp: sliceHeader * k}, starts[k])
		build.LEAQ(emit.At(starts[k], offset, 4), starts[k])
	}
	return starts
}

// total sums the lanes of v into its lowest one.
func total(v reg.VecVirtual) reg.Register {
	low, high := v.AsX(), build.XMM()
	build.VEXTRACTF128(operand.U8(1), v, high)
	build.VADDPS(high, low, low)
	build.VHADDPS(low, low, low)
	build.VHADDPS(low, low, low)
	return low
}

func dots(count int) {
	rows, x := rowStarts(count), emit.Argument("x")
	sums := make([][2]reg.VecVirtual, count)
	for k := range sums {
		sums[k] = [2]reg.VecVirtual{emit.Zero(), emit.Zero()}
	}
	emit.Loop(fmt.Sprint("next", count), emit.Argument("n"), 16, func(i reg.Register) {
		for half := range 2 {
			values := emit.Load(emit.At(x, i, 4).Offset(32 * half))
			for k, row := range rows {
				build.VFMADD231PS(emit.At(row, i, 4).Offset(32*half), values, sums[k][half])
			}
		}
	})
	out := emit.Argument("sums")
	for k, sum := range sums {
		build.VADDPS(sum[1], sum[0], sum[0])
		dot, place := total(sum[0]), operand.Mem{Base: out, Disp: 8 * k}
		build.VCVTSS2SD(dot, dot, dot)
		build.VADDSD(place, dot, dot)
		build.VMOVSD(dot, place)
	}
	emit.Return()
}

func addRows(count int) {
	rows, dst, given := rowStarts(count), emit.Argument("dst"), emit.Argument("weights")
	weights := make([]reg.VecVirtual, count)
	for k := range weights {
		weights[k] = emit.Zero()
		build.VCVTSD2SS(operand.Mem{Base: given, Disp: 8 * k}, weights[k].AsX(), weights[k].AsX())
		build.VBROADCASTSS(weights[k].AsX(), weights[k])
	}
	emit.Loop(fmt.Sprint("next", count), emit.Argument("n"), 16, func(i reg.Register) {
		for half := range 2 {
			place := emit.At(dst, i, 4).Offset(32 * half)
			sum := emit.Load(place)
			for k, row := range rows {
				build.VFMADD231PS(emit.At(row, i, 4).Offset(32*half), weights[k], sum)
			}
			build.VMOVUPS(sum, place)
		}
	})
	emit.Return()
}

// symmetric multiplies a group of packed rows with x and, from the same loads, their mirror images with the
// group's own entries of x. It starts at the given column, which the first row has at packed[column]; the
// next row has it stride entries on, and each stride is one shorter than the last.
func symmetric() {
	build.TEXT("symmetricAVX2", build.NOSPLIT, "func(y, packed, x *float32, stride, column, n int)")
	y, x, stride, column := emit.Argument("y"), emit.Argument("x"), emit.Argument("stride"), emit.Argument("column")
	from := func(base, skip reg.Register) reg.Register {
		moved := build.GP64()
		build.LEAQ(emit.At(base, skip, 4), moved)
		return moved
	}
	rows := []reg.Register{from(emit.Argument("packed"), column)}
	var sums, own [group]reg.VecVirtual
	for k := range group {
		sums[k], own[k] = emit.Zero(), build.YMM()
		build.VBROADCASTSS(operand.Mem{Base: x, Disp: 4 * k}, own[k])
		if k > 0 {
			rows = append(rows, from(rows[k-1], stride))
			build.DECQ(stride)
		}
	}
	xs, ys := from(x, column), from(y, column)
	emit.Loop("next", emit.Argument("n"), 16, func(i reg.Register) {
		for half := range 2 {
			at := func(base reg.Register) operand.Mem { return emit.At(base, i, 4).Offset(32 * half) }
			values, mirrored := emit.Load(at(xs)), emit.Load(at(ys))
			for k, row := range rows {
				entries := emit.Load(at(row))
				build.VFMADD231PS(entries, values, sums[k])
				build.VFMADD231PS(entries, own[k], mirrored)
			}
			build.VMOVUPS(mirrored, at(ys))
		}
	})
	for k, sum := range sums {
		dot, place := total(sum), operand.Mem{Base: y, Disp: 4 * k}
		build.VADDSS(place, dot, dot)
		build.VMOVSS(dot, place)
	}
	emit.Return()
}
