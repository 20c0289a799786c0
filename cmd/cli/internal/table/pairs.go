package table

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// pairBytes is room for two numbers of a word each, what lies between them, and a word after them.
const wordBytes, pairBytes = 8, 32

// pairStart is the bytes from the start of a line on, which can be read a word at a time.
type pairStart [pairBytes]byte

func (p *pairStart) word(at int) uint64 { return binary.LittleEndian.Uint64(p[at : at+wordBytes]) }

// gap returns the length of the separator after the first number: 2 if a space follows it, and else 1.
func (p *pairStart) gap(digits int) int {
	if p[digits+1] == ' ' {
		return 2
	}
	return 1
}

// Pair reads the two whole numbers that start a line, each of at most eight digits and with no leading zero.
// It is only a short cut, and may miss a pair at the very end of a buffer.
func (d Dialect) Pair(line []byte) (first, second int32, rest []byte, found bool) {
	if cap(line) < pairBytes {
		return 0, 0, nil, false
	}
	p := (*pairStart)(line[:pairBytes])
	a, aDigits := kernel.WholeNumber(p.word(0))
	end := aDigits + p.gap(aDigits)
	b, bDigits := kernel.WholeNumber(p.word(end))
	if end += bDigits; max(a, b) > math.MaxInt32 || p[aDigits] != d.separator || end > len(line) || end < len(line) && line[end] != d.separator {
		return 0, 0, nil, false
	}
	return int32(a), int32(b), line[min(end+1, len(line)):], true
}

// Pairs takes the block's next lines while each is a [Dialect.Pair] with the given rest, and both its numbers lie in
// first … first+count−1. It appends them to dst, less first.
func Pairs[P ~[2]int32](dst []P, d Dialect, b *Block, rest []byte, first, count int) []P {
	text, i, before := b.text, 0, len(dst)
	if len(text) < pairBytes {
		return dst
	}
	// The first line shows what comes between the numbers, and how lines end.
	_, digits := kernel.WholeNumber((*pairStart)(text).word(0))
	gap, tail := (*pairStart)(text).gap(digits), make([]byte, 0, 2*pairBytes)
	if len(rest) > 0 {
		tail = append(append(tail, d.separator), rest...)
	}
	tail = append(tail, b.lineEnd()...)
	between, after := newPrefix([]byte{d.separator, ' '}[:gap]), newPrefix(tail)
	for i+pairBytes <= len(text) {
		p := (*pairStart)(text[i:])
		x, xDigits := kernel.WholeNumber(p.word(0))
		y, yDigits := kernel.WholeNumber(p.word(xDigits + gap))
		end := xDigits + gap + yDigits
		if x, y = x-uint64(first), y-uint64(first); max(x, y) >= uint64(count) || !between.starts(p.word(xDigits)) || !after.starts(p.word(end)) ||
			len(tail) > wordBytes && !bytes.HasPrefix(text[i+end:], tail) {
			break
		}
		dst, i = append(dst, P{int32(x), int32(y)}), i+end+len(tail)
	}
	b.text, b.line = text[i:], b.line+len(dst)-before
	return dst
}

// prefix is up to a word of a text, to be compared in one step.
type prefix struct{ word, mask uint64 }

func newPrefix(text []byte) prefix {
	var padded [wordBytes]byte
	count := copy(padded[:], text)
	return prefix{binary.LittleEndian.Uint64(padded[:]), ^uint64(0) >> (64 - 8*count)}
}

func (p prefix) starts(word uint64) bool { return word&p.mask == p.word }
