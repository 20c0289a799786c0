package datafile

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/model"
)

// asymmetry is the largest difference between W_ij and W_ji that counts as rounding, as a share of the entries'
// size. It passes a last digit in four, and as noise it adds a millionth to Δ.
const asymmetry = 1e-3

// matrix stores the upper triangle of a square array, and checks the lower against it. Any other fault is
// reported only once the array is known to be square.
func (a array) matrix(ctx context.Context) (*model.Symmetric, error) {
	var w narrower
	n, i := a.length, 0
	m, fault := model.NewSymmetric(n)
	stored, storedRow := make([]float32, n), bandedRows(m)
	_, tick := progress.Start(ctx, n)
	add := func(line []float64) error {
		if i == 0 {
			w.chooseOffset(line[1:])
		}
		if err := w.narrow(stored, line, func(j int) (int, int) { return a.place(i, j) }); err != nil {
			return err
		}
		copy(m.Upper(i), stored[i:])
		mirror, size := storedRow(i)[:i], sizeAfter(line, i)
		for j, mirrored := range mirror {
			if mirrored != stored[j] && !isRounding(line[j], w.entry(mirrored), size) {
				row, column := a.place(i, j)
				return asymmetric(n, row, column, line[j], w.entry(mirrored))
			}
		}
		return nil
	}
	for line, err := range a.lines {
		switch {
		case err != nil:
			return nil, err
		case i == n:
			return nil, notSquare(fmt.Sprint("over ", n), n)
		case fault == nil:
			fault = add(line)
		}
		if fault != nil && a.count == n {
			return nil, fault
		}
		i++
		tick()
	}
	if i < n {
		return nil, notSquare(i, n)
	}
	if fault == nil {
		m.Offset, m.Unit, fault = w.finish()
	}
	return m, fault
}

// bandedRows returns what gives the whole stored rows of a matrix, to be asked in order. Later rows may still
// be empty. The part below the diagonal is fetched a band at a time, which is far quicker.
func bandedRows(m *model.Symmetric) func(i int) []float32 {
	const bandRows = 128 // eight cache lines of float32
	var band []float32
	return func(i int) []float32 {
		n, top := m.Dim(), i-i%bandRows
		stride := n | 16 // keeps the rows out of each other's cache sets
		if i == top {
			band = slices.Grow(band[:0], bandRows*stride)[:bandRows*stride]
			for j := range top {
				for k, stored := range m.Upper(j)[top-j : min(n, top+bandRows)-j] {
					band[k*stride+j] = stored
				}
			}
		}
		row := band[(i-top)*stride:][:n]
		for j := top; j < i; j++ {
			row[j] = m.Upper(j)[i-j]
		}
		copy(row[i:], m.Upper(i))
		return row
	}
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

// notSquare may be given the count of rows in words.
func notSquare(rows any, columns int) error {
	return &notSquareError{errs.Input("the matrix is not square: it has %v rows and %d columns: give --as table for samples by features, or --as graph for a list of edges",
		rows, columns)}
}
