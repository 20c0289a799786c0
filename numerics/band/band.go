// Package band solves symmetric positive definite band systems.
package band

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Matrix holds the lower band of a symmetric matrix, and after [Matrix.Factor] its Cholesky factor.
// Rows are contiguous, so that every inner loop is a vector kernel.
type Matrix struct {
	size, width int
	data        []float64
}

// New returns a zero matrix with width diagonals below the main one.
func New(size, width int) *Matrix { return &Matrix{size, width, make([]float64, size*(width+1))} }

// Row returns the stored entries of row i, which are those of columns first…i.
func (m *Matrix) Row(i int) (entries []float64, first int) {
	first, end := max(0, i-m.width), (i+1)*(m.width+1)
	return m.data[end-(i-first+1) : end], first
}

// Factor replaces the matrix by L, where L·Lᵀ is the matrix, with the diagonal inverted. It returns
// false if the matrix is not positive definite or ctx ends.
func (m *Matrix) Factor(ctx context.Context) bool {
	for i := range m.size {
		row, first := m.Row(i)
		last := len(row) - 1
		for k := range last {
			end := (first + k + 1) * (m.width + 1)
			above := m.data[end-k-1 : end] // columns first…first+k of row first+k
			row[k] = (row[k] - floats.Dot(row[:k], above[:k])) * above[k]
		}
		pivot := row[last] - floats.Dot(row[:last], row[:last])
		if !(pivot > 0) || i%64 == 0 && ctx.Err() != nil {
			return false
		}
		row[last] = 1 / math.Sqrt(pivot)
	}
	return true
}

// Solve replaces x by the solution of the factored system with right-hand side x.
func (m *Matrix) Solve(x []float64) {
	for i := range m.size {
		row, first := m.Row(i)
		x[i] = (x[i] - floats.Dot(row[:i-first], x[first:i])) * row[i-first]
	}
	for i := m.size - 1; i >= 0; i-- {
		row, first := m.Row(i)
		x[i] *= row[i-first]
		floats.AddScaled(x[first:i], -x[i], row[:i-first])
	}
}
