// Package npy streams arrays of real numbers in NumPy's .npy format, so that a matrix never has to be in memory
// in the file's own layout.
package npy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unsafe"

	npyio "codeberg.org/sbinet/npyio/npy"
	"golang.org/x/sys/cpu"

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

	swapped bool // the bytes are not in this machine's order
	convert func(dst []float64, raw []byte)
	source  io.Reader
	raw     []byte
}

// NewReader reads up to the first entry.
func NewReader(source io.Reader) (*Reader, error) {
	header, sound := readHeader(source)
	if !sound || slices.ContainsFunc(header.Descr.Shape, func(length int) bool { return length < 0 }) {
		return nil, errs.Input("the .npy header is cut short or damaged: save the array again with numpy.save")
	}
	dtype := strings.Trim(header.Descr.Type, "'")
	kind := strings.TrimLeft(dtype, "<>|=")
	if converters[kind] == nil {
		return nil, errs.Input("the array's dtype is %.20q: save it as float32 or float64", dtype)
	}
	return &Reader{
		Shape: header.Descr.Shape, Fortran: header.Descr.Fortran, Size: int(kind[1] - '0'),
		swapped: (dtype[0] == '>') != cpu.IsBigEndian, convert: converters[kind], source: source,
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
	if r.swapped {
		for entry := range slices.Chunk(r.raw, r.Size) {
			slices.Reverse(entry)
		}
	}
	r.convert(dst, r.raw)
	return nil
}

// converters are by dtype, without its byte order.
var converters = map[string]func(dst []float64, raw []byte){
	"f4": convert[float32], "f8": convert[float64], "b1": convert[uint8],
	"i1": convert[int8], "i2": convert[int16], "i4": convert[int32], "i8": convert[int64],
	"u1": convert[uint8], "u2": convert[uint16], "u4": convert[uint32], "u8": convert[uint64],
}

// convert takes raw for len(dst) entries of type T, in this machine's byte order.
func convert[T float32 | float64 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](dst []float64, raw []byte) {
	for i, entry := range unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(raw))), len(dst)) {
		dst[i] = float64(entry)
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
