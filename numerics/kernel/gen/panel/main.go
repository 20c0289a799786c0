// Command panel writes the kernels on panels: rows of 16 float64.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

const lanes, rowBytes = 16, 128

// extension is a set of vector instructions, with the shape of tile that suits it.
type extension struct {
	emit.Extension
	// tileRows is half the sums of a tile. Two FMA units of latency 4 keep 8 busy; with 16, the loads no longer hold them up.
	tileRows int
}

func main() {
	build.ConstraintExpr("!purego")
	for _, x := range []extension{{emit.Extensions[0], 4}, {emit.Extensions[1], 8}} {
		x.addProduct()
		x.multiplyAbove()
		x.kronecker()
		x.marginals()
	}
	build.Generate()
}

// addProduct sums the product in registers, one tile after another. A tile is two vectors wide.
func (x extension) addProduct() {
	build.TEXT("addProduct"+x.Name, build.NOSPLIT, "func(c, a, b *[16]float64, depth int)")
	c, a, b, depth := emit.Argument("c"), emit.Argument("a"), emit.Argument("b"), emit.Argument("depth")
	repeat("band", operand.U32(lanes/x.tileRows), func() {
		column := cursor(operand.U32(0))
		repeat("tile", operand.U32(rowBytes/(2*x.Bytes)), func() {
			sums, left, right := x.zeros(2*x.tileRows), cursor(a), cursor(b)
			build.ADDQ(column, right)
			repeat("step", depth, func() {
				factors := x.load(right, 2)
				for i := range x.tileRows {
					entry := x.Vector()
					build.VBROADCASTSD(operand.Mem{Base: left, Disp: 8 * i}, entry)
					for j, factor := range factors {
						build.VFMADD231PD(factor, entry, sums[2*i+j])
					}
				}
				nextRow(left, right)
			})
			for at, sum := range sums {
				place := emit.At(c, column, 1).Offset(at/2*rowBytes + at%2*x.Bytes)
				build.VADDPD(place, sum, sum)
				build.VMOVUPD(sum, place)
			}
			build.ADDQ(operand.U32(2*x.Bytes), column)
		})
		build.ADDQ(operand.U32(8*x.tileRows), a)
		build.ADDQ(operand.U32(rowBytes*x.tileRows), c)
	})
	emit.Return()
}

func (x extension) multiplyAbove() {
	build.TEXT("multiplyAbove"+x.Name, build.NOSPLIT, "func(dst, by *[16]float64, least float64, rows int)")
	dst, by, least := emit.Argument("dst"), emit.Argument("by"), x.loadLeast()
	repeat("row", emit.Argument("rows"), func() {
		x.storeProduct(dst, dst, x.load(by, x.perRow()), least)
		nextRow(dst, by)
	})
	emit.Return()
}

func (x extension) kronecker() {
	build.TEXT("kronecker"+x.Name, build.NOSPLIT, "func(dst, low, high *[16]float64, least float64, lows, highs int)")
	dst, firstLow, high, lows, least := emit.Argument("dst"), emit.Argument("low"), emit.Argument("high"), emit.Argument("lows"), x.loadLeast()
	repeat("high", emit.Argument("highs"), func() {
		factor, low := x.load(high, x.perRow()), cursor(firstLow)
		repeat("low", lows, func() {
			x.storeProduct(dst, low, factor, least)
			nextRow(dst, low)
		})
		nextRow(high)
	})
	emit.Return()
}

func (x extension) marginals() {
	build.TEXT("marginals"+x.Name, build.NOSPLIT, "func(low, high, joint *[16]float64, lows, highs int)")
	firstLow, high, joint, lows := emit.Argument("low"), emit.Argument("high"), emit.Argument("joint"), emit.Argument("lows")
	repeat("high", emit.Argument("highs"), func() {
		sums, low := x.zeros(x.perRow()), cursor(firstLow)
		repeat("low", lows, func() {
			for j, term := range x.load(joint, x.perRow()) {
				build.VADDPD(term, sums[j], sums[j])
				build.VADDPD(x.part(low, j), term, term)
				build.VMOVUPD(term, x.part(low, j))
			}
			nextRow(joint, low)
		})
		for j, sum := range sums {
			build.VMOVUPD(sum, x.part(high, j))
		}
		nextRow(high)
	})
	emit.Return()
}

// storeProduct writes factor times the row at source to dst, with 0 for the products below least.
func (x extension) storeProduct(dst, source reg.Register, factor []reg.VecVirtual, least reg.VecVirtual) {
	const notLess = operand.U8(5) // true for NaN too, as in the Go twin
	for j := range factor {
		product := x.Vector()
		build.VMULPD(x.part(source, j), factor[j], product)
		if x.IsWide() {
			kept := build.K()
			build.VCMPPD(notLess, least, product, kept)
			build.VMOVAPD_Z(product, kept, product)
		} else {
			kept := x.Vector()
			build.VCMPPD(notLess, least, product, kept)
			build.VANDPD(kept, product, product)
		}
		build.VMOVUPD(product, x.part(dst, j))
	}
}

func (x extension) loadLeast() reg.VecVirtual {
	least := x.Vector()
	build.VBROADCASTSD(build.Load(build.Param("least"), build.XMM()), least)
	return least
}

func (x extension) load(base reg.Register, count int) (vectors []reg.VecVirtual) {
	for j := range count {
		vectors = append(vectors, x.Vector())
		build.VMOVUPD(x.part(base, j), vectors[j])
	}
	return vectors
}

func (x extension) zeros(count int) (vectors []reg.VecVirtual) {
	for j := range count {
		vectors = append(vectors, x.Vector())
		build.VXORPD(vectors[j], vectors[j], vectors[j])
	}
	return vectors
}

func (x extension) perRow() int { return rowBytes / x.Bytes }

func (x extension) part(base reg.Register, j int) operand.Mem {
	return operand.Mem{Base: base, Disp: j * x.Bytes}
}

func nextRow(cursors ...reg.Register) {
	for _, c := range cursors {
		build.ADDQ(operand.U32(rowBytes), c)
	}
}

func cursor(from operand.Op) reg.Register {
	c := build.GP64()
	build.MOVQ(from, c)
	return c
}

// repeat runs body count times, and at least once.
func repeat(label string, count operand.Op, body func()) {
	left := cursor(count)
	build.Label(label)
	body()
	build.DECQ(left)
	build.JNZ(operand.LabelRef(label))
}
