package bigfloat

import "math/big"

// Solve replaces each right-hand side b by the x with matrix · x = b, by Gaussian elimination with partial pivoting.
// It overwrites the rows of the matrix, though not the numbers in them, and returns false if the matrix is singular.
func (p Precision) Solve(matrix [][]*big.Float, sides ...[]*big.Float) bool {
	for k := range matrix {
		pivot := k
		for i := k + 1; i < len(matrix); i++ {
			if LogAbs(matrix[i][k]) > LogAbs(matrix[pivot][k]) {
				pivot = i
			}
		}
		if matrix[pivot][k].Sign() == 0 {
			return false
		}
		matrix[k], matrix[pivot] = matrix[pivot], matrix[k]
		for _, b := range sides {
			b[k], b[pivot] = b[pivot], b[k]
		}
		for i := k + 1; i < len(matrix); i++ {
			ratio := p.Quo(matrix[i][k], matrix[k][k])
			for j := k + 1; j < len(matrix); j++ {
				matrix[i][j] = p.Sub(matrix[i][j], p.Mul(ratio, matrix[k][j]))
			}
			for _, b := range sides {
				b[i] = p.Sub(b[i], p.Mul(ratio, b[k]))
			}
		}
	}
	for _, b := range sides {
		for i := len(matrix) - 1; i >= 0; i-- {
			for j := i + 1; j < len(matrix); j++ {
				b[i] = p.Sub(b[i], p.Mul(matrix[i][j], b[j]))
			}
			b[i] = p.Quo(b[i], matrix[i][i])
		}
	}
	return true
}
