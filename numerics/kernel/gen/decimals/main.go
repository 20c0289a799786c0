// Command decimals writes the AVX2 loop that reads a run of decimal numbers. It has no branch on a number's own form,
// which cannot be predicted, and finds where the next number starts before it has looked at this one.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/spikecheck/spikecheck/numerics/kernel/gen/internal/emit"
)

const (
	width     = 32 // a number and its separator lie within so many bytes
	mostPower = 64 // the table holds the powers of ten from −mostPower to mostPower − 1
)

var stop = operand.LabelRef("stop")

func table(name string, count int, entry func(k int) operand.Constant) operand.Mem {
	place := build.GLOBL(name, build.RODATA|build.NOPTR)
	for k := range count {
		build.DATA(k*entry(k).Bytes(), entry(k))
	}
	return place
}

func main() {
	build.ConstraintExpr("!purego")
	s := scanner{
		// The width bytes that end k before the middle are a mask of the first width − k.
		masks:  table("masks", 2*width/8, func(k int) operand.Constant { return operand.I64(k/(width/8) - 1) }),
		powers: table("powers", 2*mostPower, func(k int) operand.Constant { return operand.F64(math.Pow10(k - mostPower)) }),
		units:  table("units", 4, func(k int) operand.Constant { return operand.F64(math.Pow10(-8 * k)) }),
		zeros:  emit.Constant(operand.U64(0x3030303030303030)),
		nines:  emit.Constant(operand.U64(0x0909090909090909)),
		joins:  [3]operand.Mem{emit.Constant(operand.U32(0x010a010a)), emit.Constant(operand.U32(1<<16 | 100)), emit.Constant(operand.U32(1<<16 | 10000))},
	}
	spaces := emit.Constant(operand.U64(0x2020202020202020))
	build.TEXT("decimalsAVX2", build.NOSPLIT, "func(dst *float64, room int, text *byte, latest, gap int, mark, first, last byte) (count, taken int)")
	s.text = emit.Argument("text")
	count, separators := zero(), build.YMM()
	build.VPBROADCASTB(argument("first"), separators)
	latest := emit.Argument("latest")
	build.ADDQ(s.text, latest)
	build.MOVQ(latest, argument("latest"))

	build.Label("next")
	build.CMPQ(s.text, argument("latest"))
	build.JHI(stop)
	build.CMPQ(count, argument("room"))
	build.JGE(stop)
	s.skipSpaces(spaces)
	length, others := s.classify(separators)
	value := s.number(length, others)
	build.ADDQ(argument("gap"), length)
	build.CMPB(s.at(length, -1), build.Load(build.Param("last"), build.GP8()))
	build.JNE(stop)
	build.VMOVSD(value, emit.At(emit.Argument("dst"), count, 8))
	build.INCQ(count)
	build.ADDQ(length, s.text)
	build.JMP(operand.LabelRef("next"))

	build.Label("stop")
	build.SUBQ(argument("text"), s.text)
	build.Store(count, build.Return("count"))
	build.Store(s.text, build.Return("taken"))
	emit.Return()
	build.Generate()
}

