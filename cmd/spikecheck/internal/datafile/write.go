package datafile

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/cmd/spikecheck/internal/npy"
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

// appendRow appends values, as text with the fewest digits that give them back.
func (f Format) appendRow(dst []byte, values []float64) []byte {
	if f.separator == 0 {
		return npy.Append(dst, f.bytes, values)
	}
	for _, value := range values {
		dst = append(strconv.AppendFloat(dst, value, 'g', -1, 8*f.bytes), f.separator)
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
	rows := make([][]float64, lanes)
	return writePieces(ctx, w, n, 16, func(lane int, dst []byte, i int) []byte {
		if rows[lane] == nil {
			rows[lane] = make([]float64, n)
		}
		m.Row(rows[lane], i)
		return f.appendRow(dst, rows[lane])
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
	return writePieces(ctx, w, len(values), parallel.Span, func(_ int, dst []byte, i int) []byte { return f.appendRow(dst, values[i:i+1]) })
}

// WriteEdges writes, for each node, its edges to the later nodes that neighbours appends.
func WriteEdges(ctx context.Context, w io.Writer, nodes int, neighbours func(dst []int, node int) []int) error {
	lists := make([][]int, lanes)
	return writePieces(ctx, w, nodes, 64, func(lane int, dst []byte, i int) []byte {
		lists[lane] = neighbours(lists[lane][:0], i)
		start := append(strconv.AppendInt(make([]byte, 0, 24), int64(i), 10), ' ')
		for _, j := range lists[lane] {
			dst = append(strconv.AppendInt(append(dst, start...), int64(j), 10), '\n')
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
	return writePieces(ctx, w, len(r.Mean), parallel.Span, func(_ int, dst []byte, i int) []byte {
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

// lanes is how many runs of pieces are formatted side by side.
const lanes = 8

// writePieces writes pieces 0 … count−1 in order. Runs of the given length are appended concurrently, each in a lane.
func writePieces(ctx context.Context, w io.Writer, count, run int, piece func(lane int, dst []byte, i int) []byte) error {
	ctx, tick := progress.Start(ctx, (count+lanes*run-1)/(lanes*run))
	buffers := make([][]byte, lanes)
	for first := 0; first < count; first += lanes * run {
		err := parallel.For(ctx, lanes, func(lane int) error {
			buffer := buffers[lane][:0]
			for i := first + lane*run; i < min(count, first+(lane+1)*run); i++ {
				buffer = piece(lane, buffer, i)
			}
			buffers[lane] = buffer
			return nil
		})
		for lane := 0; lane < lanes && err == nil; lane++ {
			_, err = w.Write(buffers[lane])
		}
		if err != nil {
			return err
		}
		tick()
	}
	return nil
}
