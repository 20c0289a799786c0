package datafile

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/estimate"
)

// market is a Matrix Market file whose header has been read.
type market struct {
	*table.Table
	coordinate, pattern, symmetric bool
	n, promised                    int
	sizeLine                       int
	width                          int // how many numbers an entry has
	counted                        int
}

func (s source) market(ctx context.Context, t *table.Table, options DataOptions) (*Data, error) {
	m, err := readMarketHeader(t)
	if err != nil {
		return nil, err
	}
	// An entry takes a digit and a separator at least, and so does each of its indices.
	if 2*float64(min(m.width, 2))*float64(m.promised) > s.size {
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
	wanted := 2
	if m.width = 1; m.coordinate && m.pattern {
		m.width, wanted = 2, 3
	} else if m.coordinate {
		m.width, wanted = 3, 3
	}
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
	if m.sizeLine = t.Head[at].Line; len(sizes) != wanted {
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

// eachBlock hands work the blocks of entries, and checks that count has seen all those of the header.
func eachBlock[T any](ctx context.Context, m *market, work func(*T, table.Block, *pipeline.Turn) error) error {
	err := table.Blocks(ctx, m.Table, m.sizeLine+1, work)
	if err == nil && m.counted < m.promised {
		err = errs.Input("line %d promises %d entries, and the file ends after %d: save it again", m.sizeLine, m.promised, m.counted)
	}
	return err
}

// count notes more entries, in the file's order.
func (m *market) count(more int) error {
	if m.counted += more; m.counted > m.promised {
		return errs.Input("line %d promises %d entries, and the file holds more: correct that line", m.sizeLine, m.promised)
	}
	return nil
}

// marketEntry is one line of entries. Its place counts from 0, and a pattern's value is 1.
type marketEntry struct {
	place estimate.Edge
	value float64
}

// entry reads a line, which holds none if it is blank or a comment.
func (m *market) entry(number int, line []byte) (entry marketEntry, found bool, err error) {
	var i, j int32
	rest, quick := line, true
	if m.coordinate {
		i, j, rest, quick = m.Pair(line)
	}
	if entry.value = 1; quick && m.width != 2 {
		entry.value, quick = m.Float(rest)
	} else if len(rest) > 0 {
		quick = false
	}
	if !quick {
		if line[0] == '%' {
			return entry, false, nil
		}
		numbers, err := m.Floats(make([]float64, 0, 3), number, line, 0)
		switch {
		case err != nil || len(numbers) == 0:
			return entry, false, err
		case len(numbers) != m.width:
			return entry, false, errs.Input("line %d has %d numbers: give %d, as the banner says", number, len(numbers), m.width)
		case m.coordinate:
			i, j = marketIndex(numbers[0]), marketIndex(numbers[1])
		}
		if m.width != 2 {
			entry.value = numbers[m.width-1]
		}
	}
	if m.coordinate && (min(i, j) < 1 || int(max(i, j)) > m.n) {
		return entry, false, errs.Input("line %d, %.40q, lies outside the matrix: give rows and columns from 1 to %d", number, line, m.n)
	}
	entry.place = estimate.Edge{i - 1, j - 1}
	return entry, true, nil
}

// marketIndex returns 0 for a number that is no index.
func marketIndex(value float64) int32 {
	if whole := math.Round(value); whole >= 1 && whole <= math.MaxInt32 && math.Abs(value-whole) < 1e-5 {
		return int32(whole)
	}
	return 0
}

func (m *market) graph(ctx context.Context, data *Data, options DataOptions) error {
	if err := estimate.CheckGraphSize(float64(m.n), float64(m.promised)); err != nil {
		return err
	}
	var lists [][]estimate.Edge
	seen := weights{ignored: options.IgnoreWeights}
	err := eachBlock(ctx, m, func(edges *[]estimate.Edge, block table.Block, turn *pipeline.Turn) error {
		own := weights{ignored: options.IgnoreWeights}
		*edges = (*edges)[:0]
		for number, line := range block.Lines() {
			entry, found, err := m.entry(number, line)
			linked := found && entry.place[0] != entry.place[1]
			if linked {
				linked, err = own.admit(entry.value, number)
			}
			switch {
			case err != nil:
				return err
			case linked:
				*edges = append(*edges, entry.place)
				if _, _, rest, numbered := m.Pair(line); numbered {
					*edges = table.Pairs(*edges, m.Dialect, &block, rest, 1, m.n)
				}
			case found:
				*edges = append(*edges, estimate.Edge{}) // a loop, which counts as an entry and as no edge
			}
		}
		list := slices.Clone(*edges)
		return turn.InOrder(func() error {
			lists = append(lists, list)
			return cmp.Or(m.count(len(list)), seen.join(own))
		})
	})
	if err == nil {
		data.Graph, err = estimate.NewGraph(ctx, m.n, lists...)
	}
	return err
}
