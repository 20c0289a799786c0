package datafile

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/cmd/spikecheck/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/estimate"
)

// market is a Matrix Market file whose header has been read.
type market struct {
	*table.Table
	coordinate, pattern, symmetric bool
	n, promised                    int
	sizeLine                       int
}

// marketPart is the entries of one piece of a block. Places count from 0.
type marketPart struct {
	places []estimate.Edge
	values []float64
	lines  []int // of the values that have places
}

func (s source) market(ctx context.Context, t *table.Table, options DataOptions) (*Data, error) {
	m, err := readMarketHeader(t)
	if err != nil {
		return nil, err
	}
	// An entry takes a digit and a separator at least, and so does each of its indices.
	if least := map[bool]float64{false: 2, true: 4}[m.coordinate]; least*float64(m.promised) > s.size {
		return nil, errs.Input("line %d promises %d entries, which a file of %.0f bytes cannot hold: save it again", m.sizeLine, m.promised, s.size)
	}
	// A list of values that covers nearly every place is a dense matrix, and any other list a graph.
	dense := !m.pattern && float64(m.promised) >= 0.9*m.places()
	data := &Data{IDs: IDs{first: 1}}
	switch {
	case !m.coordinate:
		err = m.array(ctx, data)
	case options.Kind == AsMatrix || options.Kind != AsGraph && dense:
		err = m.scattered(ctx, data)
	default:
		err = m.graph(ctx, data, options)
	}
	return data, err
}

func readMarketHeader(t *table.Table) (*market, error) {
	banner := strings.Fields(strings.ToLower(strings.TrimLeft(string(t.First), "% ")))
	if len(banner) != 5 || banner[1] != "matrix" || !slices.Contains([]string{"coordinate", "array"}, banner[2]) ||
		!slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, banner[3]) ||
		!slices.Contains([]string{"general", "symmetric", "hermitian"}, banner[4]) {
		return nil, errs.Input("the banner is %.80q: give a matrix, as coordinate or array, real, integer or pattern, general or symmetric", t.First)
	}
	m := &market{Table: t, coordinate: banner[2] == "coordinate", pattern: banner[3] == "pattern", symmetric: banner[4] != "general"}
	at := slices.IndexFunc(t.Head, func(row table.Row) bool { return !bytes.HasPrefix(row.Cells[0], []byte("%")) })
	if at < 0 {
		return nil, errs.Input("the line of sizes is missing: give it after the banner and the comments")
	}
	var sizes []int
	for _, field := range bytes.Fields(bytes.Join(t.Head[at].Cells, []byte(" "))) {
		size, err := strconv.Atoi(string(field))
		if sizes = append(sizes, size); err != nil || size < 0 {
			sizes = nil
			break
		}
	}
	if m.sizeLine = t.Head[at].Line; len(sizes) != map[bool]int{false: 2, true: 3}[m.coordinate] {
		return nil, errs.Input("line %d is not the sizes: give the rows, the columns and, for coordinates, the entries", m.sizeLine)
	}
	if sizes[0] != sizes[1] {
		return nil, notSquare(sizes[0], sizes[1])
	}
	if m.n = sizes[0]; m.n < 1 || m.n > math.MaxInt32 {
		return nil, errs.Input("line %d gives %d rows: give 1 to %d", m.sizeLine, m.n, math.MaxInt32)
	}
	if m.promised = int(m.places()); m.coordinate {
		m.promised = sizes[2]
	}
	return m, nil
}

// places returns how many entries a full listing has.
func (m *market) places() float64 {
	if n := float64(m.n); m.symmetric {
		return n * (n + 1) / 2
	}
	return float64(m.n) * float64(m.n)
}

