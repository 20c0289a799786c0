// Package npy streams arrays of real numbers in NumPy's .npy format, so that a matrix never has to be in memory
// in the file's own layout.
package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// maxHeaderBytes is far above the header of any array of plain numbers.
const maxHeaderBytes = 1 << 16

// Header describes the array that follows it.
type Header struct {
	Shape   []int
	Fortran bool // stored column by column
	Size    int  // bytes an entry
	Bytes   int  // of the header itself

	kind      byte // f, i, u or b
	bigEndian bool
}

// ReadHeader reads up to the first entry.
func ReadHeader(r io.Reader) (Header, error) {
	damaged := errs.Input("the .npy header is cut short or damaged: save the array again with numpy.save")
	start := make([]byte, len(Magic)+6)
	if _, err := io.ReadFull(r, start); err != nil || !strings.HasPrefix(string(start), Magic) {
		return Header{}, damaged
	}
	// The length has two bytes in version 1, and four since.
	total := len(start) + int(binary.LittleEndian.Uint32(start[8:]))
	if start[6] == 1 {
		total = len(start) - 2 + int(binary.LittleEndian.Uint16(start[8:]))
	}
	if total < len(start) || total > maxHeaderBytes {
		return Header{}, damaged
	}
	text := make([]byte, total-len(start))
	if _, err := io.ReadFull(r, text); err != nil {
		return Header{}, damaged
	}
	field := func(name, value string) []string {
		return regexp.MustCompile(name + `['"]\s*:\s*` + value).FindStringSubmatch(string(start[10:]) + string(text))
	}
	descr, order, shape := field("descr", `['"]?([^'",]*)`), field("fortran_order", `(True|False)`), field("shape", `\(([^)]*)\)`)
	if descr == nil || order == nil || shape == nil {
		return Header{}, damaged
	}
	kind := strings.TrimLeft(descr[1], "<>|=")
	if len(kind) != 2 || !strings.Contains("f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 b1 ", kind+" ") {
		return Header{}, errs.Input("the array's dtype is %.20q: save it as float32 or float64", descr[1])
	}
	h := Header{Fortran: order[1] == "True", Size: int(kind[1] - '0'), Bytes: total, kind: kind[0], bigEndian: descr[1][0] == '>'}
	for _, length := range strings.FieldsFunc(shape[1], func(c rune) bool { return c == ',' || c == ' ' }) {
		count, err := strconv.Atoi(length)
		if err != nil || count < 0 {
			return Header{}, damaged
		}
		h.Shape = append(h.Shape, count)
	}
	return h, nil
}

// Decode fills dst from the first len(dst) entries of raw.
func (h Header) Decode(dst []float64, raw []byte) {
	switch native := h.kind == 'f' && !h.bigEndian; {
	case native && h.Size == 4:
		for i := range dst {
			dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i : 4*i+4])))
		}
	case native:
		for i := range dst {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i : 8*i+8]))
		}
	default:
		for i := range dst {
			dst[i] = h.entry(raw[h.Size*i:][:h.Size])
		}
	}
}

func (h Header) entry(raw []byte) float64 {
	var word uint64
	for k := range raw {
		if !h.bigEndian {
			k = len(raw) - 1 - k
		}
		word = word<<8 | uint64(raw[k])
	}
	switch spare := 64 - 8*h.Size; {
	case h.kind == 'i':
		return float64(int64(word<<spare) >> spare)
	case h.kind != 'f':
		return float64(word)
	case h.Size == 4:
		return float64(math.Float32frombits(uint32(word)))
	default:
		return math.Float64frombits(word)
	}
}

// AppendHeader appends the header of an array of floats of 4 or 8 bytes, stored row by row.
func AppendHeader(dst []byte, size int, shape ...int) []byte {
	var lengths strings.Builder
	for _, length := range shape {
		fmt.Fprintf(&lengths, "%d,", length)
	}
	const total = 128 // a multiple of 64, as the format asks
	text := fmt.Sprintf("{'descr': '<f%d', 'fortran_order': False, 'shape': (%s), }", size, lengths.String())
	return fmt.Appendf(dst, "%s\x01\x00%c\x00%-*s\n", Magic, total-10, total-11, text)
}

// Append appends values as floats of 4 or 8 bytes.
func Append(dst []byte, size int, values []float64) []byte {
	for _, value := range values {
		if size == 4 {
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(value)))
		} else {
			dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(value))
		}
	}
	return dst
}
