// Package roots finds the zero of a function inside a bracket.
package roots

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Bracket is an interval on whose ends a function has values of opposite sign, or a zero.
type Bracket struct{ A, B, FA, FB float64 }

// maxSteps exceeds the 64 bisections that exhaust float64, each alternated with a poor fast step.
const maxSteps = 300

// Newton returns a zero of f, which gives its value and slope, to the relative tolerance. A Newton
// step is taken only if it stays in the bracket and is under half the step before last; otherwise the
// bracket is bisected. A slope of NaN asks for the secant through the last two points.
func Newton(f func(x float64) (value, slope float64), bracket Bracket, tolerance float64) (float64, error) {
	return NewtonFrom(f, bracket, math.NaN(), tolerance)
}

// NewtonFrom is [Newton] from a guess. One outside the bracket gives way to the zero of the chord.
func NewtonFrom(f func(x float64) (value, slope float64), bracket Bracket, guess, tolerance float64) (float64, error) {
	a, b, fa, fb := bracket.A, bracket.B, bracket.FA, bracket.FB
	switch {
	case fa == 0:
		return a, nil
	case fb == 0:
		return b, nil
	case !(fa < 0 && fb > 0 || fa > 0 && fb < 0):
		return 0, errs.Convergence("no sign change between %g and %g, where the values are %g and %g", a, b, fa, fb)
	}
	x := guess
	if !between(x, a, b) {
		x = a + (b-a)*(fa/(fa-fb))
	}
	if !between(x, a, b) {
		x = middle(a, b)
	}
	lastX, lastValue := a, fa
	if math.Abs(fb) < math.Abs(fa) {
		lastX, lastValue = b, fb
	}
	last, beforeLast := math.Inf(1), math.Inf(1)
	for range maxSteps {
		value, slope := f(x)
		if value == 0 {
			return x, nil
		}
		if math.IsNaN(value) {
			return 0, errs.Convergence("the function whose zero is sought is NaN at %g", x)
		}
		if (value < 0) == (fa < 0) {
			a = x
		} else {
			b = x
		}
		// A secant through a distant point says little about the local slope, so it cannot end the search.
		local := !math.IsNaN(slope)
		if !local {
			slope = (value - lastValue) / (x - lastX)
			const nearby = 1e-3
			local = math.Abs(x-lastX) <= nearby*math.Abs(x)
		}
		lastX, lastValue = x, value
		next := x - value/slope
		if local && math.Abs(next-x) <= tolerance*math.Abs(x) && (next == x || between(next, a, b)) {
			return next, nil
		}
		if !between(next, a, b) || math.Abs(next-x) > beforeLast/2 {
			next = middle(a, b)
		}
		if !between(next, a, b) || math.Abs(b-a) <= tolerance*math.Abs(next) {
			return next, nil
		}
		x, last, beforeLast = next, math.Abs(next-x), last
	}
	return 0, errs.Convergence("no zero isolated between %g and %g in %d steps", bracket.A, bracket.B, maxSteps)
}

// Secant is Newton for a function without a slope.
func Secant(f func(x float64) float64, bracket Bracket, tolerance float64) (float64, error) {
	return Newton(func(x float64) (float64, float64) { return f(x), math.NaN() }, bracket, tolerance)
}

func between(x, a, b float64) bool { return min(a, b) < x && x < max(a, b) }

// middle halves the count of floats in a bracket of one sign, so a zero of any magnitude is reached.
func middle(a, b float64) float64 {
	if a >= 0 && b >= 0 {
		return math.Float64frombits((math.Float64bits(math.Abs(a)) + math.Float64bits(math.Abs(b))) / 2)
	}
	return a/2 + b/2
}
