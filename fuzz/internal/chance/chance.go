// Package chance turns random choices into numbers of few digits, and into the parts of a case other than its prior.
package chance

import (
	"math"
	"slices"
	"strconv"
)

// Source makes uniform choices from 0…n−1. Smaller choices give simpler cases.
type Source = interface{ IntN(n int) int }

// OneIn is true once in n times.
func OneIn(s Source, n int) bool { return s.IntN(n) == n-1 }

// Pick returns one of the options.
func Pick[T any](s Source, options ...T) T { return options[s.IntN(len(options))] }

// Sign is 1 or −1.
func Sign(s Source) float64 { return Pick(s, 1.0, -1.0) }

// Between lies strictly between from and to.
func Between(s Source, from, to float64) float64 {
	const steps = 1 << 12
	return from + (to-from)*(float64(s.IntN(steps))+0.5)/steps
}

// Decades is uniform in its logarithm, from 10^from to 10^to, and has three digits.
func Decades(s Source, from, to float64) float64 {
	return Rounded(math.Pow(10, Between(s, from, to)), 3)
}

// CleanDigits is the most digits that hide float64's rounding, so that 0.1 + 0.2 is written 0.3.
const CleanDigits = 15

// Rounded keeps so many significant digits.
func Rounded(x float64, digits int) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return short
}

// Decimal writes x in the fewest digits.
func Decimal(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// FairDensity lies between 0.2 and 0.5.
func FairDensity(s Source) float64 { return Rounded(Between(s, 0.5, 0.2), 2) }

// AnyDensity lies between 1e-10 and 1 − 1e-10.
func AnyDensity(s Source) float64 {
	rho := Decades(s, -0.3, Pick(s, -1.5, -3, -10.0))
	if OneIn(s, 8) {
		return Rounded(1-rho, CleanDigits)
	}
	return rho
}

// SimplerDeltas returns delta rounded to ever more digits.
func SimplerDeltas(delta float64) []float64 {
	var deltas []float64
	for digits := 1; Rounded(delta, digits) != delta; digits++ {
		deltas = append(deltas, Rounded(delta, digits))
	}
	return slices.Compact(deltas)
}
