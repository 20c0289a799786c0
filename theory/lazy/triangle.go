package lazy

import "gonum.org/v1/gonum/floats"

// triangle is a lower triangular matrix L, by rows.
type triangle [][]float64

// solve replaces x by L⁻¹x.
func (l triangle) solve(x []float64) {
	for i, row := range l {
		x[i] = (x[i] - floats.Dot(row[:i], x[:i])) / row[i]
	}
}

// solveTransposed replaces x by L⁻ᵀx.
func (l triangle) solveTransposed(x []float64) {
	for i := len(l) - 1; i >= 0; i-- {
		x[i] /= l[i][i]
		floats.AddScaled(x[:i], -x[i], l[i][:i])
	}
}

// solveNext extends the first entries of L⁻¹x by one, given the next entry of x.
func (l triangle) solveNext(solved []float64, entry float64) []float64 {
	i := len(solved)
	return append(solved, (entry-floats.Dot(l[i][:i], solved))/l[i][i])
}
