package emit

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An Extension is a set of vector instructions. A kernel that is written for it serves them all.
type Extension struct {
	Name   string
	Bytes  int
	Vector func() reg.VecVirtual
}

// Extensions are those for which the widest kernels are generated.
var Extensions = []Extension{{"AVX2", 32, build.YMM}, {"AVX512", 64, build.ZMM}}

// IsWide tells AVX-512, whose comparisons give masks, from AVX2.
func (x Extension) IsWide() bool { return x.Bytes == 64 }

// Zero returns a cleared register.
func (x Extension) Zero() reg.VecVirtual {
	v := x.Vector()
	build.VXORPD(v, v, v)
	return v
}

// Load returns a register that holds a copy of a vector.
func (x Extension) Load(from operand.Op) reg.VecVirtual { return x.New(build.VMOVUPD, from) }

// Broadcast returns a register with one float64 in every lane.
func (x Extension) Broadcast(from operand.Op) reg.VecVirtual { return x.New(build.VBROADCASTSD, from) }

// New returns a new register that holds the result of an instruction. The operands are in the assembler's order.
func (x Extension) New(instruction func(...operand.Op), operands ...operand.Op) reg.VecVirtual {
	v := x.Vector()
	instruction(append(operands, v)...)
	return v
}

// WhereGreater returns the emitter of a choice, lane by lane, by whether a > b.
func (x Extension) WhereGreater(a, b reg.VecVirtual) func(yes, no reg.VecVirtual) reg.VecVirtual {
	const greater = operand.U8(14)
	if x.IsWide() {
		mask := build.K()
		build.VCMPPD(greater, b, a, mask)
		return func(yes, no reg.VecVirtual) reg.VecVirtual { return x.New(build.VBLENDMPD, yes, no, mask) }
	}
	mask := x.New(build.VCMPPD, greater, b, a)
	return func(yes, no reg.VecVirtual) reg.VecVirtual {
		chosen := x.Vector()
		build.VBLENDVPD(mask, yes, no, chosen)
		return chosen
	}
}

// Number returns read-only memory with a float64 in every lane.
func (x Extension) Number(value float64) operand.Mem {
	return x.Constant(operand.U64(math.Float64bits(value)))
}

// Halves returns a vector as AVX2 registers. To sum over them in turn gives the same bits at either width.
func (x Extension) Halves(v reg.VecVirtual) []reg.VecVirtual {
	if !x.IsWide() {
		return []reg.VecVirtual{v}
	}
	lower, upper := build.YMM(), build.YMM()
	build.VMOVAPD(v.AsY(), lower)
	build.VEXTRACTF64X4(operand.U8(1), v, upper)
	return []reg.VecVirtual{lower, upper}
}
