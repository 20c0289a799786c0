package judge

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// trace is the runs of a user's code, each as the series that is tested: its errors, or its one-step misses.
type trace struct {
	runs     [][]float64
	rounding float64 // what the writing of the numbers may hide in one value
	pooled   bool    // the runs are independent, so their mean is tested too
}

// first returns the trace with at most so many values a run.
func (tr trace) first(values int) trace {
	tr.runs = slices.Clone(tr.runs)
	for r, run := range tr.runs {
		tr.runs[r] = run[:min(len(run), values)]
	}
	return tr
}

// only returns the trace of one other run, written as this one is.
func (tr trace) only(run []float64) trace {
	return trace{runs: [][]float64{run}, rounding: tr.rounding}
}

// mean returns the mean of f over the runs.
func (tr trace) mean(f density) (mean float64) {
	for _, run := range tr.runs {
		mean += f(run) / float64(len(tr.runs))
	}
	return mean
}

// firstNotFinite returns the run and the index of the earliest value that is NaN or infinite.
func firstNotFinite(runs [][]float64) (run, index int, found bool) {
	for i := range runs[0] {
		if r := slices.IndexFunc(runs, func(run []float64) bool { return !finite(run[i]) }); r >= 0 {
			return r, i, true
		}
	}
	return 0, 0, false
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// roundingOf returns half a unit in the last place of the largest value, whether the runs were written to a fixed
// number of decimals or of digits. Numbers as short as 0 and 1 say nothing about it, so it is at most a twentieth of scale.
func roundingOf(runs [][]float64, scale float64) float64 {
	digits, finest, largest := 1, math.MaxInt32, math.MinInt32
	for _, value := range slices.Concat(runs...) {
		if finite(value) && value != 0 {
			mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'e', -1, 64), "e")
			power, _ := strconv.Atoi(exponent)
			count := max(1, len(mantissa)-1)
			digits, finest, largest = max(digits, count), min(finest, power-count+1), max(largest, power)
		}
	}
	return min(math.Pow10(max(finest, largest-digits+1))/2, scale/20)
}
