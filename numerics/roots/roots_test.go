package roots_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/roots"
)

func TestAwkwardZerosAreFoundToTheTolerance(t *testing.T) {
	for name, c := range map[string]struct {
		f          func(float64) float64
		a, b, zero float64
	}{
		"tiny":  {func(x float64) float64 { return math.Sqrt(x) - 1e-100 }, 0, 1, 1e-200},
		"steep": {func(x float64) float64 { return math.Expm1(50 * (x - 0.3)) }, 0, 10, 0.3},
		"step":  {func(x float64) float64 { return math.Copysign(1, x+0.7) }, -3, 5, -0.7},
	} {
		got, err := roots.Secant(c.f, roots.Bracket{A: c.a, B: c.b, FA: c.f(c.a), FB: c.f(c.b)}, 1e-14)
		if err != nil || math.Abs(got/c.zero-1) > 1e-14 {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestABracketWithoutASignChangeIsAnError(t *testing.T) {
	if _, err := roots.Secant(math.Exp, roots.Bracket{A: 0, B: 1, FA: 1, FB: math.E}, 1e-14); err == nil {
		t.Error("no error")
	}
}

func ExampleNewton() {
	root, _ := roots.Newton(func(x float64) (float64, float64) { return x*x - 2, 2 * x }, roots.Bracket{A: 1, B: 2, FA: -1, FB: 2}, 1e-15)
	fmt.Printf("%.13f\n", root)
	// Output: 1.4142135623731
}
