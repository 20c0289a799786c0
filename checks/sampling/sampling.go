// Package sampling holds what claims that sample share: the choice of Δ and of sizes, comparisons of independent
// runs, and finite-size terms. A claim of your own can use it to be as careful as the paper's.
package sampling

import (
	"math"
	"strconv"
)

// LeastRuns gives a standard error.
const LeastRuns = 2

// ShortDecimal returns a number between low and high that has few digits.
func ShortDecimal(low, high float64) float64 {
	middle := (low + high) / 2
	for digits := range 16 {
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(middle, 'e', digits, 64), 64); low <= short && short <= high {
			return short
		}
	}
	return middle
}

// RoundUp rounds up to a whole number with two significant digits.
func RoundUp(x float64) float64 {
	unit := math.Pow(10, max(0, math.Floor(math.Log10(x))-1))
	return math.Ceil(x/unit) * unit
}
