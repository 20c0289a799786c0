// Package npy streams arrays of real numbers in NumPy's .npy format, so that a matrix never has to be in memory
// in the file's own layout.
package npy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"
	"slices"
	"strings"

	npyio "codeberg.org/sbinet/npyio/npy"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// maxHeaderBytes is far above the header of any array of plain numbers.
const maxHeaderBytes = 1 << 16

// Reader reads the entries of an array in the order of the file.
type Reader struct {
	Shape   []int
	Fortran bool // stored column by column
	Size    int  // bytes an entry

	kind      byte // f, i, u or b
	bigEndian bool
	source    io.Reader
	raw       []byte
}

// NewReader reads up to the first entry.
func NewReader(source io.Reader) (*Reader, error) {
	header, sound := readHeader(source)
	if !sound || slices.ContainsFunc(header.Descr.Shape, func(length int) bool { return length < 0 }) {
		return nil, errs.Input("the .npy header is cut short or damaged: save the array again with numpy.save")
	}
	dtype := strings.Trim(header.Descr.Type, "'")
	kind := strings.TrimLeft(dtype, "<>|=")
	if !slices.Contains(strings.Fields("f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 b1"), kind) {
		return nil, errs.Input("the array's dtype is %.20q: save it as float32 or float64", dtype)
	}
	return &Reader{
		Shape: header.Descr.Shape, Fortran: header.Descr.Fortran, Size: int(kind[1] - '0'),
		kind: kind[0], bigEndian: dtype[0] == '>', source: source,
	}, nil
}

// readHeader shields npyio, which allocates any length that a header claims, and panics on a damaged one.
func readHeader(source io.Reader) (header npyio.Header, sound bool) {
	defer func() { sound = recover() == nil && sound }()
	start := make([]byte, len(Magic)+6) // the version and, from version 2 on, a length of four bytes
	if _, err := io.ReadFull(source, start); err != nil || start[len(Magic)] > 1 && binary.LittleEndian.Uint32(start[len(Magic)+2:]) > maxHeaderBytes {
		return header, false
	}
	reader, err := npyio.NewReader(io.MultiReader(bytes.NewReader(start), source))
	if err != nil {
		return header, false
	}
	return reader.Header, true
}

// Read fills dst with the next entries.
func (r *Reader) Read(dst []float64) error {
	r.raw = slices.Grow(r.raw[:0], r.Size*len(dst))[:r.Size*len(dst)]
	if _, err := io.ReadFull(r.source, r.raw); err != nil {
		return errs.Input("the header promises shape %v, and the file ends sooner: save it again", r.Shape)
	}
	switch raw, native := r.raw, r.kind == 'f' && !r.bigEndian; {
	case native && r.Size == 4:
		for i := range dst {
			dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i : 4*i+4])))
		}
	case native:
		for i := range dst {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i : 8*i+8]))
		}
	default:
		for i := range dst {
			dst[i] = r.entry(raw[r.Size*i:])
		}
	}
	return nil
}

func (r *Reader) entry(raw []byte) float64 {
	var word uint64
	switch r.Size {
	case 1:
		word = uint64(raw[0])
	case 2:
		word = uint64(binary.LittleEndian.Uint16(raw))
	case 4:
		word = uint64(binary.LittleEndian.Uint32(raw))
	default:
		word = binary.LittleEndian.Uint64(raw)
	}
	spare := uint(64-8*r.Size) & 63
	if r.bigEndian {
		word = bits.ReverseBytes64(word) >> spare
	}
	switch {
	case r.kind == 'i':
		return float64(int64(word<<spare) >> spare)
	case r.kind != 'f':
		return float64(word)
	case r.Size == 4:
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

// Append appends the values, as floats of 4 or 8 bytes.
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
