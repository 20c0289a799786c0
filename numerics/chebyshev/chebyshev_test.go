package chebyshev_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/chebyshev"
)

func TestASteepFunctionIsFittedToTheRelativeTolerance(t *testing.T) {
	f := func(x float64) (float64, float64) { return 1 / (1 + math.Exp(-30*x)), x }
	fit := chebyshev.Fit(f, -1, 2, 1e-13)
	for x := -1.0; x <= 2; x += 0.0013 {
		want, _ := f(x)
		if got, _ := fit.At(x); math.Abs(got/want-1) > 1e-13 {
			t.Fatalf("at %v: %v, want %v", x, got, want)
		}
	}
}

func ExampleFit() {
	sine, cosine := chebyshev.Fit(math.Sincos, 1, 2, 1e-14).At(math.Pi / 3)
	fmt.Printf("%.12f %.12f\n", sine, cosine)
	// Output: 0.866025403784 0.500000000000
}
