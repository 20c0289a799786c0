package chebyshev_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/chebyshev"
)

func TestASteepFunctionIsFittedToTheRelativeTolerance(t *testing.T) {
	f := func(x float64) (chebyshev.Jet, chebyshev.Jet) {
		return chebyshev.Jet{Value: 1 / (1 + math.Exp(-30*x)), Slope: 15 / (1 + math.Cosh(30*x))}, chebyshev.Jet{Value: x, Slope: 1}
	}
	fit := chebyshev.Fit(f, -1, 2, 1e-13)
	for x := -1.0; x <= 2; x += 0.0013 {
		want, _ := f(x)
		if got, _ := fit.At(x); math.Abs(got/want.Value-1) > 1e-13 {
			t.Fatalf("at %v: %v, want %v", x, got, want)
		}
	}
}

func ExampleFit() {
	sine, cosine := chebyshev.Fit(func(x float64) (sine, cosine chebyshev.Jet) {
		sin, cos := math.Sincos(x)
		return chebyshev.Jet{Value: sin, Slope: cos}, chebyshev.Jet{Value: cos, Slope: -sin}
	}, 1, 2, 1e-14).At(math.Pi / 3)
	fmt.Printf("%.12f %.12f\n", sine, cosine)
	// Output: 0.866025403784 0.500000000000
}
