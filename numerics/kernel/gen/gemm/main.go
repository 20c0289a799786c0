// Command gemm writes the tiles of the float64 matrix product.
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
	build.Generate()
}

// tile multiplies so many panels of each factor. A factor's second panel follows its first.
func tile(name string, panels, vectorBytes int, vector func() reg.VecVirtual) {
	build.TEXT(name, build.NOSPLIT, "func(c *float64, stride int, a, b *float64, depth int)")
	load := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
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
