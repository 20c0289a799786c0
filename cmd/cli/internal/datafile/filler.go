package datafile

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/model"
)

// filler takes the rows of a square matrix in bands, stores the upper triangle and checks the lower against it.
type filler struct {
	*model.Symmetric
	transposed bool // the file runs column by column
	scaled     bool // Unit has been chosen
	filled     int
	tick       func()
	losses     atomic.Int64 // in a sample of the entries that are not 0, how many more were flushed than kept
}

const (
	// bandRows is two cache lines of float32, so that checking the lower triangle wastes none of what it fetches.
	bandRows = 32
	// asymmetry is the largest difference between W_ij and W_ji that counts as rounding, as a share of the entries'
	// size. It passes a last digit in four, and as noise it adds a millionth to Δ.
	asymmetry = 1e-3
	// firstStored is the stored size of the first row's largest entry. What kernel.Rescale flushes is then 1e-17 of it.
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

// band is a run of rows that one core adds.
type band struct {
	first, count int
	unit         float64     // the matrix's, which may still change while its rows are all zero
	lower        [][]float32 // each row up to its diagonal, as it would be stored
	tolerances   []float32   // of each row's asymmetry, likewise
	tile         []float32
}

// addRows appends rows, as one item of a stream. It calls count in the stream's order, and leaves out rows past the
// last. It may ask for a row, which has n entries, more than once.
func addRows[T float32 | float64](f *filler, b *band, turn *pipeline.Turn, count func() int, row func(k int) ([]T, error)) error {
	err := turn.InOrder(func() error {
		b.first, b.count = f.filled, min(count(), f.Dim()-f.filled)
		for k := 0; k < b.count && !f.scaled; k++ {
			entries, err := row(k)
			if err != nil {
				return err
			}
			chooseUnit(f, entries)
		}
		f.filled, b.unit = f.filled+b.count, f.Unit
		return nil
	})
	b.tolerances = b.tolerances[:0]
	for k := 0; k < b.count && err == nil; k++ {
		var entries []T
		if entries, err = row(k); err == nil {
			err = storeRow(f, b, k, entries)
		}
	}
	if err == nil { // wait until all the rows above are stored
		err = turn.InOrder(func() error { return nil })
	}
	if err != nil {
		return err
	}
	k, j, found := b.firstAsymmetry(f.Symmetric)
	if !found {
		return nil
	}
	entries, err := row(k)
	return cmp.Or(err, f.asymmetric(b.first+k, j, float64(entries[j]), b.unit*float64(f.Upper(j)[b.first+k-j])))
}

// addWhole is addRows for rows that lie end to end.
func addWhole[T float32 | float64](f *filler, b *band, turn *pipeline.Turn, entries []T) error {
	n := f.Dim()
	return addRows(f, b, turn, func() int { return len(entries) / n }, func(k int) ([]T, error) { return entries[k*n:][:n], nil })
}

// chooseUnit sets Unit from the first entries that are not all zero. A power of two changes no digit.
func chooseUnit[T float32 | float64](f *filler, entries []T) {
	if f.scaled {
		return
	}
	for _, entry := range entries {
		if size := math.Abs(float64(entry)); size > 1e-290 && size < 1e300 && (!f.scaled || size > f.Unit*firstStored) {
			f.Unit, f.scaled = math.Exp2(math.Floor(math.Log2(size)))/firstStored, true
		}
	}
}

// storeRow puts the band's row k in the matrix from the diagonal on, and keeps the rest of it to be checked.
func storeRow[T float32 | float64](f *filler, b *band, k int, row []T) error {
	i := b.first + k
	if err := store(f, b.unit, i, i, row[i:]); err != nil {
		return err
	}
	if k == len(b.lower) {
		b.lower = append(b.lower, make([]float32, len(row)))
	}
	kernel.Rescale(b.lower[k], row[:i], 1/b.unit)
	// The entries' size is the mean of some that follow the diagonal, round the end of the row.
	const most = 64
	size, sampled := 0.0, min(most, len(row)-1)
	after := min(sampled, len(row)-1-i)
	for _, part := range [][]T{row[i+1:][:after], row[:sampled-after]} {
		for _, entry := range part {
			size += math.Abs(float64(entry))
		}
	}
	if size /= float64(sampled) * b.unit; !(size <= mostStored) { // an entry of the lower triangle will be reported
		size = 0
	}
	b.tolerances = append(b.tolerances, float32(asymmetry*size))
	f.tick()
	return nil
}

// store puts entries in the matrix, from the file's row i and column j on.
func store[T float32 | float64](f *filler, unit float64, i, j int, entries []T) error {
	stored := f.Upper(min(i, j))[max(i-j, j-i):][:len(entries)]
	if kernel.Rescale(stored, entries, 1/unit) <= mostStored {
		noteLosses(f, entries, stored)
		return nil
	}
	bad := slices.IndexFunc(stored, func(x float32) bool { return !(max(x, -x) <= mostStored) })
	entry := float64(entries[bad])
	if !(math.Abs(entry) <= math.MaxFloat64) {
		return f.notFinite(i, j+bad, entry)
	}
	row, column := f.place(i, j+bad)
	return errs.Input("row %d, column %d is %v, and the first entries are of size %.2g: give entries within a factor %.0g of those",
		row, column, entry, unit*firstStored, mostStored/firstStored)
}

// noteLosses samples a run of entries as they were stored.
func noteLosses[T float32 | float64](f *filler, entries []T, stored []float32) {
	const samples = 16
	var losses int64
	for k := len(entries) - 1; k >= 0; k -= 1 + len(entries)/samples {
		if stored[k] != 0 {
			losses--
		} else if entries[k] != 0 {
			losses++
		}
	}
	f.losses.Add(losses)
}

// finish returns the matrix, unless a huge entry among the first set a unit in which most of the others are 0.
func (f *filler) finish() (*model.Symmetric, error) {
	if f.losses.Load() > 0 {
		return nil, errs.Input("one of the first entries is of size %.2g, and most others are under 1e-17 of that, so they would be lost: "+
			"if it marks a missing value, give 0 in its place", f.Unit*firstStored)
	}
	return f.Symmetric, nil
}

// firstAsymmetry compares the band's entries left of the diagonal with those stored above it.
func (b *band) firstAsymmetry(m *model.Symmetric) (k, column int, found bool) {
	const width = 208 // a tile stays in the nearest cache, and its rows out of each other's sets
	b.tile = slices.Grow(b.tile[:0], bandRows*width)[:bandRows*width]
	for top, end := b.first, b.first+b.count; top < end; top += bandRows {
		bottom := min(end, top+bandRows)
		for left := 0; left < bottom; left += width {
			m.Tile(b.tile, width, top, bottom, left, min(bottom, left+width))
			for i := max(top, left); i < bottom; i++ {
				lower, upper, tolerance := b.lower[i-b.first][left:min(i, left+width)], b.tile[(i-top)*width:], b.tolerances[i-b.first]
				if kernel.LargestGap(lower, upper) <= tolerance {
					continue
				}
				for j, entry := range lower {
					if gap := math.Abs(float64(entry - upper[j])); !(gap <= float64(tolerance)+asymmetry*math.Abs(float64(upper[j]))) {
						return i - b.first, left + j, true
					}
				}
			}
		}
	}
	return 0, 0, false
}

func (f *filler) place(i, j int) (row, column int) {
	if f.transposed {
		i, j = j, i
	}
	return i + 1, j + 1
}

func (f *filler) notFinite(i, j int, entry float64) error {
	row, column := f.place(i, j)
	return errs.Input("row %d, column %d is %v: give a finite number for every entry", row, column, entry)
}

func (f *filler) asymmetric(i, j int, entry, mirrored float64) error {
	if !(math.Abs(entry) <= math.MaxFloat64) {
		return f.notFinite(i, j, entry)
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
