package amp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Top is the largest eigenvalue or singular value of W/√n, with its unit vectors.
type Top struct {
	Value        float64
	Vector       []float64 // on the rows
	ColumnVector []float64 // nil for a symmetric matrix
	Residual     float64   // a bound on the distance from Value to an eigenvalue or singular value
	Steps        int       // of Lanczos
}

// Top returns the top of the matrix's spectrum, accurately enough for a spectral start.
func (s *State) Top(ctx context.Context, seed random.Seed) (Top, error) {
	if orderOf(s.Matrix) > 2 || s.rows != nil {
		return Top{}, errs.Input("only a matrix has a spectrum: ask a symmetric one, or the rows of a rectangular one")
	}
	search := s.spectrum().search(seed)
	if s.Columns != nil {
		return topSingular(ctx, s.Matrix, s.Columns.Matrix, search)
	}
	pair, err := lanczos.Top(ctx, s.Matrix, search)
	root := math.Sqrt(s.size())
	return Top{Value: pair.Value / root, Vector: pair.Vector, Residual: pair.Residual / root, Steps: pair.Steps}, err
}

// topSingular returns the top singular triple of W/√n, for n rows, by Lanczos on W Wᵀ.
func topSingular(ctx context.Context, matrix, transposed model.Operator, options lanczos.Options) (Top, error) {
	// The first product's norm is the unit of W, without which its square could leave float64's range.
	between, unit := make([]float64, transposed.Dim()), 0.0
	gram := product{matrix.Dim(), func(ctx context.Context, dst, x []float64) error {
		if err := transposed.Apply(ctx, between, x); err != nil {
			return err
		}
		if unit == 0 {
			unit = floats.Norm(between, 2)
			if unit == 0 {
				return errs.Input("the matrix is zero, and has no top singular vectors: give one that is not")
			}
		}
		floats.Scale(1/unit, between)
		return matrix.Apply(ctx, dst, between)
	}}
	pair, err := lanczos.Top(ctx, gram, options)
	if err != nil {
		return Top{}, err
	}
	if err := transposed.Apply(ctx, between, pair.Vector); err != nil {
		return Top{}, err
	}
	length, root := floats.Norm(between, 2), math.Sqrt(float64(matrix.Dim()))
	floats.Scale(1/length, between)
	return Top{length / root, pair.Vector, between, pair.Residual * (unit / length) / root, pair.Steps}, nil
}

// spectrum says where the top of an instance's spectrum is expected, so that the search for it can be planned.
type spectrum struct {
	n        int
	strength float64 // the spectral threshold over Δ
	alpha    float64 // the columns for each row, or 0 for a symmetric matrix
}

func newSpectrum(p, others *prior.Prior, delta float64, n, columns int) spectrum {
	s := spectrum{n: n, strength: p.V * others.V / delta, alpha: float64(columns) / float64(n)}
	if columns > 0 {
		s.strength *= math.Sqrt(s.alpha)
	}
	return s
}

func (s *State) spectrum() spectrum {
	columns := 0
	if s.Columns != nil {
		columns = len(s.Columns.Estimate)
	}
	return newSpectrum(s.Prior, s.source().Prior, s.Delta, len(s.Estimate), columns)
}

func (s spectrum) hasOutlier() bool { return s.strength > 1 }

// gain is the factor by which a step of Lanczos favours the outlier, and 1 without one. A step on W Wᵀ is two products.
func (s spectrum) gain() float64 {
	if s.alpha > 0 {
		return max(1, s.strength)
	}
	return math.Sqrt(max(1, s.strength))
}

// search returns the options under which Lanczos finds the top eigenvector. The residual is a hundredth of the gap
// below the top eigenvalue, so that 1e-4 of the vector's square is wrong, or less. Relative to the operator's norm the
// gap is (1 − 1/gain)²/2 for an outlier, and about n^−⅔ without one.
func (s spectrum) search(seed random.Seed) lanczos.Options {
	outlying, cubeRoot := 1-1/s.gain(), math.Cbrt(float64(s.n))
	gap := max(outlying*outlying/2, 1/(cubeRoot*cubeRoot))
	if s.alpha > 0 {
		// The bulk of W Wᵀ/(nΔ) is 4√α wide, and ends at (1 + √α)².
		root := math.Sqrt(s.alpha)
		gap *= 2 * root / ((1 + root) * (1 + root))
	}
	return lanczos.Options{Tolerance: max(gap/100, 1e-7), MaxSteps: 100 + int(20*cubeRoot), Seed: seed}
}

// steps estimates the steps of the search. Each gains on the outlier, from an overlap of n^−½ to the tolerance.
// Without an outlier they grow as the inverse square root of the gap.
func (s spectrum) steps() int {
	distance := math.Log(math.Sqrt(float64(s.n)) / s.search(0).Tolerance)
	return 3 + int(min(7*math.Cbrt(float64(s.n)), distance/math.Log(s.gain())))
}