// argument is a parameter where it lies, which spares a register.
func argument(name string) operand.Mem {
	basic, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func zero() reg.GPVirtual {
	r := build.GP64()
	build.XORL(r.As32(), r.As32())
	return r
}

type scanner struct {
	text                               reg.Register // the number's first byte
	masks, powers, units, zeros, nines operand.Mem
	joins                              [3]operand.Mem
}

func (s scanner) at(place reg.Register, offset int) operand.Mem {
	return emit.At(s.text, place, 1).Offset(offset)
}

// is returns 1 if there is the character at place, and else 0.
func is(place operand.Mem, character operand.Op) reg.GPVirtual {
	flag := zero()
	build.CMPB(place, character)
	build.SETEQ(flag.As8())
	return flag
}

// skipSpaces starts again after any spaces. A file has them before all its numbers or before none, so this branches.
func (s scanner) skipSpaces(spaces operand.Mem) {
	build.CMPB(operand.Mem{Base: s.text}, operand.U8(' '))
	build.JNE(operand.LabelRef("number"))
	found, count := emit.Load(spaces), build.GP64()
	build.VPCMPEQB(operand.Mem{Base: s.text}, found, found)
	build.VPMOVMSKB(found, count.As32())
	build.NOTQ(count)
	build.TZCNTQ(count, count)
	build.ADDQ(count, s.text)
	build.JMP(operand.LabelRef("next"))
	build.Label("number")
}

// classify returns the number's length, and a bit for each of its bytes that is no digit, and for the separator.
func (s scanner) classify(separators reg.VecVirtual) (length, others reg.GPVirtual) {
	bytes, found := emit.Load(operand.Mem{Base: s.text}), build.YMM()
	length, others = build.GP64(), build.GP64()
	build.VPCMPEQB(separators, bytes, found)
	build.VPMOVMSKB(found, length.As32())
	build.TZCNTL(length.As32(), length.As32())
	build.JCS(stop)
	build.VPSUBB(s.zeros, bytes, bytes)
	build.VPMINUB(s.nines, bytes, found)
	build.VPCMPEQB(found, bytes, found)
	build.VPMOVMSKB(found, others.As32())
	build.NOTL(others.As32())
	return length, others
}

// number returns the value of −ddd.ddde−dd, each part of which may be missing, or stops at any other form.
func (s scanner) number(length, others reg.GPVirtual) reg.Register {
	negative, whole, end := is(operand.Mem{Base: s.text}, operand.U8('-')), build.GP64(), build.GP64()
	build.XORQ(negative, others)
	build.TZCNTQ(others, whole)
	marked := is(s.at(whole, 0), build.Load(build.Param("mark"), build.GP8()))
	build.MOVQ(others, end)
	build.SUBQ(marked, end)
	build.ANDQ(end, others) // without the mark's bit
	build.TZCNTQ(others, end)
	power := s.exponent(end, length, others)
	build.SUBQ(negative, whole)
	build.SUBQ(negative, end)
	build.SUBQ(marked, end)
	build.JLE(stop)
	value := s.digits(negative, whole, end)

	// value has eight digits before its point.
	place, powers := build.GP64(), build.GP64()
	build.MOVQ(operand.U32(mostPower+8), place)
	build.SUBQ(whole, place)
	build.SUBQ(power, place)
	build.CMPQ(place, operand.U32(2*mostPower))
	build.JCC(stop)
	build.LEAQ(s.powers, powers)
	build.VDIVSD(emit.At(powers, place, 8), value, value)
	sign := build.XMM()
	build.SHLQ(operand.U8(63), negative)
	build.VMOVQ(negative, sign)
	build.VORPD(sign, value, value)
	return value
}

// exponent returns the power of ten that is written from start to length, in one or two digits, or 0 if none is.
func (s scanner) exponent(start, length, others reg.GPVirtual) reg.GPVirtual {
	minus, skip := is(s.at(start, 1), operand.U8('-')), is(s.at(start, 1), operand.U8('+'))
	build.LEAQ(emit.At(skip, minus, 1).Offset(1), skip)
	// faults stays 0 if only the letter and the sign are no digits, the letter is e, and one or two digits follow.
	faults, scratch := others, build.GP64()
	build.BZHIQ(length, faults, faults)
	build.POPCNTQ(faults, faults)
	build.XORQ(skip, faults)
	build.MOVBQZX(s.at(start, 0), scratch)
	build.ORQ(operand.U8(0x20), scratch)
	build.XORQ(operand.U8('e'), scratch)
	build.ORQ(scratch, faults)

	build.ADDQ(start, skip)
	power := build.GP64()
	build.MOVBQZX(s.at(skip, 0), power)
	build.SUBQ(operand.U8('0'), power)
	build.MOVBQZX(s.at(skip, 1), scratch)
	build.LEAQ(emit.At(scratch, power, 8).Offset(-'0'), scratch)
	build.LEAQ(emit.At(scratch, power, 2), scratch)
	build.NOTQ(skip)
	build.ADDQ(length, skip) // the digits after the first
	build.CMOVQNE(scratch, power)
	build.SHRQ(operand.U8(1), skip)
	build.ORQ(skip, faults)
	build.NEGQ(minus)
	build.XORQ(minus, power)
	build.SUBQ(minus, power)

	none := zero()
	build.CMPQ(start, length)
	build.CMOVQEQ(none, power)
	build.CMOVQEQ(none, faults)
	build.TESTQ(faults, faults)
	build.JNE(stop)
	return power
}

// digits returns the count digits from start on, which have a mark after the first whole of them, as dddddddd.ddd.
func (s scanner) digits(start, whole, count reg.GPVirtual) reg.Register {
	firstBytes := func(count reg.Register) reg.VecVirtual {
		place := build.GP64()
		build.LEAQ(s.masks.Offset(width), place)
		build.SUBQ(count, place)
		return emit.Load(operand.Mem{Base: place})
	}
	v := emit.Load(s.at(start, 1))
	build.VPBLENDVB(firstBytes(whole), s.at(start, 0), v, v)
	build.VPSUBB(s.zeros, v, v)
	build.VPAND(firstBytes(count), v, v)
	// Digits are joined into twos, fours and eights.
	low, high := v.AsX(), build.XMM()
	build.VPMADDUBSW(s.joins[0], v, v)
	build.VPMADDWD(s.joins[1], v, v)
	build.VEXTRACTI128(operand.U8(1), v, high)
	build.VPACKUSDW(high, low, low)
	build.VPMADDWD(s.joins[2], low, low)
	build.VCVTDQ2PD(low, v)
	build.VMULPD(s.units, v, v)
	build.VEXTRACTF128(operand.U8(1), v, high)
	build.VADDPD(high, low, low)
	build.VUNPCKHPD(low, low, high)
	build.VADDSD(high, low, low)
	return low
}
