// Package lanczos finds the largest eigenvalue of a symmetric operator, and its eigenvector.
package lanczos

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// Operator is a symmetric matrix M, known through its products.
type Operator interface {
	Dim() int
	// Apply sets dst to M x.
	Apply(ctx context.Context, dst, x []float64) error
}

const (
	defaultTolerance = 1e-5
	leastTolerance   = 1e-7 // the products are in float32
	defaultSteps     = 500
)

// Options says when to stop, and where to start. Zero fields take their defaults.
type Options struct {
	Tolerance float64 // on ‖Mu − λu‖/‖M‖; 1e-5 by default, and not below 1e-7
	MaxSteps  int     // 500 by default
	Seed      random.Seed
}

// Pair is an eigenvalue λ and its unit eigenvector u.
type Pair struct {
	Value    float64
	Vector   []float64
	Residual float64 // ‖Mu − λu‖, which bounds the distance from λ to an eigenvalue
	Steps    int     // products taken
}

// Bytes is the memory that Top takes in this many steps.
func Bytes(n, steps int) float64 { return float64(n) * (4*float64(min(steps, n)) + 32) }

// Top returns the algebraically largest eigenvalue and its vector, or a ConvergenceError after MaxSteps.
//
// It does not reorthogonalise. The basis loses orthogonality only towards Ritz vectors that have converged
// (Paige, 1980), and Top stops when the one it wants has.
func Top(ctx context.Context, m Operator, options Options) (Pair, error) {
	n := m.Dim()
	tolerance, steps := cmp.Or(options.Tolerance, defaultTolerance), cmp.Or(options.MaxSteps, defaultSteps)
	if !(tolerance >= leastTolerance && tolerance < 1) {
		return Pair{}, errs.Input("the tolerance is %v: give 1e-7 or more, and less than 1", tolerance)
	}
	if err := cmp.Or(errs.AtLeast("n", n, 1), errs.AtLeast("the number of steps", steps, 1)); err != nil {
		return Pair{}, err
	}
	var (
		basis [][]float32
		t     tridiagonal
	)
	previous, current, next := make([]float64, n), make([]float64, n), make([]float64, n)
	start := make([]float32, n)
	options.Seed.FillNormal(start)
	kernel.AddWidened(current, start, 1)
	length, residual := floats.Norm(current, 2), 0.0
	for len(basis) < steps {
		if err := memory.Require(Bytes(n, len(basis)+1), fmt.Sprintf("step %d of Lanczos", len(basis)+1), "lower n"); err != nil {
			return Pair{}, err
		}
		floats.Scale(1/length, current)
		basis = append(basis, make([]float32, n))
		kernel.Rescale(basis[len(basis)-1], current, 1)
		if err := m.Apply(ctx, next, current); err != nil {
			return Pair{}, err
		}
		floats.AddScaled(next, -length, previous)
		diagonal := floats.Dot(next, current)
		floats.AddScaled(next, -diagonal, current)
		length = norm(next)
		if !(length <= math.MaxFloat64) {
			return Pair{}, errs.Input("a product with the matrix has norm %v: give finite entries", length)
		}
		t.diagonal, t.beside = append(t.diagonal, diagonal), append(t.beside, length)
		value, ritz, size := t.top()
		residual = length * math.Abs(ritz[len(ritz)-1])
		if residual <= tolerance*size {
			vector, err := combine(ctx, basis, ritz)
			return Pair{value, vector, residual, len(basis)}, err
		}
		residual /= size
		previous, current, next = current, next, previous
	}
	return Pair{}, errs.Convergence("the top eigenvector still has a relative residual of %.2g after %d Lanczos steps", residual, steps)
}

// norm is ‖x‖, by the slower scaled sum only where the plain one leaves float64's range.
func norm(x []float64) float64 {
	if square := floats.Dot(x, x); square > 1e-250 && square <= math.MaxFloat64 {
		return math.Sqrt(square)
	}
	return floats.Norm(x, 2)
}

// combine returns the unit vector along Σ weights[k] basis[k].
func combine(ctx context.Context, basis [][]float32, weights []float64) ([]float64, error) {
	vector := make([]float64, len(basis[0]))
	_, err := parallel.Spans(ctx, len(vector), 0, func(lo, hi int, _ []float64) {
		for k, row := range basis {
			kernel.AddWidened(vector[lo:hi], row[lo:hi], weights[k])
		}
	})
	floats.Scale(1/norm(vector), vector)
	return vector, err
}

// tridiagonal is the operator in the Lanczos basis. The last entry of beside lies outside it.
type tridiagonal struct{ diagonal, beside []float64 }

// top returns the largest eigenvalue, its unit eigenvector, and a bound on the norm, in O(k) time.
func (t tridiagonal) top() (value float64, vector []float64, size float64) {
	k := len(t.diagonal)
	vector = slices.Repeat([]float64{1}, k)
	size = floats.Norm(t.diagonal, math.Inf(1)) + 2*slices.Max(t.beside)
	if size == 0 {
		return 0, vector, 0
	}
	// factor writes the pivots of shift − T/size, and tells whether the shift is above every eigenvalue.
	pivots := make([]float64, k)
	factor := func(shift float64) bool {
		for i := range pivots {
			pivots[i] = shift - t.diagonal[i]/size
			if i > 0 {
				b := t.beside[i-1] / size
				pivots[i] -= b * b / pivots[i-1]
			}
			if pivots[i] <= 0 {
				return false
			}
		}
		return true
	}
	low, high := -2.0, 2.0
	for high-low > 1e-14 {
		if middle := (low + high) / 2; factor(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	// Inverse iteration. The eigenvector is positive, as beside is, so the start overlaps it and nothing cancels.
	factor(high)
	for range 2 {
		for i := 1; i < k; i++ {
			vector[i] += t.beside[i-1] / size / pivots[i-1] * vector[i-1]
		}
		vector[k-1] /= pivots[k-1]
		for i := k - 2; i >= 0; i-- {
			vector[i] = (vector[i] + t.beside[i]/size*vector[i+1]) / pivots[i]
		}
		floats.Scale(1/norm(vector), vector)
	}
	return (low + high) / 2 * size, vector, size
}
