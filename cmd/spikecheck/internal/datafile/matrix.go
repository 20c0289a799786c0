package datafile

import (
	"bytes"
	"context"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/cmd/spikecheck/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/model"
)

// filler takes the rows of a square matrix in batches, stores the upper triangle and checks the lower against it.
type filler struct {
	*model.Symmetric
	transposed bool // the file runs column by column
	scaled     bool // Unit has been chosen
	filled     int
	batch      [][]float64
	tick       func()
}

const (
	// batchRows is two cache lines of float32, so that checking the lower triangle wastes none of what it fetches.
	batchRows = 32
	// asymmetry is the largest difference between W_ij and W_ji that counts as rounding, as a share of the entries'
	// size. It passes a last digit in four, and as noise it adds a millionth to Δ.
	asymmetry = 1e-3
	// firstStored is the stored size of the first row's largest entry. What kernel.Narrow flushes is then 1e-17 of it.
	firstStored = 1 << 16
	// mostStored keeps sums of squares of stored entries inside float32.
	mostStored = 1e16
)

func newFiller(ctx context.Context, n int) (*filler, error) {
	m, err := model.NewSymmetric(n)
	f := &filler{Symmetric: m}
	_, f.tick = progress.Start(ctx, n)
	return f, err
}

// add appends count rows. Each is got by row(k, buffer), which may run concurrently and returns n entries.
func (f *filler) add(ctx context.Context, count int, row func(k int, buffer []float64) ([]float64, error)) error {
	for done := 0; done < count; done += batchRows {
		size := min(batchRows, count-done)
		for len(f.batch) < size {
			f.batch = append(f.batch, make([]float64, f.Dim()+8)[:f.Dim()]) // the spare line keeps rows out of each other's cache sets
		}
		sizes := make([]float64, size)
		take := func(k int) (err error) {
			if f.batch[k], err = row(done+k, f.batch[k]); err == nil {
				sizes[k], err = f.store(f.filled+k, f.batch[k])
			}
			return err
		}
		first := 0
		for ; first < size && !f.scaled; first++ {
			if err := take(first); err != nil {
				return err
			}
		}
		if err := parallel.For(ctx, size-first, func(k int) error { return take(first + k) }); err != nil {
			return err
		}
		if err := f.mirror(ctx, sizes); err != nil {
			return err
		}
		for range size {
			f.filled++
			f.tick()
		}
	}
	return nil
}

// scale chooses Unit from the first entries that are not all zero. A power of two changes no digit.
func (f *filler) scale(entries ...float64) {
	for _, entry := range entries {
		if size := math.Abs(entry); size > 1e-290 && size < 1e300 && (!f.scaled || size > f.Unit*firstStored) {
			f.Unit, f.scaled = math.Exp2(math.Floor(math.Log2(size)))/firstStored, true
		}
	}
}

// store puts row i in the matrix from the diagonal on, and returns the mean size of some entries beside it.
func (f *filler) store(i int, row []float64) (size float64, err error) {
	if !f.scaled {
		f.scale(row...)
	}
	if j := narrow(f.Upper(i), row[i:], 1/f.Unit); j >= 0 {
		return 0, f.unfit(i, i+j, row[i+j])
	}
	const sampled = 64
	for k := range min(sampled, len(row)-1) {
		size += math.Abs(row[(i+1+k)%len(row)])
	}
	if !(size <= math.MaxFloat64) { // mirror will report the entry
		return 0, nil
	}
	return size / float64(max(1, min(sampled, len(row)-1))), nil
}

// narrow sets dst to scale · src, and returns the place of the first entry that does not fit, or −1.
func narrow(dst []float32, src []float64, scale float64) int {
	kernel.Narrow(dst[:len(src)], src, scale)
	if floats.Dot(src, src)*scale*scale <= mostStored*mostStored && scale < 1e100 {
		return -1
	}
	return slices.IndexFunc(src, func(entry float64) bool { return !(math.Abs(entry*scale) <= mostStored) })
}

// mirror compares the batch's entries left of the diagonal with those stored above it.
func (f *filler) mirror(ctx context.Context, sizes []float64) error {
	const stripe = 128
	end, unit := f.filled+len(sizes), f.Unit
	return parallel.For(ctx, (end+stripe-1)/stripe, func(s int) error {
		// A loop that only copies keeps many cache misses in flight.
		var tile [stripe][batchRows]float32
		left := s * stripe
		for j := left; j < min(end, left+stripe); j++ {
			first := max(f.filled, j+1)
			copy(tile[j-left][first-f.filled:], f.Upper(j)[first-j:end-j])
		}
		for k, size := range sizes[:min(len(sizes), batchRows)] {
			i, tolerance := f.filled+k, asymmetry*size
			for j, lower := range f.batch[k][min(left, i):min(left+stripe, i)] {
				upper := unit * float64(tile[j%stripe][k])
				if gap := math.Abs(upper - lower); !(gap <= tolerance) && !(gap <= tolerance+asymmetry*math.Abs(upper)) {
					return f.asymmetric(i, left+j, lower, upper)
				}
			}
		}
		return nil
	})
}

func (f *filler) place(i, j int) (row, column int) {
	if f.transposed {
		i, j = j, i
	}
	return i + 1, j + 1
}

func (f *filler) unfit(i, j int, entry float64) error {
	row, column := f.place(i, j)
	if math.Abs(entry) <= math.MaxFloat64 {
		return errs.Input("row %d, column %d is %v, and the first entries are of size %.2g: give entries within a factor %.0g of those", row, column, entry, f.Unit*firstStored, mostStored/firstStored)
	}
	return errs.Input("row %d, column %d is %v: give a finite number for every entry", row, column, entry)
}

