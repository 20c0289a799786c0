package judge

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// trace is the runs of a user's code.
type trace struct {
	recorded [][]float64
	runs     [][]float64 // what is tested of them: the errors, or the one-step misses
	width    int         // the values in a step
	rounding float64     // what the writing of the numbers may hide in one value
	pooled   bool        // the runs are independent, so their mean is tested too
}

func (j *Judge) traceOf(recorded [][]float64) trace {
	if j.isSignLost() && (j.Metric == Overlap || j.Metric == Moments) {
		recorded = mapRuns(recorded, func(run []float64, i int) float64 { return math.Abs(run[i]) })
	}
	tr := trace{recorded: recorded, runs: j.series(recorded), width: j.Metric.width(), rounding: roundingOf(recorded, j.scale)}
	// Runs that start alike, where fresh signals would not, share one signal, and its quirks do not average out.
	tr.pooled = slices.ContainsFunc(recorded, func(run []float64) bool { return run[0] != recorded[0][0] })
	if j.Metric == Moments {
		tr.rounding = min(j.missRounding(tr), j.scale)
	}
	return tr
}

// mapRuns returns runs whose value i is f(run, i).
func mapRuns(runs [][]float64, f func(run []float64, i int) float64) [][]float64 {
	mapped := make([][]float64, len(runs))
	for r, run := range runs {
		for i := range run {
			mapped[r] = append(mapped[r], f(run, i))
		}
	}
	return mapped
}

func column(runs [][]float64, i int) (values []float64) {
	for _, run := range runs {
		values = append(values, run[i])
	}
	return values
}

// first returns the trace up to a step.
func (tr trace) first(step int) trace {
	tr.runs = slices.Clone(tr.runs)
	for r, run := range tr.runs {
		tr.runs[r] = run[:min(len(run), (step+1)*tr.width)]
	}
	return tr
}

// mean returns the mean of f over the runs.
func (tr trace) mean(f density) (mean float64) {
	for _, run := range tr.runs {
		mean += f(run) / float64(len(tr.runs))
	}
	return mean
}

// narrowing is the spread of that mean over a single run's. Past 16 runs the error of the fitted densities is the larger.
func (tr trace) narrowing() float64 { return 1 / math.Sqrt(float64(min(len(tr.runs), 16))) }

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
