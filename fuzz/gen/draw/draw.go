// Package draw turns random choices into priors, noise levels and couplings that lie where things happen.
//
// Package gen wraps it in rapid generators. The search calls it directly, because importing rapid
// expands Unicode tables, registers flags and reads the environment at the start of every command.
package draw

import (
	"math"
	"strconv"
)

// Source makes uniform choices from 0…n−1. A *rand.Rand is one. Smaller choices give simpler cases.
type Source interface{ IntN(n int) int }

func oneIn(s Source, n int) bool { return s.IntN(n) == n-1 }

func pick[T any](s Source, options ...T) T { return options[s.IntN(len(options))] }

func sign(s Source) float64 { return pick(s, 1.0, -1.0) }

// between lies strictly between from and to.
func between(s Source, from, to float64) float64 {
	const steps = 1 << 12
	return from + (to-from)*(float64(s.IntN(steps))+0.5)/steps
}

// decades is uniform in its logarithm, from 10^from to 10^to, and has three digits.
func decades(s Source, from, to float64) float64 {
	return rounded(math.Pow(10, between(s, from, to)), 3)
}

func rounded(x float64, digits int) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return short
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