func (f *filler) asymmetric(i, j int, entry, mirrored float64) error {
	if !(math.Abs(entry) <= math.MaxFloat64) {
		return f.unfit(i, j, entry)
	}
	row, column := f.place(i, j)
	remedy := "give both triangles, or (W + Wᵀ)/2"
	if f.Dim() <= 3 {
		remedy += "; for a list of edges give --as graph"
	}
	return errs.Input("the matrix is not symmetric: row %d, column %d is %.6g, and row %d, column %d is %.6g: %s", row, column, entry, column, row, mirrored, remedy)
}

func notSquare(rows, columns int) error {
	return errs.Input("the matrix is not square: it has %d rows and %d columns: give a symmetric matrix, or --as graph for a list of edges", rows, columns)
}

func (s source) npyMatrix(ctx context.Context) (*Data, error) {
	h, err := s.npyHeader()
	switch {
	case err != nil:
		return nil, err
	case len(h.Shape) != 2:
		return nil, errs.Input("the array has shape %v: give a square matrix", h.Shape)
	case h.Shape[0] != h.Shape[1]:
		return nil, notSquare(h.Shape[0], h.Shape[1])
	}
	n := h.Shape[0]
	f, err := newFiller(ctx, n)
	if err != nil {
		return nil, err
	}
	f.transposed = h.Fortran
	length := n * h.Size
	raw := make([]byte, min(n, batchRows)*length)
	for f.filled < n {
		count := min(batchRows, n-f.filled)
		if got, err := io.ReadFull(s, raw[:count*length]); err != nil {
			return nil, errs.Input("the header promises %d rows, and the file ends in row %d: save it again", n, f.filled+got/length+1)
		}
		err := f.add(ctx, count, func(k int, buffer []float64) ([]float64, error) {
			h.Decode(buffer, raw[k*length:])
			return buffer, nil
		})
		if err != nil {
			return nil, err
		}
	}
	return &Data{Matrix: f.Symmetric}, nil
}

// matrixLayout finds the first row of numbers, and whether each row starts with a label.
func matrixLayout(t *table.Table) (first table.Row, labels int, err error) {
	above, data := t.Numeric()
	if len(data) > 1 {
		top, below := data[0].Cells, data[1].Cells[0]
		// A first row 1, 2, 3 belongs to the matrix if the first column starts the same way.
		counting := len(top) > 1 && (counts(t.Dialect, top, 0) || counts(t.Dialect, top, 1)) && !bytes.Equal(top[1], below)
		if counting || !t.IsNumber(top[0]) && bytes.Equal(cell(data[0], 1), below) && areLabels(top[1:]) {
			above, data = append(above, data[0]), data[1:]
		}
	}
	if len(data) == 0 {
		return first, 0, errs.Input("no row holds numbers: give a symmetric matrix, or two nodes a row")
	}
	header, first := above[len(above)-1], data[0]
	named := !slices.ContainsFunc(data, func(row table.Row) bool { return t.IsNumber(row.Cells[0]) })
	underCorner := len(header.Cells) > 1 && (len(header.Cells[0]) == 0 || len(header.Cells) == len(first.Cells)-1 ||
		bytes.Equal(header.Cells[1], first.Cells[0]) || len(data) > 2 && rowsAreNumbered(t.Dialect, data) && isNamed(header.Cells[0], idNames))
	if named || underCorner && header.Line != t.Comment.Line {
		labels = 1
	}
	return first, labels, nil
}

// areLabels reports whether numbers are whole and distinct, and so no row of entries with a bad first cell.
func areLabels(cells [][]byte) bool {
	seen := map[string]bool{}
	for _, c := range cells {
		if seen[string(c)] || len(bytes.Trim(c, "0123456789")) > 0 {
			return false
		}
		seen[string(c)] = true
	}
	return true
}

func (s source) textMatrix(ctx context.Context, t *table.Table) (*Data, error) {
	first, labels, err := matrixLayout(t)
	if err != nil {
		return nil, err
	}
	n, rows := len(first.Cells)-labels, 0
	// A file too short for n² numbers is only read through, to say what it lacks.
	var f *filler
	if float64(n)*float64(n) <= s.size && n > 0 {
		if f, err = newFiller(ctx, n); err != nil {
			return nil, err
		}
	}
	data := new(Data)
	parse := func(line table.Row, buffer []float64) ([]float64, error) {
		row, err := t.Floats(buffer[:0], line.Line, line.Cells[0], labels)
		if err == nil && len(row) != n {
			err = errs.Input("line %d has %d numbers, and line %d has %d: give every row the same number", line.Line, len(row), first.Line, n)
		}
		return row, err
	}
	err = t.Blocks(ctx, first.Line, func(block table.Block) error {
		var lines []table.Row // each with its whole text as one cell
		for number, line := range block.Lines() {
			if label, filled := t.Start(line); filled {
				if lines = append(lines, table.Row{Line: number, Cells: [][]byte{line}}); labels > 0 {
					data.IDs.names.add(label)
				}
			}
		}
		rows += len(lines)
		if f != nil {
			return f.add(ctx, min(len(lines), n-f.filled), func(k int, buffer []float64) ([]float64, error) { return parse(lines[k], buffer) })
		}
		return parallel.For(ctx, len(lines), func(k int) error {
			_, err := parse(lines[k], nil)
			return err
		})
	})
	if err == nil && (rows != n || f == nil) {
		err = notSquare(rows, n)
	}
	if err != nil {
		return nil, err
	}
	data.Matrix = f.Symmetric
	return data, nil
}
