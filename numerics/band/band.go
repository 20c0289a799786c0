// Package band solves symmetric positive definite band systems.
package band

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// Matrix holds the lower band of a symmetric matrix, and after [Matrix.Factor] its Cholesky factor.
// Columns are contiguous, and each is followed by zeros, so that a kernel may take whole blocks of it.
type Matrix struct {
	size, width   int
	block, stride int
	data          []float64
}

// New returns a zero matrix with width diagonals below the main one.
func New(size, width int) *Matrix {
	block := max(1, min(width, kernel.StridedBlock))
	return &Matrix{size: size, width: width, block: block, stride: width + block, data: make([]float64, size*(width+block))}
}

// Column returns the stored entries of column j, from the diagonal down.
func (m *Matrix) Column(j int) []float64 {
	return m.data[j*m.stride:][:min(m.width+1, m.size-j)]
}

// Factor replaces the matrix by L, where L·Lᵀ is the matrix, with the diagonal inverted. It returns
// false if the matrix is not positive definite or ctx ends.
func (m *Matrix) Factor(ctx context.Context) bool {
	for j := range m.size {
		// L_{j+i,j}·L_jj = A_{j+i,j} − Σ_k L_jk·L_{j+i,k}. From one k to the next, row j lies one entry higher.
		for i := 0; i < m.width; i += m.block {
			count := min(j, m.width-i)
			rowJ := m.data[(j-count)*m.stride+count:]
			kernel.SubtractStrided(m.data[j*m.stride+i:][:m.block], rowJ, rowJ[i:], m.stride-1, count)
		}
		column := m.Column(j)
		if !(column[0] > 0) || j%64 == 0 && ctx.Err() != nil {
			return false
		}
		column[0] = 1 / math.Sqrt(column[0])
		floats.Scale(column[0], column[1:])
	}
	return true
}

// Solve replaces x by the solution of the factored system with right-hand side x.
func (m *Matrix) Solve(x []float64) {
	if m.width < kernel.StridedBlock {
		m.solveNarrow(x)
		return
	}
	for j := range m.size {
		column := m.Column(j)
		x[j] *= column[0]
		floats.AddScaled(x[j+1:j+len(column)], -x[j], column[1:])
	}
	for j := m.size - 1; j >= 0; j-- {
		column := m.Column(j)
		x[j] = (x[j] - floats.Dot(column[1:], x[j+1:j+len(column)])) * column[0]
	}
}

// solveNarrow is Solve where a column is too short to repay a call. Each sum takes the newest unknown last.
func (m *Matrix) solveNarrow(x []float64) {
	data, stride, width := m.data, m.stride, m.width
	x = x[:m.size]
	for j, sum := range x {
		first := max(0, j-width)
		place := first*stride + j - first
		for _, known := range x[first:j] {
			sum -= data[place] * known
			place += stride - 1
		}
		x[j] = sum * data[place]
	}
	for j := len(x) - 1; j >= 0; j-- {
		known := x[j:min(len(x), j+width+1)]
		column, sum := data[j*stride:][:len(known)], known[0]
		for d := len(known) - 1; d > 0; d-- {
			sum -= column[d] * known[d]
		}
		known[0] = sum * column[0]
	}
}
