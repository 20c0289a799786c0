package errs_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

func TestOnlyFiniteNumbersAboveZeroArePositive(t *testing.T) {
	for value, want := range map[float64]bool{0: false, -1: false, math.NaN(): false, math.Inf(1): false, 5e-324: true, 1e308: true} {
		if got := errs.Positive("x", value) == nil; got != want {
			t.Errorf("Positive(%v) accepted = %v", value, got)
		}
	}
}

func ExampleUnknown() {
	err := errs.Unknown("colour", "gren", []string{"red", "green"})
	var input *errs.InputError
	fmt.Println(errors.As(err, &input), err)
	// Output: true unknown colour "gren": did you mean "green"?
}
