// Command panel writes the kernels on panels: rows of 16 float64.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

const lanes, rowBytes, ymmBytes = 16, 128, 32

// row is one row of a panel, in registers.
type row [rowBytes / ymmBytes]reg.VecVirtual

func main() {
	build.ConstraintExpr("!purego")
	// 8 sums are as many as two FMA units of latency 4 keep busy. With 16, the loads no longer hold them up.
	addProduct("addProductAVX2", 4, ymmBytes, build.YMM)
	addProduct("addProductAVX512", 8, 2*ymmBytes, build.ZMM)
	multiplyAbove()
	kronecker()
	marginals()
	build.Generate()
}

// addProduct sums the product in registers, one tile after another. A tile is two vectors wide.
func addProduct(name string, tileRows, vectorBytes int, vector func() reg.VecVirtual) {
	build.TEXT(name, build.NOSPLIT, "func(c, a, b *float64, depth int)")
	c, a, b, depth := emit.Argument("c"), emit.Argument("a"), emit.Argument("b"), emit.Argument("depth")
	repeat("band", operand.U32(lanes/tileRows), func() {
		column := build.GP64()
		build.XORQ(column, column)
		repeat("tile", operand.U32(rowBytes/(2*vectorBytes)), func() {
			sums := make([][2]reg.VecVirtual, tileRows)
			for i := range sums {
				for j := range sums[i] {
					sums[i][j] = vector()
					build.VXORPD(sums[i][j], sums[i][j], sums[i][j])
				}
			}
			left, right := cursor(a), cursor(b)
			build.ADDQ(column, right)
			repeat("step", depth, func() {
				factors := [2]reg.VecVirtual{vector(), vector()}
				for j, factor := range factors {
					build.VMOVUPD(operand.Mem{Base: right, Disp: j * vectorBytes}, factor)
				}
				for i := range sums {
					entry := vector()
					build.VBROADCASTSD(operand.Mem{Base: left, Disp: 8 * i}, entry)
					for j, factor := range factors {
						build.VFMADD231PD(factor, entry, sums[i][j])
					}
				}
				nextRow(left, right)
			})
			for i := range sums {
				for j, sum := range sums[i] {
					place := emit.At(c, column, 1).Offset(i*rowBytes + j*vectorBytes)
					build.VADDPD(place, sum, sum)
					build.VMOVUPD(sum, place)
				}
			}
			build.ADDQ(operand.U32(2*vectorBytes), column)
		})
		build.ADDQ(operand.U32(8*tileRows), a)
		build.ADDQ(operand.U32(rowBytes*tileRows), c)
	})
	emit.Return()
}

func multiplyAbove() {
	build.TEXT("multiplyAboveAVX2", build.NOSPLIT, "func(dst, by *float64, least float64, rows int)")
	dst, by, least := emit.Argument("dst"), emit.Argument("by"), loadLeast()
	repeat("row", emit.Argument("rows"), func() {
		storeProduct(dst, dst, loadRow(by), least)
		nextRow(dst, by)
	})
	emit.Return()
}

func kronecker() {
	build.TEXT("kroneckerAVX2", build.NOSPLIT, "func(dst, low, high *float64, least float64, lows, highs int)")
	dst, firstLow, high, lows, least := emit.Argument("dst"), emit.Argument("low"), emit.Argument("high"), emit.Argument("lows"), loadLeast()
	repeat("high", emit.Argument("highs"), func() {
		factor, low := loadRow(high), cursor(firstLow)
		repeat("low", lows, func() {
			storeProduct(dst, low, factor, least)
			nextRow(dst, low)
		})
		nextRow(high)
	})
	emit.Return()
}

func marginals() {
	build.TEXT("marginalsAVX2", build.NOSPLIT, "func(low, high, joint *float64, lows, highs int)")
	firstLow, high, joint, lows := emit.Argument("low"), emit.Argument("high"), emit.Argument("joint"), emit.Argument("lows")
	repeat("high", emit.Argument("highs"), func() {
		sum, low := row{emit.Zero(), emit.Zero(), emit.Zero(), emit.Zero()}, cursor(firstLow)
		repeat("low", lows, func() {
			for j, x := range loadRow(joint) {
				build.VADDPD(x, sum[j], sum[j])
				build.VADDPD(part(low, j), x, x)
				build.VMOVUPD(x, part(low, j))
			}
			nextRow(joint, low)
		})
		for j := range sum {
			build.VMOVUPD(sum[j], part(high, j))
		}
		nextRow(high)
	})
	emit.Return()
}

// storeProduct writes factor times the row at source to dst, with 0 for the products below least.
func storeProduct(dst, source reg.Register, factor row, least reg.VecVirtual) {
	const notLess = 5 // true for NaN too, as in the Go twin
	for j := range factor {
		product, kept := build.YMM(), build.YMM()
		build.VMULPD(part(source, j), factor[j], product)
		build.VCMPPD(operand.U8(notLess), least, product, kept)
		build.VANDPD(kept, product, product)
		build.VMOVUPD(product, part(dst, j))
	}
}

func loadLeast() reg.VecVirtual {
	least := build.YMM()
	build.VBROADCASTSD(build.Load(build.Param("least"), build.XMM()), least)
	return least
}

func loadRow(base reg.Register) (r row) {
	for j := range r {
		r[j] = emit.Load(part(base, j))
	}
	return r
}

func part(base reg.Register, j int) operand.Mem { return operand.Mem{Base: base, Disp: j * ymmBytes} }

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
