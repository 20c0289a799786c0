// Command mixture writes the vector forms of Mixture.Apply: one for two terms, and one for any number.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

// The offsets of a Term's fields, and its size.
const constant, linear, mean, variance, termSize = 0, 8, 16, 24, 32

type vector = reg.VecVirtual

// generator writes the kernels for one extension.
type generator struct {
	emit.Extension
	half, one, lowest, sign, rounder, floor, log2e operand.Mem
	series                                         []operand.Mem
}

func main() {
	build.ConstraintExpr("!purego")
	for _, x := range emit.Extensions {
		number := x.Number
		g := generator{
			Extension: x, half: number(0.5), one: number(1), lowest: number(math.Inf(-1)), sign: number(math.Copysign(0, -1)),
			rounder: number(0x1.8p52 + 1023), floor: number(-1023), log2e: number(math.Log2E),
		}
		const degree = 11
		for k := range degree + 1 {
			g.series = append(g.series, number(math.Pow(math.Ln2, float64(k))/math.Gamma(float64(k+1))))
		}
		g.kernel("mixture", g.anyTerms)
		g.kernel("pair", g.twoTerms)
	}
	build.Generate()
}

// kernel writes the loop over points. prepare returns the emitter of the mean and variance at a tilt b.
func (g generator) kernel(name string, prepare func(terms reg.Register) func(b vector) (mean, variance vector)) {
	build.TEXT(name+g.Name, build.NOSPLIT, "func(means, variances, points *float64, n int, terms *[4]float64, count int, shift float64) float64")
	means, variances, points := emit.Argument("means"), emit.Argument("variances"), emit.Argument("points")
	moments := prepare(emit.Argument("terms"))
	shift, sum := g.Broadcast(build.Load(build.Param("shift"), build.XMM())), emit.Zero()
	emit.Loop("point", emit.Argument("n"), uint8(g.Bytes/8), func(i reg.Register) {
		mean, variance := moments(g.New(build.VSUBPD, shift, g.Load(emit.At(points, i, 8))))
		build.VMOVUPD(mean, emit.At(means, i, 8))
		for _, half := range g.Halves(variance) {
			build.VADDPD(half, sum, sum)
		}
		build.TESTQ(variances, variances)
		build.JZ(operand.LabelRef("stored"))
		build.VMOVUPD(variance, emit.At(variances, i, 8))
		build.Label("stored")
	})
	build.Store(emit.Fold(sum, build.VADDPD), build.ReturnIndex(0))
	emit.Return()
}

// evaluate returns the log-weight, mean and variance of a term, whose fields the function gives in new registers.
func (g generator) evaluate(field func(offset int) vector, b vector) (logWeight, centre, spread vector) {
	centre, spread = field(mean), field(variance)
	logWeight = g.New(build.VMULPD, b, spread)
	build.VADDPD(logWeight, centre, centre)
	build.VFMADD132PD(g.half, field(linear), logWeight)
	build.VFMADD213PD(field(constant), b, logWeight)
	return logWeight, centre, spread
}

// anyTerms is Mixture.At.
func (g generator) anyTerms(terms reg.Register) func(b vector) (mean, variance vector) {
	end := emit.Argument("count")
	build.IMUL3Q(operand.U32(termSize), end, end)
	return func(b vector) (vector, vector) {
		evaluate := func(k reg.Register) (logWeight, centre, spread vector) {
			return g.evaluate(func(offset int) vector { return g.Broadcast(emit.At(terms, k, 1).Offset(offset)) }, b)
		}
		top, origin := g.Load(g.lowest), g.Zero()
		emit.Loop("likeliest", end, termSize, func(k reg.Register) {
			logWeight, centre, _ := evaluate(k)
			build.VMOVAPD(g.WhereGreater(logWeight, top)(centre, origin), origin)
			build.VMAXPD(top, logWeight, top)
		})
		total, first, second := g.Zero(), g.Zero(), g.Zero()
		emit.Loop("moments", end, termSize, func(k reg.Register) {
			logWeight, distance, square := evaluate(k)
			build.VSUBPD(origin, distance, distance)
			build.VFMADD231PD(distance, distance, square)
			weight := g.exp(g.New(build.VSUBPD, top, logWeight))
			build.VADDPD(weight, total, total)
			build.VFMADD231PD(weight, distance, first)
			build.VFMADD231PD(weight, square, second)
		})
		build.VDIVPD(total, g.Load(g.one), total)
		build.VMULPD(total, first, first)
		build.VMULPD(total, second, second)
		build.VFNMADD231PD(first, first, second)
		return g.New(build.VADDPD, first, origin), second
	}
}

// twoTerms is pairGo.
func (g generator) twoTerms(terms reg.Register) func(b vector) (mean, variance vector) {
	field := func(term, offset int) vector {
		return g.Broadcast(operand.Mem{Base: terms, Disp: term*termSize + offset})
	}
	gap := func(offset int) vector { return g.New(build.VSUBPD, field(0, offset), field(1, offset)) }
	constantGap, linearGap, halfVarianceGap := gap(constant), gap(linear), g.New(build.VMULPD, g.half, gap(variance))
	return func(b vector) (vector, vector) {
		logOdds := g.Load(halfVarianceGap)
		build.VFMADD213PD(linearGap, b, logOdds)
		build.VFMADD213PD(constantGap, b, logOdds)
		odds := g.exp(g.New(build.VORPD, g.sign, logOdds))
		major := g.New(build.VDIVPD, g.New(build.VADDPD, g.one, odds), g.Load(g.one))
		minor := g.New(build.VMULPD, odds, major)
		choose := g.WhereGreater(logOdds, g.Zero())
		first, second := choose(minor, major), choose(major, minor)
		var centres, spreads [2]vector
		for k := range centres {
			centres[k], spreads[k] = field(k, mean), field(k, variance)
			build.VFMADD231PD(b, spreads[k], centres[k])
		}
		distance := g.New(build.VSUBPD, centres[0], centres[1])
		average := g.New(build.VMULPD, first, centres[0])
		build.VFMADD231PD(second, centres[1], average)
		build.VMULPD(distance, distance, distance)
		build.VFMADD231PD(second, distance, spreads[0])
		build.VMULPD(first, spreads[0], spreads[0])
		build.VFMADD231PD(second, spreads[1], spreads[0])
		return average, spreads[0]
	}
}

// exp returns eˣ for x ≤ 0, which is 0 below −709. With x/ln 2 = k + f and |f| ≤ ½, the series of 2ᶠ to degree 11
// errs by 7e-15, and the rounding of x/ln 2 is no worse than that of x itself.
func (g generator) exp(x vector) vector {
	build.VMULPD(g.log2e, x, x)
	build.VMAXPD(x, g.Load(g.floor), x) // in this order of operands a NaN passes through
	// Adding the rounder leaves k + 1023 in the lowest bits, which at the floor is the exponent field of 0.
	power := g.New(build.VADDPD, g.rounder, x)
	build.VSUBPD(g.New(build.VSUBPD, g.rounder, power), x, x)
	build.VPSLLQ(operand.U8(52), power, power)
	// The odd and the even part are summed side by side, which halves the latency.
	degree := len(g.series) - 1
	square, odd, even := g.New(build.VMULPD, x, x), g.Load(g.series[degree]), g.Load(g.series[degree-1])
	for k := degree - 2; k > 0; k -= 2 {
		build.VFMADD213PD(g.series[k], square, odd)
		build.VFMADD213PD(g.series[k-1], square, even)
	}
	build.VFMADD231PD(x, odd, even)
	build.VMULPD(power, even, even)
	return even
}
