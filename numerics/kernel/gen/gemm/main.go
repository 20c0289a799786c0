// Command gemm writes the tiles of the float64 matrix product, and the entrywise product.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The factors come in interleaved panels of 4 rows and of 8 columns.
const panelRows, panelBytes, vectors = 4, 64, 2

func main() {
	build.ConstraintExpr("!purego")
	// 8 sums are as many as two FMA units of latency 4 keep busy. With 16, the loads no longer hold them up.
	tile("gemmTileAVX2", 1, 32, build.YMM)
	tile("gemmFourTilesAVX512", 2, 64, build.ZMM)
	multiplyAbove()
	build.Generate()
}

// tile multiplies so many panels of each factor. A factor's second panel follows its first.
func tile(name string, panels, vectorBytes int, vector func() reg.VecVirtual) {
	build.TEXT(name, build.NOSPLIT, "func(c *float64, stride int, a, b *float64, depth int)")
	c, stride, depth := load("c"), load("stride"), load("depth")
	a, b := []reg.Register{load("a")}, []reg.Register{load("b")}
	if panels == 2 {
		a, b = append(a, nextPanel(a[0], depth, 8*panelRows)), append(b, nextPanel(b[0], depth, panelBytes))
	}

	sums := make([][vectors]reg.VecVirtual, panels*panelRows)
	for i := range sums {
		for j := range vectors {
			sums[i][j] = vector()
			build.VXORPD(sums[i][j], sums[i][j], sums[i][j])
		}
	}

	build.Label("step")
	var right [vectors]reg.VecVirtual
	for j := range vectors {
		right[j] = vector()
		build.VMOVUPD(operand.Mem{Base: b[j*vectorBytes/panelBytes], Disp: j * vectorBytes % panelBytes}, right[j])
	}
	for i := range sums {
		left := vector()
		build.VBROADCASTSD(operand.Mem{Base: a[i/panelRows], Disp: 8 * (i % panelRows)}, left)
		for j := range vectors {
			build.VFMADD231PD(right[j], left, sums[i][j])
		}
	}
	for panel := range panels {
		build.ADDQ(operand.U8(8*panelRows), a[panel])
		build.ADDQ(operand.U8(panelBytes), b[panel])
	}
	build.DECQ(depth)
	build.JNZ(operand.LabelRef("step"))

	for i := range sums {
		for j := range vectors {
			place := operand.Mem{Base: c, Disp: vectorBytes * j}
			build.VADDPD(place, sums[i][j], sums[i][j])
			build.VMOVUPD(sums[i][j], place)
		}
		build.LEAQ(operand.Mem{Base: c, Index: stride, Scale: 8}, c)
	}
	build.VZEROUPPER()
	build.RET()
}

func nextPanel(first, depth reg.Register, stepBytes int) reg.Register {
	next := build.GP64()
	build.IMUL3Q(operand.U8(stepBytes), depth, next)
	build.ADDQ(first, next)
	return next
}

func multiplyAbove() {
	build.TEXT("multiplyAboveAVX2", build.NOSPLIT, "func(dst, a, b *float64, least float64, count int)")
	dst, a, b, count := load("dst"), load("a"), load("b"), load("count")
	least, product, kept, i := build.YMM(), build.YMM(), build.YMM(), build.GP64()
	build.VBROADCASTSD(build.Load(build.Param("least"), build.XMM()), least)
	build.XORQ(i, i)
	at := func(base reg.Register) operand.Mem { return operand.Mem{Base: base, Index: i, Scale: 8} }
	const notLess = 5 // true for NaN too, as in the Go twin
	build.Label("step")
	build.VMOVUPD(at(a), product)
	build.VMULPD(at(b), product, product)
	build.VCMPPD(operand.U8(notLess), least, product, kept)
	build.VANDPD(kept, product, product)
	build.VMOVUPD(product, at(dst))
	build.ADDQ(operand.U8(4), i)
	build.CMPQ(i, count)
	build.JL(operand.LabelRef("step"))
	build.VZEROUPPER()
	build.RET()
}

func load(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
