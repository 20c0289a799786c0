// Command rows writes the vector loops over float32 rows. Each takes a positive multiple of its step as n.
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
	step        = 16 // entries of a row at a time
	sliceHeader = 24 // bytes
)

func main() {
	build.ConstraintExpr("!purego")
	for _, x := range emit.Extensions {
		build.TEXT("sweep"+x.Name, build.NOSPLIT, "func(rows *[]float32, count, offset, n int, dst *float32, weights *float64, x *float32, dots *float64)")
		unless("dst", "adds", func() { sweep{x, false, true}.forEachCount() })
		unless("x", "both", func() { sweep{x, true, false}.forEachCount() })
		sweep{x, true, true}.forEachCount()
	}
	build.Generate()
}

// unless writes a body that runs, and returns, where a pointer argument is nil.
func unless(argument, label string, body func()) {
	pointer := emit.Argument(argument)
	build.TESTQ(pointer, pointer)
	build.JNZ(operand.LabelRef(label))
	body()
	build.Label(label)
}

// sweep is a loop over some rows that adds them to a vector, takes their products with another, or both.
type sweep struct {
	emit.Extension
	adds, multiplies bool
}

// forEachCount writes one loop for each count of rows, from 1 to group.
func (s sweep) forEachCount() {
	given := emit.Argument("count")
	for count := 1; count < group; count++ {
		more := s.label("above", count)
		build.CMPQ(given, operand.U8(count))
		build.JGT(operand.LabelRef(more))
		s.loop(count)
		build.Label(more)
	}
	s.loop(group)
}

func (s sweep) label(name string, count int) string {
	return fmt.Sprintf("%s%d_%t_%t", name, count, s.adds, s.multiplies)
}

// loop sums each product in sixteen lanes, whatever the extension, so that all give the same bits.
func (s sweep) loop(count int) {
	rows, dst, x, given := rowStarts(count), emit.Argument("dst"), emit.Argument("x"), emit.Argument("weights")
	vectors := 4 * step / s.Bytes
	weights, sums := make([]reg.VecVirtual, count), make([][]reg.VecVirtual, count)
	for k := range rows {
		if s.adds {
			weights[k] = s.Zero()
			build.VCVTSD2SS(operand.Mem{Base: given, Disp: 8 * k}, weights[k].AsX(), weights[k].AsX())
			build.VBROADCASTSS(weights[k].AsX(), weights[k])
		}
		for s.multiplies && len(sums[k]) < vectors {
			sums[k] = append(sums[k], s.Zero())
		}
	}
	emit.Loop(s.label("next", count), emit.Argument("n"), step, func(i reg.Register) {
		for part := range vectors {
			at := func(base reg.Register) operand.Mem { return emit.At(base, i, 4).Offset(s.Bytes * part) }
			var sum, values reg.VecVirtual
			if s.adds {
				sum = s.Load(at(dst))
			}
			if s.multiplies {
				values = s.Load(at(x))
			}
			for k, row := range rows {
				entries := s.Load(at(row))
				if s.adds {
					build.VFMADD231PS(entries, weights[k], sum)
				}
				if s.multiplies {
					build.VFMADD231PS(entries, values, sums[k][part])
				}
			}
			if s.adds {
				build.VMOVUPS(sum, at(dst))
			}
		}
	})
	if s.multiplies {
		s.addTotals(sums)
	}
	emit.Return()
}

// addTotals adds the sum of each row's sixteen lanes to its product.
func (s sweep) addTotals(sums [][]reg.VecVirtual) {
	dots := emit.Argument("dots")
	for k, lanes := range sums {
		halves := lanes
		if s.IsWide() {
			halves = s.Halves(lanes[0])
		}
		build.VADDPS(halves[0], halves[1], halves[1])
		dot, place := total(halves[1]), operand.Mem{Base: dots, Disp: 8 * k}
		build.VCVTSS2SD(dot, dot, dot)
		build.VADDSD(place, dot, dot)
		build.VMOVSD(dot, place)
	}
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
