package datafile

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/npy"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/estimate"
	"github.com/spikecheck/spikecheck/theory/model"
)

// Format is a way to write an array of numbers.
type Format struct {
	separator byte // 0 for .npy
	bytes     int  // of a float
}

// FormatOf returns the format that a path's extension asks for, with floats of 32 bits if single, and else of 64.
func FormatOf(path string, single bool) (Format, error) {
	separator, known := map[string]byte{".npy": 0, ".csv": ',', ".tsv": '\t', ".txt": ' '}[strings.ToLower(filepath.Ext(path))]
	if !known {
		return Format{}, errs.Input("cannot tell a format from the name %q: end it in .npy, .csv, .tsv or .txt, or a graph's in .edges", path)
	}
	if single {
		return Format{separator, 4}, nil
	}
	return Format{separator, 8}, nil
}

// appendRow appends scale times the values, as text with the fewest digits that give them back.
func appendRow[T float32 | float64](f Format, dst []byte, values []T, scale float64) []byte {
	if f.separator == 0 {
		return npy.Append(dst, f.bytes, values, scale)
	}
	for _, value := range values {
		dst = append(strconv.AppendFloat(dst, scale*float64(value), 'g', -1, 8*f.bytes), f.separator)
	}
	dst[len(dst)-1] = '\n'
	return dst
}

// header writes what comes before the entries, the largest of which is given.
func (f Format) header(w io.Writer, largest float64, shape ...int) (err error) {
	if f.bytes == 4 && largest != 0 && !(largest > 1e-30 && largest < 1e30) {
		return errs.Input("the entries are of size %.2g, too near the ends of float32's range: drop --float32", largest)
	}
	if f.separator == 0 {
		_, err = w.Write(npy.AppendHeader(nil, f.bytes, shape...))
	}
	return err
}

// WriteMatrix writes both triangles of a matrix.
func (f Format) WriteMatrix(ctx context.Context, w io.Writer, m *model.Symmetric) error {
	n := m.Dim()
	if err := f.header(w, m.Unit, n, n); err != nil {
		return err
	}
	return writeRuns(ctx, w, n, bandRows, func(rows *[]float32, dst []byte, top, bottom int) []byte {
		stride := n | 16 // keeps the rows out of each other's cache sets
		*rows = slices.Grow((*rows)[:0], bandRows*stride)[:bandRows*stride]
		m.Tile(*rows, stride, top, bottom, 0, n)
		for k := range bottom - top {
			dst = appendRow(f, dst, (*rows)[k*stride:][:n], m.Unit)
		}
		return dst
	})
}

// WriteVector writes a vector, as text with an entry a line.
func (f Format) WriteVector(ctx context.Context, w io.Writer, values []float64) error {
	largest := 0.0
	for _, value := range values {
		largest = max(largest, math.Abs(value))
	}
	if err := f.header(w, largest, len(values)); err != nil {
		return err
	}
	return writeLines(ctx, w, len(values), func(dst []byte, i int) []byte { return appendRow(f, dst, values[i:i+1], 1) })
}

// WriteEdges writes, for each node, its edges to the later nodes that neighbours appends.
func WriteEdges(ctx context.Context, w io.Writer, nodes int, neighbours func(dst []int, node int) []int) error {
	return writeRuns(ctx, w, nodes, 64, func(list *[]int, dst []byte, lo, hi int) []byte {
		for i := lo; i < hi; i++ {
			*list = neighbours((*list)[:0], i)
			start := append(strconv.AppendInt(make([]byte, 0, 24), int64(i), 10), ' ')
			for _, j := range *list {
				dst = append(strconv.AppendInt(append(dst, start...), int64(j), 10), '\n')
			}
		}
		return dst
	})
}

// WriteEstimate writes the columns id, mean, variance and, for a graph, group.
func WriteEstimate(ctx context.Context, w io.Writer, ids *IDs, r *estimate.Result) error {
	header := "id,mean,variance\n"
	if r.Group != nil {
		header = "id,mean,variance,group\n"
	}
	if _, err := io.WriteString(w, header); err != nil {
		return err
	}
	return writeLines(ctx, w, len(r.Mean), func(dst []byte, i int) []byte {
		start := len(dst)
		dst = asText(ids.Append(dst, i), start)
		dst = strconv.AppendFloat(append(dst, ','), r.Mean[i], 'g', -1, 64)
		if dst = strconv.AppendFloat(append(dst, ','), r.Variance[i], 'g', -1, 64); r.Group != nil {
			dst = append(dst, ',', '0'+r.Group[i])
		}
		return append(dst, '\n')
	})
}

// asText makes the name at line[start:] one CSV cell, which no spreadsheet takes for a formula.
func asText(line []byte, start int) []byte {
	name := line[start:]
	isNumber := len(bytes.Trim(bytes.TrimPrefix(name, []byte("-")), "0123456789.")) == 0
	formula := !isNumber && strings.IndexByte("=+-@", name[0]) >= 0
	if !formula && !bytes.ContainsAny(name, ",\"\r") {
		return line
	}
	text := string(name)
	if formula {
		text = "'" + text
	}
	quoted := bytes.NewBuffer(line[:start])
	_ = csv.NewWriter(quoted).WriteAll([][]string{{text}}) // a buffer takes everything
	return bytes.TrimSuffix(quoted.Bytes(), []byte("\n"))
}

// writeLines writes the lines 0 … count−1 that line appends.
func writeLines(ctx context.Context, w io.Writer, count int, line func(dst []byte, i int) []byte) error {
	return writeRuns(ctx, w, count, parallel.Span, func(_ *struct{}, dst []byte, lo, hi int) []byte {
		for i := lo; i < hi; i++ {
			dst = line(dst, i)
		}
		return dst
	})
}

// writeRuns cuts 0 … count−1 into runs of the given length, and writes what format appends for each. One core writes
// while the others format, each with a T of its own.
func writeRuns[T any](ctx context.Context, w io.Writer, count, length int, format func(kept *T, dst []byte, lo, hi int) []byte) error {
	type run struct {
		kept T
		lo   int
		text []byte
	}
	ctx, tick := progress.Start(ctx, (count+length-1)/length)
	next := 0
	return pipeline.Run(ctx, func(r *run) error {
		if r.lo, next = next, next+length; r.lo >= count {
			return pipeline.ErrEnd
		}
		return nil
	}, func(r *run, turn *pipeline.Turn) error {
		r.text = format(&r.kept, r.text[:0], r.lo, min(count, r.lo+length))
		return turn.InOrder(func() error {
			_, err := w.Write(r.text)
			tick()
			return err
		})
	})
}
