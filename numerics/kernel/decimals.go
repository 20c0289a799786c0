package kernel

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

//go:generate go run -C gen ./decimals -out ../decimals_amd64.s -pkg kernel

const (
	// DecimalSlack is the spare capacity after a text that lets its last numbers be read without a copy.
	DecimalSlack = 128
	// wordBytes is how many digits Go converts at once, and decimalReach how many bytes the assembly looks at.
	wordBytes, decimalReach = 8, 40
)

// Decimals appends the numbers that start text, as long as each is a [Decimal] followed by the separator, and returns
// the rest. It skips spaces before a number. The separator is one or two bytes that no number holds.
func Decimals(dst []float64, text []byte, mark byte, separator string) (values []float64, rest []byte) {
	for {
		if useAVX2 && hasBitCounts() && len(text) >= decimalReach {
			dst = slices.Grow(dst, 1)
			free := dst[len(dst):cap(dst)]
			count, taken := decimalsAVX2(&free[0], len(free), &text[0], len(text)-decimalReach, len(separator), mark, separator[0], separator[len(separator)-1])
			dst, text = dst[:len(dst)+count], text[taken:]
		}
		for len(text) > 0 && text[0] == ' ' {
			text = text[1:]
		}
		value, end := Decimal(text, mark)
		next := end + len(separator)
		if end < 0 || next > len(text) || text[end] != separator[0] || text[next-1] != separator[len(separator)-1] {
			return dst, text
		}
		dst, text = append(dst, value), text[next:]
	}
}

// Decimal reads the number that starts text, such as -1.25e-3 with the given decimal mark, and returns where it ends,
// or −1. It is right to 1e-15, not to the last bit, and leaves very long numbers and extreme exponents to strconv.
func Decimal(text []byte, mark byte) (value float64, end int) {
	const mostWhole, mostDecimals, mostPower = 18, 80, 190 // these keep it inside the window, and inside float64
	w := windowOn(text)
	negative := 0
	if w[0] == '-' {
		negative = 1
	}
	at, seen := negative+1, 1
	whole := uint64(w[negative] - '0')
	if whole > 9 || w[at] != mark { // not the usual single digit
		word := w.word(negative)
		seen = countDigits(word)
		whole, at = convert(word<<uint(64-8*seen)), negative+seen
		for ; w[at]-'0' <= 9 && seen < mostWhole; at, seen = at+1, seen+1 {
			whole = 10*whole + uint64(w[at]-'0')
		}
	}
	// The value is held times 10⁸, which is exact up to eight decimals.
	value = float64(int64(whole)) * 1e8
	if w[at] == mark {
		at++
		word := w.word(at)
		count := countDigits(word)
		if value += leading(word, count); count == wordBytes {
			// Two words at a time, with no branch on where the digits end: that cannot be predicted.
			for unit, more := 1e-8, 2*wordBytes; more == 2*wordBytes && count < mostDecimals; unit, count = unit*1e-16, count+more {
				near, far := w.word(at+count), w.word(at+count+wordBytes)
				nearCount := countDigits(near)
				farCount := countDigits(far) & -(nearCount / wordBytes)
				value, more = value+unit*(leading(near, nearCount)+1e-8*leading(far, farCount)), nearCount+farCount
			}
		}
		at, seen = at+count, seen+count
	}
	power := 0
	if w[at]|0x20 == 'e' {
		sign := 1
		if at++; w[at] == '-' || w[at] == '+' {
			sign, at = ','-int(w[at]), at+1 // '+' and '-' lie either side of ','
		}
		start := at
		for ; w[at]-'0' <= 9 && at < start+4; at++ {
			power = 10*power + int(w[at]-'0')
		}
		if at == start || power > mostPower {
			seen = 0
		}
		power *= sign
	}
	if at > len(text) { // it ran on into what lies past the text
		return Decimal(text[:len(text):len(text)], mark)
	}
	if seen == 0 {
		return 0, -1
	}
	if down := uint(wordBytes - power); down < uint(len(powersOfTen)) {
		value /= powersOfTen[down]
	} else {
		value *= math.Pow10(power - wordBytes)
	}
	return math.Float64frombits(math.Float64bits(value) | uint64(negative)<<63), at
}

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// window is the bytes from the start of a number on, which can be read a word at a time.
type window [DecimalSlack]byte

// windowOn looks past the end of text where its capacity allows, and else pads it with zeros.
func windowOn(text []byte) *window {
	if cap(text) >= DecimalSlack {
		return (*window)(text[:DecimalSlack])
	}
	padded := new(window)
	copy(padded[:], text)
	return padded
}

func (w *window) word(at int) uint64 { return binary.LittleEndian.Uint64(w[at:]) }

// countDigits returns how many digits start a word.
func countDigits(word uint64) int {
	word ^= 0x3030303030303030
	// A byte above 9 gets its top bit set. A carry can spoil only the bytes after it.
	return bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) >> 3
}

// convert returns the number that a word spells. A zero byte counts as the digit 0.
func convert(word uint64) uint64 {
	word = (word & 0x0f0f0f0f0f0f0f0f) * (10<<8 + 1) >> 8
	word = (word & 0x00ff00ff00ff00ff) * (100<<16 + 1) >> 16
	return (word & 0x0000ffff0000ffff) * (10000<<32 + 1) >> 32
}

// leading returns the first count digits of a word, filled up to eight with zeros.
func leading(word uint64, count int) float64 {
	return float64(int64(convert(word & lowBytes[count])))
}

var lowBytes = [...]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

// WholeNumber converts the digits that start eight bytes of text. With none, or a leading zero, the value is above any int32.
func WholeNumber(word uint64) (value uint64, count int) {
	count = countDigits(word)
	if value = convert(word << (uint(-8*count) & 63)); value < leastOfLength[count] {
		value = 1 << 62
	}
	return value, count
}

var leastOfLength = [...]uint64{1 << 62, 0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}
