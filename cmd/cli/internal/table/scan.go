package table

import (
	"bytes"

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
	if dst, line = kernel.Decimals(dst, line, d.mark, string([]byte{d.separator})); len(line) == 0 {
		return dst, true
	}
	last, plain := d.Float(bytes.TrimRight(line, " "))
	return append(dst, last), plain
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

// Plain appends the plain decimals that start text, one a line, and returns the rest of it.
func (d Dialect) Plain(dst []float64, text []byte) (values []float64, rest []byte) {
	return kernel.Decimals(dst, text, d.mark, "\n")
}
