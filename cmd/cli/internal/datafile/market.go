package datafile

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/estimate"
)

// market is a Matrix Market file whose header has been read.
type market struct {
	lines                          *table.Lines
	coordinate, pattern, symmetric bool
	rows, columns                  int
	promised                       float64 // entries
	sizeLine                       int
	start                          []byte // of the file, from which to find the entries' scale
}

// denseShare is the share of the places from which a list of values is a matrix, and below which it is a graph.
const denseShare = 0.9

func (s source) market(options DataOptions) (data *Data, err error) {
	m := &market{lines: table.NewLines(s), start: slices.Clone(s.start())}
	if err := m.readHeader(); err != nil {
		return nil, err
	}
	if 2*m.promised > s.mostBytes { // an entry takes a digit and a line end at least
		return nil, errs.Input("line %d promises %.0f entries, which a file of %.0f bytes cannot hold: save it again", m.sizeLine, m.promised, s.mostBytes)
	}
	data = &Data{IDs: IDs{first: 1}, ColumnIDs: IDs{first: 1}}
	switch square, dense := m.rows == m.columns, !m.pattern && m.promised >= denseShare*m.places(); {
	case options.wantsTable(square):
		data.Table, err = m.table()
	case !square:
		err = notSquare(m.rows, m.columns)
	case !m.coordinate || options.Kind == AsMatrix || options.isAuto() && dense:
		data.Matrix, err = m.matrix()
	default:
		return m.graph(s.ctx, options)
	}
	return data, err
}

func (m *market) graph(ctx context.Context, options DataOptions) (*Data, error) {
	if err := estimate.CheckGraphSize(float64(m.rows), m.promised); err != nil {
		return nil, err
	}
	b := newGraphBuilder(options, "line")
	err := m.each(func(i, j int, value float64) error {
		return b.add(estimate.Edge{int32(i), int32(j)}, value, m.lines.Number)
	})
	if err != nil {
		return nil, err
	}
	return b.graph(ctx, m.rows, IDs{first: 1})
}

func (m *market) readHeader() error {
	var banner []string
	for len(banner) == 0 {
		line, err := m.lines.Next()
		if err != nil {
			return err
		}
		banner = strings.Fields(strings.ToLower(strings.TrimLeft(string(line), "% ")))
	}
	if len(banner) != 5 || banner[1] != "matrix" || !slices.Contains([]string{"coordinate", "array"}, banner[2]) ||
		!slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, banner[3]) ||
		!slices.Contains([]string{"general", "symmetric", "hermitian"}, banner[4]) || banner[2] == "array" && banner[3] == "pattern" {
		return errs.Input("the banner is %.80q: give a matrix, as coordinate or array, real, integer or pattern, general or symmetric", strings.Join(banner, " "))
	}
	m.coordinate, m.pattern, m.symmetric = banner[2] == "coordinate", banner[3] == "pattern", banner[4] != "general"
	sizes := []float64{0, 0}
	if m.coordinate {
		sizes = append(sizes, 0)
	}
	if err := m.numbers(sizes); errors.Is(err, io.EOF) {
		return errs.Input("the line of sizes is missing: give it after the banner and the comments")
	} else if err != nil {
		return err
	}
	m.sizeLine = m.lines.Number
	shaped := isIndex(sizes[0], math.MaxInt32) && isIndex(sizes[1], math.MaxInt32) && (!m.symmetric || sizes[0] == sizes[1])
	if !shaped || m.coordinate && !isIndex(sizes[2]+1, wholeLimit) {
		return errs.Input("line %d gives the sizes %v: give 1 to %d rows and columns, as many of each if symmetric, and for coordinates the entries", m.sizeLine, sizes, math.MaxInt32)
	}
	m.rows, m.columns = int(sizes[0]), int(sizes[1])
	m.promised = m.places()
	if m.coordinate {
		m.promised = sizes[2]
	}
	return nil
}

func isIndex(value, most float64) bool {
	return value >= 1 && value <= most && value == math.Floor(value)
}

// places returns how many entries a full listing has.
func (m *market) places() float64 {
	if n := float64(m.rows); m.symmetric {
		return n * (n + 1) / 2
	}
	return float64(m.rows) * float64(m.columns)
}

// numbers fills dst from the next line that is neither blank nor a comment, or returns io.EOF.
func (m *market) numbers(dst []float64) error {
	for {
		line, err := m.lines.Next()
		if err != nil {
			return err
		}
		fields := strings.Fields(string(line))
		if len(fields) == 0 || fields[0][0] == '%' {
			continue
		}
		if len(fields) != len(dst) {
			return errs.Input("line %d has %d numbers: give %d, as the banner says", m.lines.Number, len(fields), len(dst))
		}
		for k, field := range fields {
			if dst[k], err = strconv.ParseFloat(field, 64); err != nil {
				return table.At(m.lines.Number, k, errs.Input("%.40q is not a finite number: write a plain decimal such as -0.25", field))
			}
		}
		return nil
	}
}

// each hands add every entry, with its row and column from 0. An array runs down its columns: all of each or, if
// it is symmetric, from the diagonal on.
func (m *market) each(add func(i, j int, value float64) error) error {
	entry := [3]float64{0, 1, 1} // row, column and value
	given := entry[:]
	if !m.coordinate {
		given = entry[2:]
	} else if m.pattern {
		given = entry[:2]
	}
	for count := 0.0; ; count++ {
		switch err := m.numbers(given); {
		case errors.Is(err, io.EOF) && count < m.promised:
			return errs.Input("line %d promises %.0f entries, and the file ends after %.0f: save it again", m.sizeLine, m.promised, count)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case count == m.promised:
			return errs.Input("line %d promises %.0f entries, and the file holds more: correct that line", m.sizeLine, m.promised)
		}
		if !m.coordinate {
			entry[0], entry[1] = m.below(entry[0], entry[1])
		}
		if !isIndex(entry[0], float64(m.rows)) || !isIndex(entry[1], float64(m.columns)) {
			return errs.Input("line %d lies outside the matrix: give rows from 1 to %d and columns from 1 to %d", m.lines.Number, m.rows, m.columns)
		}
		if err := add(int(entry[0])-1, int(entry[1])-1, entry[2]); err != nil {
			return err
		}
	}
}

// below returns the next place of an array, from 1.
func (m *market) below(row, column float64) (float64, float64) {
	switch {
	case row < float64(m.rows):
		return row + 1, column
	case m.symmetric:
		return column + 1, column + 1
	}
	return 1, column + 1
}

// wholeLimit is where float64 stops holding every whole number.
const wholeLimit = 1 << 53