// entries hands use every part of the file in order, and checks their number against the header.
func (m *market) entries(ctx context.Context, use func(*marketPart) error) error {
	parts, count := make([]marketPart, blockParts), 0
	err := m.Blocks(ctx, m.sizeLine+1, func(block table.Block) error {
		pieces := block.Cut(blockParts)
		if err := parallel.For(ctx, blockParts, func(k int) error { return m.parse(&parts[k], pieces[k]) }); err != nil {
			return err
		}
		for k := range parts {
			if count += max(len(parts[k].places), len(parts[k].values)); count > m.promised {
				return errs.Input("line %d promises %d entries, and the file holds more: correct that line", m.sizeLine, m.promised)
			}
			if err := use(&parts[k]); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && count < m.promised {
		err = errs.Input("line %d promises %d entries, and the file ends after %d: save it again", m.sizeLine, m.promised, count)
	}
	return err
}

func (m *market) parse(part *marketPart, block table.Block) (err error) {
	*part = marketPart{part.places[:0], part.values[:0], part.lines[:0]}
	width := 1
	if m.coordinate {
		width = map[bool]int{false: 3, true: 2}[m.pattern]
	}
	var numbers []float64
	for number, line := range block.Lines() {
		var i, j int32
		rest, quick := line, true
		if m.coordinate {
			i, j, rest, quick = m.Pair(line)
		}
		value := 1.0
		if quick && width != 2 {
			value, quick = m.Float(rest)
		} else if len(rest) > 0 {
			quick = false
		}
		if !quick {
			if line[0] == '%' {
				continue
			}
			if numbers, err = m.Floats(numbers[:0], number, line, 0); err != nil {
				return err
			}
			if len(numbers) == 0 {
				continue
			}
			if len(numbers) != width {
				return errs.Input("line %d has %d numbers: give %d, as the banner says", number, len(numbers), width)
			}
			if value = numbers[width-1]; m.coordinate {
				i, j = marketIndex(numbers[0]), marketIndex(numbers[1])
			}
		}
		if m.coordinate {
			if min(i, j) < 1 || int(max(i, j)) > m.n {
				return errs.Input("line %d, %.40q, lies outside the matrix: give rows and columns from 1 to %d", number, line, m.n)
			}
			part.places = append(part.places, estimate.Edge{i - 1, j - 1})
		}
		if width != 2 {
			part.values, part.lines = append(part.values, value), append(part.lines, number)
		}
	}
	return nil
}

// marketIndex returns 0 for a number that is no index.
func marketIndex(value float64) int32 {
	if whole := math.Round(value); whole >= 1 && whole <= math.MaxInt32 && math.Abs(value-whole) < 1e-5 {
		return int32(whole)
	}
	return 0
}

// array reads entries that run down the columns: all of each, or from the diagonal on.
func (m *market) array(ctx context.Context, data *Data) error {
	f, err := newFiller(ctx, m.n)
	if err != nil {
		return err
	}
	data.Matrix, f.transposed = f.Symmetric, true
	var pending []float64
	return m.entries(ctx, func(part *marketPart) (err error) {
		pending = append(pending, part.values...)
		rest := pending
		for ; m.symmetric && f.filled < m.n && len(rest) >= m.n-f.filled; f.filled++ {
			column := rest[:m.n-f.filled]
			if !f.scaled {
				f.scale(column...)
			}
			if j := narrow(f.Upper(f.filled), column, 1/f.Unit); j >= 0 {
				return f.unfit(f.filled, f.filled+j, column[j])
			}
			rest = rest[len(column):]
			f.tick()
		}
		if count := len(rest) / m.n; !m.symmetric && (count >= batchRows || f.filled+count == m.n) {
			err = f.add(ctx, count, func(k int, buffer []float64) ([]float64, error) {
				return append(buffer[:0], rest[k*m.n:][:m.n]...), nil
			})
			rest = rest[count*m.n:]
		}
		if len(rest) < len(pending) {
			pending = pending[:copy(pending, rest)]
		}
		return err
	})
}

// scattered reads coordinates into a dense matrix. Places that are not listed are 0.
func (m *market) scattered(ctx context.Context, data *Data) error {
	f, err := newFiller(ctx, m.n)
	if err != nil {
		return err
	}
	data.Matrix = f.Symmetric
	// Two bits for each stored entry tell whether it has been given above the diagonal, and below it.
	given := make([]uint8, (m.n*(m.n+1)/2+3)/4)
	mark := func(i, j int) (cell *uint8, shift int) {
		place := i*m.n - i*(i-1)/2 + j - i
		return &given[place/4], place % 4 * 2
	}
	size, count := 0.0, 0.0
	err = m.entries(ctx, func(part *marketPart) error {
		if m.pattern {
			part.values = slices.Repeat([]float64{1}, len(part.places))
		}
		if !f.scaled {
			f.scale(part.values...)
		}
		for k, place := range part.places {
			row, column, value := int(place[0]), int(place[1]), part.values[k]
			i, j, side := min(row, column), max(row, column), uint8(1)
			if row > column {
				side = 2
			}
			stored := f.Upper(i)[j-i:][:1]
			before := f.Unit * float64(stored[0])
			if narrow(stored, part.values[k:k+1], 1/f.Unit) >= 0 {
				return f.unfit(row, column, value)
			}
			size, count = size+math.Abs(value), count+1
			cell, shift := mark(i, j)
			switch sides := *cell >> shift & 3; {
			case sides&side != 0:
				return errs.Input("row %d, column %d is listed twice: give each entry once", row+1, column+1)
			case sides != 0 && math.Abs(value-before) > asymmetry*(size/count+math.Abs(before)):
				return f.asymmetric(row, column, value, before)
			}
			*cell |= side << shift
		}
		return nil
	})
	for i := 0; i < m.n && err == nil && !m.symmetric; i++ {
		for j := i + 1; j < m.n; j++ {
			switch cell, shift := mark(i, j); {
			case *cell>>shift&3 == 3 || math.Abs(f.At(i, j)) <= asymmetry*size/max(1, count):
			case *cell>>shift&3 == 1:
				return f.asymmetric(i, j, f.At(i, j), 0)
			default:
				return f.asymmetric(j, i, f.At(i, j), 0)
			}
		}
		err = ctx.Err()
	}
	return err
}

func (m *market) graph(ctx context.Context, data *Data, options DataOptions) error {
	if err := estimate.CheckGraphSize(float64(m.n), float64(m.promised)); err != nil {
		return err
	}
	var lists [][]estimate.Edge
	seen := weights{ignored: options.IgnoreWeights}
	err := m.entries(ctx, func(part *marketPart) error {
		for k, weight := range part.values {
			if edge := &part.places[k]; edge[0] != edge[1] {
				if linked, err := seen.admit(weight, part.lines[k]); err != nil {
					return err
				} else if !linked {
					edge[0] = edge[1]
				}
			}
		}
		lists = append(lists, slices.Clone(part.places))
		return nil
	})
	if err == nil {
		data.Graph, err = estimate.NewGraph(ctx, m.n, lists...)
	}
	return err
}
