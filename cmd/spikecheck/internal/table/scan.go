package table

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// wordBytes is how many digits are converted at once.
const wordBytes = 8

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
	for i := 0; i < len(line); {
		if line[i] == ' ' {
			i++
			continue
		}
		value, end := d.scanFloat(line, i)
		if end < 0 || end < len(line) && line[end] != d.separator {
			return nil, false
		}
		dst, i = append(dst, value), end+1
	}
	return dst, len(line) > 0
}

// Pair reads the two whole numbers that start a line, each of at most eight digits and with no leading zero.
func (d Dialect) Pair(line []byte) (first, second int32, rest []byte, found bool) {
	a, count := digits(line, 0)
	if count == 0 || count+1 >= len(line) || line[count] != d.separator || line[0] == '0' && count > 1 {
		return 0, 0, nil, false
	}
	start := count + 1
	b, count := digits(line, start)
	end := start + count
	if count == 0 || end < len(line) && line[end] != d.separator || line[start] == '0' && count > 1 {
		return 0, 0, nil, false
	}
	return int32(a), int32(b), line[min(end+1, len(line)):], true
}

// Float reads a text that is one plain decimal and nothing else, by the short cut of Floats.
func (d Dialect) Float(text []byte) (value float64, plain bool) {
	value, end := d.scanFloat(text, 0)
	return value, end == len(text)
}

// scanFloat reads the decimal at text[i:], and returns where it ends, or −1.
func (d Dialect) scanFloat(text []byte, i int) (value float64, end int) {
	const mostPower = 190 // with 100 decimals, this stays inside float64
	if i >= len(text) {
		return 0, -1
	}
	var negative uint64
	if text[i] == '-' {
		negative = 1
	}
	i += int(negative)
	var mantissa uint64
	seen := 1
	if i+1 < len(text) && text[i+1] == d.mark && text[i]-'0' <= 9 { // the usual single digit
		mantissa = uint64(text[i] - '0')
	} else {
		mantissa, seen = digits(text, i)
	}
	value, exponent := float64(int64(mantissa)), 0
	if i += seen; i < len(text) && text[i] == d.mark {
		i++
		for count := wordBytes; count == wordBytes && exponent > -100; i, seen, exponent = i+count, seen+count, exponent-count {
			mantissa, count = digits(text, i)
			value = value*powersOfTen[count] + float64(int64(mantissa))
		}
	}
	if i+2 < len(text) && text[i]|0x20 == 'e' && (text[i+1] == '-' || text[i+1] == '+') {
		sign, power, start := ','-int(text[i+1]), 0, i+2 // '+' and '-' lie either side of ','
		for i = start; i < len(text) && text[i]-'0' <= 9 && power <= mostPower; i++ {
			power = 10*power + int(text[i]-'0')
		}
		if exponent += sign * power; i == start || power > mostPower {
			return 0, -1
		}
	}
	if seen == 0 {
		return 0, -1
	}
	if -exponent >= 0 && -exponent < len(powersOfTen) {
		value /= powersOfTen[-exponent]
	} else {
		value *= math.Pow10(exponent)
	}
	return math.Float64frombits(math.Float64bits(value) | negative<<63), i
}

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// digits converts the run of up to eight digits at text[i:] within one machine word. It looks past the end of
// text where its capacity allows, and ignores what it sees there.
func digits(text []byte, i int) (value uint64, count int) {
	var word uint64
	if i+wordBytes <= cap(text) {
		word = binary.LittleEndian.Uint64(text[i : i+wordBytes])
	} else {
		var padded [wordBytes]byte
		copy(padded[:], text[i:])
		word = binary.LittleEndian.Uint64(padded[:])
	}
	word ^= 0x3030303030303030
	// A byte above 9 gets its top bit set. A carry can spoil only the bytes after it.
	count = min(bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080)/8, len(text)-i)
	word <<= uint(64 - 8*count)
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff, count
}
