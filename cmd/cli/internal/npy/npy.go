// Package npy streams arrays of real numbers in NumPy's .npy format, so that a matrix never has to be in memory
// in the file's own layout.
package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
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

// View returns the entries of raw where they lie, or nil unless they are this machine's own T.
func View[T float32 | float64](h Header, raw []byte) []T {
	if h.kind != 'f' || h.Size != int(unsafe.Sizeof(T(0))) || h.bigEndian != cpu.IsBigEndian {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(raw))), len(raw)/h.Size)
}

// Decode fills dst from the first len(dst) entries of raw.
func (h Header) Decode(dst []float64, raw []byte) {
	if h.Size == 1 && h.kind != 'i' { // as an adjacency matrix is often saved
		for i := range dst {
			dst[i] = float64(raw[i])
		}
		return
	}
	for i := range dst {
		dst[i] = h.entry(raw[h.Size*i:])
	}
}

func (h *Header) entry(raw []byte) float64 {
	var word uint64
	switch h.Size {
	case 1:
		word = uint64(raw[0])
	case 2:
		word = uint64(binary.LittleEndian.Uint16(raw))
	case 4:
		word = uint64(binary.LittleEndian.Uint32(raw))
	default:
		word = binary.LittleEndian.Uint64(raw)
	}
	spare := uint(64-8*h.Size) & 63
	if h.bigEndian {
		word = bits.ReverseBytes64(word) >> spare
	}
	switch {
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

// Append appends scale times the values, as floats of 4 or 8 bytes.
func Append[T float32 | float64](dst []byte, size int, values []T, scale float64) []byte {
	dst = slices.Grow(dst, size*len(values))
	free := dst[len(dst):][:size*len(values)]
	narrow, stored := any(values).([]float32)
	if wide := View[float64](Header{kind: 'f', Size: size}, free); stored && wide != nil {
		clear(wide)
		kernel.AddWidened(wide, narrow, scale)
	} else if size == 4 {
		for i, value := range values {
			binary.LittleEndian.PutUint32(free[4*i:4*i+4], math.Float32bits(float32(scale*float64(value))))
		}
	} else {
		for i, value := range values {
			binary.LittleEndian.PutUint64(free[8*i:8*i+8], math.Float64bits(scale*float64(value)))
		}
	}
	return dst[:len(dst)+len(free)]
}
