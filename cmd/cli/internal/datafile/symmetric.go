package datafile

import (
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/model"
)

const (
	// bandRows is two cache lines of float32, so that reading the stored triangle by columns wastes none of what it fetches.
	bandRows = 32
	// asymmetry is the largest difference between W_ij and W_ji that counts as rounding, as a share of the entries'
	// size. It passes a last digit in four, and as noise it adds a millionth to Δ.
	asymmetry = 1e-3
)

// symmetricFiller takes the rows of a square matrix in order, stores the upper triangle and checks the lower against it.
type symmetricFiller struct {
	narrower
	matrix     *model.Symmetric
	transposed bool // the file runs column by column
	rows       int
	stored     []float32 // the current row
	mirror     []float32 // the current band's rows, as the rows above them have given them
	tick       func()
}

func newSymmetricFiller(ctx context.Context, n int, transposed bool) (*symmetricFiller, error) {
	m, err := model.NewSymmetric(n)
	if err != nil {
		return nil, err
	}
	f := &symmetricFiller{matrix: m, transposed: transposed, stored: make([]float32, n)}
	f.mirror = make([]float32, bandRows*f.stride())
	_, f.tick = progress.Start(ctx, n)
	return f, nil
}

// stride keeps the mirror's rows out of each other's cache sets.
func (f *symmetricFiller) stride() int { return len(f.stored) | 16 }

func (f *symmetricFiller) add(row []float64) error {
	i := f.rows
	place := func(j int) (int, int) {
		if f.transposed {
			return j, i
		}
		return i, j
	}
	f.chooseOffset(row[1:])
	if err := f.narrow(f.stored, row, place); err != nil {
		return err
	}
	copy(f.matrix.Upper(i), f.stored[i:])
	top := i - i%bandRows
	if i == top && top > 0 {
		f.matrix.Tile(f.mirror, f.stride(), top, min(len(row), top+bandRows), 0, top)
	}
	mirror := f.mirror[(i-top)*f.stride():][:i]
	for j := top; j < i; j++ {
		mirror[j] = f.matrix.Upper(j)[i-j]
	}
	if size := sizeAfter(row, i); float64(kernel.LargestGap(f.stored[:i], mirror))*f.scale() > asymmetry*size {
		for j, stored := range mirror {
			if !isRounding(row[j], f.entry(stored), size) {
				r, c := place(j)
				return asymmetric(len(row), r, c, row[j], f.entry(stored))
			}
		}
	}
	f.rows++
	f.tick()
	return nil
}

func (f *symmetricFiller) fill(data *Data) (err error) {
	data.Matrix = f.matrix
	f.matrix.Offset, f.matrix.Unit, err = f.finish()
	return err
}

// sizeAfter returns the mean size of some entries that follow the diagonal, round the end of the row.
func sizeAfter(row []float64, diagonal int) (size float64) {
	sampled := min(64, len(row)-1)
	for k := range sampled {
		size += math.Abs(row[(diagonal+1+k)%len(row)]) / float64(sampled)
	}
	return size
}

// isRounding reports whether an entry agrees with its mirror image, among entries of the given size.
func isRounding(entry, mirrored, size float64) bool {
	return math.Abs(entry-mirrored) <= asymmetry*(size+math.Abs(mirrored))
}

func asymmetric(n, row, column int, entry, mirrored float64) error {
	remedy := "give both triangles, or (W + Wᵀ)/2, or --as table for samples by features"
	if n <= 3 {
		remedy += ", or --as graph for a list of edges"
	}
	return errs.Input("the matrix is not symmetric: row %d, column %d is %.6g, and row %d, column %d is %.6g: %s",
		row+1, column+1, entry, column+1, row+1, mirrored, remedy)
}

// notSquareError reports numbers that can be a table, but no symmetric matrix.
type notSquareError struct{ error }

func (e *notSquareError) Unwrap() error { return e.error }

// notSquare is given the count of rows in words.
func notSquare(rows any, columns int) error {
	return &notSquareError{errs.Input("the matrix is not square: it has %s rows and %d columns: give --as table for samples by features, or --as graph for a list of edges",
		fmt.Sprint(rows), columns)}
}
