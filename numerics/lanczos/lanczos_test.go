package lanczos_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/lanczos"
)

type dense struct{ *mat.SymDense }

func (m dense) Dim() int { return m.SymmetricDim() }

func (m dense) Apply(_ context.Context, dst, x []float64) error {
	mat.NewVecDense(len(dst), dst).MulVec(m.SymDense, mat.NewVecDense(len(x), x))
	return nil
}

// randomMatrix has a negative outlier, which is larger in magnitude than the top eigenvalue.
func randomMatrix(n int) dense {
	rng, m := rand.New(rand.NewPCG(1, uint64(n))), mat.NewSymDense(n, nil)
	for i := range n {
		for j := i; j < n; j++ {
			m.SetSym(i, j, rng.NormFloat64()-1)
		}
	}
	return dense{m}
}

func TestTopAgreesWithAFullDecompositionAtAnyScale(t *testing.T) {
	for _, n := range []int{1, 2, 3, 10, 120} {
		var (
			full    mat.EigenSym
			vectors mat.Dense
		)
		full.Factorize(randomMatrix(n).SymDense, true)
		full.VectorsTo(&vectors)
		for _, scale := range []float64{1, 1e-200, 1e200} {
			m := randomMatrix(n)
			m.ScaleSym(scale, m.SymDense)
			top, err := lanczos.Top(t.Context(), m, lanczos.Options{Tolerance: 1e-7})
			if err != nil {
				t.Fatal(err)
			}
			value, cosine := full.RawValues()[n-1], math.Abs(floats.Dot(top.Vector, mat.Col(nil, n-1, &vectors)))
			if !(math.Abs(top.Value/scale-value) < 1e-7 && math.Abs(cosine-1) < 1e-7) {
				t.Errorf("n = %d, scale %v: eigenvalue %v, want %v; cosine %v", n, scale, top.Value/scale, value, cosine)
			}
		}
	}
}

func TestTheZeroMatrixHasEigenvalueZero(t *testing.T) {
	top, err := lanczos.Top(t.Context(), dense{mat.NewSymDense(5, nil)}, lanczos.Options{})
	if err != nil || top.Value != 0 || math.Abs(floats.Norm(top.Vector, 2)-1) > 1e-12 {
		t.Errorf("%+v, %v", top, err)
	}
}

func TestTopReturnsNoUnconvergedOrUndefinedPair(t *testing.T) {
	var (
		unconverged *errs.ConvergenceError
		input       *errs.InputError
	)
	m := randomMatrix(50)
	if _, err := lanczos.Top(t.Context(), m, lanczos.Options{MaxSteps: 4}); !errors.As(err, &unconverged) {
		t.Errorf("four steps: %v", err)
	}
	m.SetSym(1, 2, math.NaN())
	if _, err := lanczos.Top(t.Context(), m, lanczos.Options{}); !errors.As(err, &input) {
		t.Errorf("a NaN: %v", err)
	}
}

func ExampleTop() {
	top, _ := lanczos.Top(context.Background(), dense{mat.NewSymDense(2, []float64{2, 1, 1, 2})}, lanczos.Options{})
	fmt.Printf("%.4f %.4f\n", top.Value, math.Abs(top.Vector[0]))
	// Output: 3.0000 0.7071
}
