// Package emit holds the few steps that the generators share.
package emit

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Argument loads a pointer or integer parameter.
func Argument(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// Zero returns a cleared vector register.
func Zero() reg.VecVirtual {
	v := build.YMM()
	build.VXORPS(v, v, v)
	return v
}

// Load returns a register that holds the vector at place.
func Load(place operand.Mem) reg.VecVirtual {
	v := build.YMM()
	build.VMOVUPS(place, v)
	return v
}

// Broadcast returns a register with one float64, from memory or the lowest lane of a register, in every lane.
func Broadcast(from operand.Op) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSD(from, v)
	return v
}

// BroadcastArgument is Broadcast for a float64 parameter.
func BroadcastArgument(name string) reg.VecVirtual {
	return Broadcast(build.Load(build.Param(name), build.XMM()))
}

// Loop repeats body for index = 0, step, 2·step, … below end, and at least once.
func Loop(label string, end reg.Register, step uint8, body func(index reg.Register)) {
	index := build.GP64()
	build.XORQ(index, index)
	build.Label(label)
	body(index)
	build.ADDQ(operand.U8(step), index)
	build.CMPQ(index, end)
	build.JLT(operand.LabelRef(label))
}

// At is the address of base[index], for elements of the given size.
func At(base, index reg.Register, size uint8) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: size}
}

// Fold combines the four float64 of a vector, into the lowest lane of the result.
func Fold(v reg.VecVirtual, combine func(...operand.Op)) reg.VecVirtual {
	result, upper := build.XMM(), build.XMM()
	build.VEXTRACTF128(operand.U8(1), v, result)
	combine(result, v.AsX(), result)
	build.VUNPCKHPD(result, result, upper)
	combine(upper, result, result)
	return result
}

// Return ends a function that has used vector registers.
func Return() {
	build.VZEROUPPER()
	build.RET()
}

var constants int

// Constant returns read-only memory with the value in every lane of an AVX2 vector.
func Constant(value operand.Constant) operand.Mem { return Extensions[0].Constant(value) }

// Constant returns read-only memory with the value in every lane.
func (x Extension) Constant(value operand.Constant) operand.Mem {
	constants++
	place := build.GLOBL(fmt.Sprintf("constant%d", constants), build.RODATA|build.NOPTR)
	for offset := 0; offset < x.Bytes; offset += value.Bytes() {
		build.DATA(offset, value)
	}
	return place
}
