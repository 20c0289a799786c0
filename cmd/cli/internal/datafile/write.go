package datafile

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/npy"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/progress"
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

// appendRow appends the values, as text with the fewest digits that give them back.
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
	return f.writeStored(ctx, w, n, m.Offset, m.Unit, bandedRows(m))
}

// WriteTable writes a rectangular matrix.
func (f Format) WriteTable(ctx context.Context, w io.Writer, m *model.Rectangular) error {
	rows, columns := m.Dims()
	if err := f.header(w, m.Unit, rows, columns); err != nil {
		return err
	}
	return f.writeStored(ctx, w, rows, m.Offset, m.Unit, m.Row)
}

// writeStored writes rows whose entries are offset + unit·stored. It asks for them in order.
func (f Format) writeStored(ctx context.Context, w io.Writer, rows int, offset, unit float64, row func(i int) []float32) error {
	var entries []float64
	return writeLines(ctx, w, rows, func(dst []byte, i int) []byte {
		entries = entries[:0]
		for _, stored := range row(i) {
			entries = append(entries, offset+unit*float64(stored))
		}
		return f.appendRow(dst, entries)
	})
}

// WriteVector writes a vector, as text with an entry a line.
func (f Format) WriteVector(ctx context.Context, w io.Writer, values []float64) error {
	if err := f.header(w, floats.Norm(values, math.Inf(1)), len(values)); err != nil {
		return err
	}
	return writeLines(ctx, w, len(values), func(dst []byte, i int) []byte { return f.appendRow(dst, values[i:i+1]) })
}

// WriteEdges writes, for each node, its edges to the later nodes that neighbours appends.
func WriteEdges(ctx context.Context, w io.Writer, nodes int, neighbours func(dst []int, node int) []int) error {
	var later []int
	return writeLines(ctx, w, nodes, func(dst []byte, i int) []byte {
		later = neighbours(later[:0], i)
		start := strconv.Itoa(i) + " "
		for _, j := range later {
			dst = append(strconv.AppendInt(append(dst, start...), int64(j), 10), '\n')
		}
		return dst
	})
}

// writeLines writes what line appends for 0 … count−1.
func writeLines(ctx context.Context, w io.Writer, count int, line func(dst []byte, i int) []byte) error {
	ctx, tick := progress.Start(ctx, count)
	var text []byte
	for i := 0; i < count && ctx.Err() == nil; i++ {
		text = line(text[:0], i)
		if _, err := w.Write(text); err != nil {
			return err
		}
		tick()
	}
	return ctx.Err()
}

// WriteEstimate writes the columns id, mean, variance and, unless it is nil, group.
func WriteEstimate(ctx context.Context, w io.Writer, ids *IDs, mean, variance []float64, group []uint8) error {
	records := csv.NewWriter(w)
	record := []string{"id", "mean", "variance"}
	if group != nil {
		record = append(record, "group")
	}
	err := records.Write(record)
	for i := 0; i < len(mean) && err == nil; i++ {
		record = append(record[:0], asText(ids.Name(i)), strconv.FormatFloat(mean[i], 'g', -1, 64), strconv.FormatFloat(variance[i], 'g', -1, 64))
		if group != nil {
			record = append(record, strconv.Itoa(int(group[i])))
		}
		err = cmp.Or(ctx.Err(), records.Write(record))
	}
	records.Flush()
	return cmp.Or(err, records.Error())
}

// asText returns a name in a form that no spreadsheet takes for a formula.
func asText(name string) string {
	isNumber := strings.Trim(strings.TrimPrefix(name, "-"), "0123456789.") == ""
	if !isNumber && strings.IndexAny(name, "=+-@\t\r") == 0 {
		return "'" + name
	}
	return name
}
