package table

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// Floats appends the numbers of a line to dst, after its first skip cells. Plain decimals take a short cut that is
// right to 1e-15, not to the last bit.
func (d Dialect) Floats(dst []float64, number int, line []byte, skip int) ([]float64, error) {
	rest := line
	if skip > 0 {
		rest = d.after(line, skip)
	}
	if values, plain := d.plainFloats(dst, rest); plain {
		return values, nil
	}
	cells := d.Split(nil, line)
	for column := skip; column < len(cells); column++ {
		value, err := d.Number(cells[column])
		if err != nil {
			return dst, At(number, column, err)
		}
		dst = append(dst, value)
	}
	return dst, nil
}

// after returns what follows the first cells of a line, or nil if that takes more than finding separators.
func (d Dialect) after(line []byte, cells int) []byte {
	if line = d.skipBlanks(line); isRemark(line) {
		return nil
	}
	for ; cells > 0 && len(line) > 0; cells-- {
		_, line, _ = cutQuoted(line)
		end := 0
		for end < len(line) && line[end] != d.separator && line[end] != '\t' {
			end++
		}
		line = d.skipBlanks(line[min(end+1, len(line)):])
	}
	return line
}

func (d Dialect) plainFloats(dst []float64, line []byte) (values []float64, plain bool) {
	if len(line) == 0 || d.mark == d.separator { // then a number with a mark is in quotes
		return nil, false
	}
	for separator := string([]byte{d.separator}); len(line) > 0; {
		if line[0] == ' ' {
			line = line[1:]
			continue
		}
		if dst, line = kernel.Decimals(dst, line, d.mark, separator); len(line) > 0 && line[0] != ' ' {
			last, plain := d.Float(line)
			return append(dst, last), plain
		}
	}
	return dst, true
}

// Float reads a text that is one plain decimal and nothing else, by the short cut of Floats.
func (d Dialect) Float(text []byte) (value float64, plain bool) {
	value, end := kernel.Decimal(text, d.mark)
	return value, end == len(text)
}

// Column takes the block's next lines while each is one plain decimal, and appends them to dst.
func (d Dialect) Column(dst []float64, b *Block) []float64 {
	before := len(dst)
	dst, b.text = kernel.Decimals(dst, b.text, d.mark, b.lineEnd())
	b.line += len(dst) - before
	return dst
}

// pairBytes is room for two numbers of a word each, and a word after them.
const wordBytes, pairBytes = 8, 32

func wordAt(text *[pairBytes]byte, at int) uint64 {
	return binary.LittleEndian.Uint64(text[at : at+wordBytes])
}

// Pair reads the two whole numbers that start a line, each of at most eight digits and with no leading zero.
func (d Dialect) Pair(line []byte) (first, second int32, rest []byte, found bool) {
	var start [pairBytes]byte
	copy(start[:], line)
	a, aDigits := kernel.WholeNumber(wordAt(&start, 0))
	b, bDigits := kernel.WholeNumber(wordAt(&start, aDigits+1))
	end := aDigits + 1 + bDigits
	if max(a, b) > math.MaxInt32 || start[aDigits] != d.separator || end < len(line) && line[end] != d.separator {
		return 0, 0, nil, false
	}
	return int32(a), int32(b), line[min(end+1, len(line)):], true
}

// Pairs takes the block's next lines while each is a [Dialect.Pair] with the given rest, and both its numbers lie in
// first … first+count−1. It appends them to dst, less first.
func Pairs[P ~[2]int32](dst []P, d Dialect, b *Block, rest []byte, first, count int) []P {
	// What must follow the second number.
	var space [64]byte
	tail := space[:0]
	if len(rest) > 0 {
		tail = append(append(tail, d.separator), rest...)
	}
	tail = append(tail, b.lineEnd()...)
	start, mask := binary.LittleEndian.Uint64(tail[:wordBytes]), ^uint64(0)>>(64-8*min(len(tail), wordBytes))

	text, i, before := b.text, 0, len(dst)
	for i+pairBytes+len(tail) <= len(text) {
		w := (*[pairBytes]byte)(text[i:])
		x, xDigits := kernel.WholeNumber(wordAt(w, 0))
		y, yDigits := kernel.WholeNumber(wordAt(w, xDigits+1))
		end := xDigits + 1 + yDigits
		if x, y = x-uint64(first), y-uint64(first); max(x, y) >= uint64(count) || w[xDigits] != d.separator || wordAt(w, end)&mask != start ||
			len(tail) > wordBytes && !bytes.HasPrefix(text[i+end:], tail) {
			break
		}
		dst, i = append(dst, P{int32(x), int32(y)}), i+end+len(tail)
	}
	b.text, b.line = text[i:], b.line+len(dst)-before
	return dst
}
