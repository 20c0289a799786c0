package lazy_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/lazy"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/ring"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func normals(n int, seed random.Seed) []float64 {
	values := make([]float64, n)
	prior.MustParse("gaussian").Sample(values, seed)
	return values
}

func apply(m model.Operator, x []float64) []float64 {
	dst := make([]float64, len(x))
	return must(dst, m.Apply(context.Background(), dst, x))
}

// reveal finds the whole of a matrix from its products with dense, nearly parallel vectors and then the unit ones.
func reveal(n int, product func(x []float64) []float64) (matrix *mat.Dense, inconsistency float64) {
	var queries, answers [][]float64
	for k := range n / 2 {
		x := normals(n, random.Seed(k))
		floats.AddConst(20, x)
		queries, answers = append(queries, x), append(answers, product(x))
	}
	matrix = mat.NewDense(n, n, nil)
	for j := range n {
		unit := make([]float64, n)
		unit[j] = 1
		matrix.SetCol(j, product(unit))
	}
	for k, x := range queries {
		var again mat.VecDense
		again.MulVec(matrix, mat.NewVecDense(n, x))
		inconsistency = max(inconsistency, floats.Distance(again.RawVector().Data, answers[k], 2)/floats.Norm(answers[k], 2))
	}
	return matrix, inconsistency
}

// checkRevealed checks that a matrix is one fixed symmetric one, with independent Gaussian entries of the given
// means and variances. Dropping the last 1e-4 of a query is the most that it may err by.
func checkRevealed(t *testing.T, n int, product func([]float64) []float64, law func(i, j int) (mean, variance float64)) {
	t.Helper()
	matrix, inconsistency := reveal(n, product)
	if inconsistency > 2e-4 || !mat.EqualApprox(matrix, matrix.T(), 1e-3) {
		t.Errorf("the products disagree by %v, or the matrix is not symmetric", inconsistency)
	}
	var count, first, second [2]float64 // off the diagonal, and on it
	for i := range n {
		for j := i; j < n; j++ {
			mean, variance := law(i, j)
			kind, miss := 0, matrix.At(i, j)-mean
			if i == j {
				kind, variance = 1, 2*variance
			}
			if variance > 0 {
				count[kind], first[kind], second[kind] = count[kind]+1, first[kind]+miss/math.Sqrt(variance), second[kind]+miss*miss/variance
			} else if miss != 0 {
				t.Fatalf("entry (%d, %d) is %v, and should not be drawn", i, j, miss)
			}
		}
	}
	for kind, n := range count {
		if math.Abs(first[kind]) > 4*math.Sqrt(n) || math.Abs(second[kind]-n) > 4*math.Sqrt(2*n) {
			t.Errorf("%v standardised entries have mean %v and mean square %v", n, first[kind]/n, second[kind]/n)
		}
	}
}

func TestALazyMatrixIsOneSymmetricGaussianMatrix(t *testing.T) {
	const n, delta = 250, 0.01
	signal := normals(n, 1000)
	m := must(lazy.New(signal, delta, 1))
	checkRevealed(t, n, func(x []float64) []float64 { return apply(m, x) }, func(i, j int) (float64, float64) {
		return signal[i] * signal[j] / math.Sqrt(n), delta
	})
}

func TestACoupledMatrixIsOneSymmetricGaussianMatrixWithTheRingsWeights(t *testing.T) {
	const n, delta = 30, 0.02
	r := must(ring.New(2, 7))
	blocks := func(x []float64) [][]float64 { return slices.Collect(slices.Chunk(x, n)) }
	signal := normals(n*r.Blocks(), 1000)
	var m lazy.Coupled
	if err := m.Reset(r, blocks(signal), delta, 1); err != nil {
		t.Fatal(err)
	}
	checkRevealed(t, len(signal), func(x []float64) []float64 {
		dst := make([]float64, len(x))
		return must(dst, m.Apply(t.Context(), blocks(dst), blocks(x)))
	}, func(i, j int) (float64, float64) {
		weight := r.Weight(i/n, j/n)
		return weight * signal[i] * signal[j] / math.Sqrt(n), weight * delta
	})
}

func TestALazyMatrixStaysLinearAcrossManySpans(t *testing.T) {
	const n = 50_001
	m, x, y := must(lazy.New(normals(n, 1), 2, 1)), normals(n, 2), normals(n, 3)
	floats.AddConst(1, x)
	onX, onY := apply(m, x), apply(m, y)
	floats.Scale(1e-3, y)
	want := floats.AddScaledTo(make([]float64, n), onX, 1e-3, onY)
	if miss := floats.Distance(apply(m, floats.AddTo(y, x, y)), want, 2) / floats.Norm(want, 2); miss > 1e-5 {
		t.Errorf("W(x + y) misses Wx + Wy by %v", miss)
	}
}
