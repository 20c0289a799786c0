package judge

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// falseAlarms is the rate at which each test, of single runs or of their mean, aims to reject a correct code.
const falseAlarms = 1e-3

// band is where the traces of one code lie, found from simulated runs of it.
//
// A trace's statistic is its largest standardised deviation over the steps. A new run of the same code beats all of
// R simulated ones with probability 1/(R+1), whatever their law, so the limit is never below their largest.
type band struct {
	runs         [][]float64
	mean, spread []float64
	statistics   []float64 // each run's against the others, rising
	floor        float64   // added in quadrature to each spread
	shrink       float64   // the simulated n over the real one: variances are this much smaller there
	bias         float64   // bounds the shift of the mean between those sizes
}

func newBand(runs [][]float64, floor, shrink, scale float64) *band {
	count := float64(len(runs))
	b := &band{runs: runs, floor: floor, shrink: shrink, statistics: make([]float64, len(runs))}
	values := make([]float64, len(runs))
	for t := range runs[0] {
		for r, run := range runs {
			values[r] = run[t]
		}
		mean, variance := stat.MeanVariance(values, nil)
		b.mean, b.spread = append(b.mean, mean), append(b.spread, math.Sqrt(max(0, variance)))
		for r, value := range values {
			apart := (value - mean) * count / (count - 1)
			others := max(0, variance*(count-1)-apart*(value-mean)) / (count - 2)
			b.statistics[r] = max(b.statistics[r], math.Abs(apart)/math.Sqrt(others+floor*floor))
		}
	}
	slices.Sort(b.statistics)
	if shrink < 1 { // the mean moves at second order in the spread
		b.bias = 4 * slices.Max(b.spread) * slices.Max(b.spread) / scale
	}
	return b
}

// limit returns the statistic that the largest of this many runs passes at the rate falseAlarms. Beyond the top
// twentieth of the simulated statistics it takes their tail to be exponential, which overstates a Gaussian one.
func (b *band) limit(runs int) float64 {
	const leastLimit = 3.3 // a single Gaussian passes this at the rate falseAlarms
	tail := b.statistics[len(b.statistics)-max(len(b.statistics)/20, 10)-1:]
	excess, share := stat.Mean(tail[1:], nil)-tail[0], float64(len(tail)-1)/float64(len(b.statistics))
	return max(leastLimit, tail[0]+excess*math.Log(share/falseAlarms), tail[len(tail)-1]) + excess*math.Log(float64(runs))
}

// tolerances returns how far from the mean each of this many runs may lie, step by step.
func (b *band) tolerances(runs int) []float64 {
	return b.scaled(b.limit(runs), 1)
}

// meanTolerances returns the same for the mean of the runs. Its law tends to a Gaussian as they grow in number, and
// its tail's excess over a Gaussian's, which is skewness or one stray run, falls as the root of that number.
func (b *band) meanTolerances(runs int) []float64 {
	gaussian := math.Sqrt2 * math.Erfinv(1-falseAlarms/float64(len(b.mean)))
	return b.scaled(gaussian+max(0, b.limit(runs)-gaussian)/math.Sqrt(float64(runs)), runs)
}

func (b *band) scaled(limit float64, averaged int) []float64 {
	tolerances := make([]float64, len(b.mean))
	for t, spread := range b.spread {
		tolerances[t] = limit*math.Hypot(spread, b.floor)*math.Sqrt(b.shrink/float64(averaged)+1/float64(len(b.runs))) + b.bias
	}
	return tolerances
}

// breach is the first place where a trace leaves a band.
type breach struct {
	step, run                  int // the run is −1 for the mean of the runs
	value, expected, tolerance float64
	change                     bool // the value is the step's difference from step 1
}

// trace is the runs of a user's code.
type trace struct {
	runs     [][]float64
	rounding func(value float64) float64 // what the writing of a value may hide
	pooled   bool                        // the runs are independent, so their mean is tested too
}

// firstBreach returns the earliest step at which a run or their mean is outside the band, or nil.
// The runs may be shorter than the band.
func (b *band) firstBreach(tr trace) *breach {
	single, pooled := b.tolerances(len(tr.runs)), b.meanTolerances(len(tr.runs))
	for t, mean := range b.mean[:len(tr.runs[0])] {
		average := 0.0
		for r, run := range tr.runs {
			average += run[t] / float64(len(tr.runs))
			if tolerance := single[t] + tr.rounding(run[t]); !(math.Abs(run[t]-mean) <= tolerance) {
				return &breach{step: t, run: r, value: run[t], expected: mean, tolerance: tolerance}
			}
		}
		if tolerance := pooled[t] + tr.rounding(average); tr.pooled && math.Abs(average-mean) > tolerance {
			return &breach{step: t, run: -1, value: average, expected: mean, tolerance: tolerance}
		}
	}
	return nil
}

// profile is the two bands of one code: of its values, and of their differences from step 1. An instance's luck
// moves all its steps together, so the second is the narrower. Unlike the difference between neighbouring steps, it
// does not vanish as AMP converges, and so does not magnify harmless differences between codes.
type profile struct{ values, changes *band }

func newProfile(runs [][]float64, floor, shrink, scale float64) profile {
	return profile{newBand(runs, floor, shrink, scale), newBand(changesOf(runs), 2*floor, shrink, scale)}
}

func changesOf(runs [][]float64) [][]float64 {
	changes := make([][]float64, len(runs))
	for r, run := range runs {
		changes[r] = slices.Clone(run)
		floats.AddConst(-run[min(1, len(run)-1)], changes[r])
	}
	return changes
}

func (tr trace) changes() trace {
	largest := 0.0
	for _, run := range tr.runs {
		largest = max(largest, tr.rounding(run[0]), tr.rounding(run[min(1, len(run)-1)]))
	}
	return trace{changesOf(tr.runs), func(change float64) float64 { return 2 * max(largest, tr.rounding(change)) }, tr.pooled}
}

func (p profile) firstBreach(tr trace) *breach {
	value, change := p.values.firstBreach(tr), p.changes.firstBreach(tr.changes())
	if change == nil || value != nil && value.step <= max(1, change.step) {
		return value
	}
	if change.change = true; change.step == 0 { // the difference shows once step 1 is there
		change.step, change.value, change.expected = 1, -change.value, -change.expected
	}
	return change
}

// surprise returns minus the log-likelihood of the runs, were each step Gaussian about a line in the one before.
// It serves only to rank faults.
func (b *band) surprise(tr trace) (sum float64) {
	now, before := make([]float64, len(b.runs)), make([]float64, len(b.runs))
	for t, mean := range b.mean[:len(tr.runs[0])] {
		for r, run := range b.runs {
			before[r], now[r] = now[r], run[t]
		}
		last := max(0, t-1)
		covariance := stat.Covariance(before, now, nil) // 0 at step 0
		slope := covariance / (b.spread[last]*b.spread[last] + b.floor*b.floor)
		unexplained := math.Sqrt(max(0, b.spread[t]*b.spread[t]-slope*covariance)+b.floor*b.floor)*math.Sqrt(b.shrink+1/float64(len(b.runs))) + b.bias
		for _, run := range tr.runs {
			spread := unexplained + tr.rounding(run[t])
			z := (run[t] - mean - slope*(run[last]-b.mean[last])) / spread
			sum += math.Log(spread) + z*z/2
		}
	}
	return sum
}

// roundingOf returns half a unit in the last place that the runs were written to, whether that is a fixed number of
// decimals or of digits. Numbers as short as 0 and 1 say nothing about it, so it is at most a twentieth of scale.
func roundingOf(runs [][]float64, scale float64) func(float64) float64 {
	digits, place := 1, math.MaxInt
	for _, run := range runs {
		for _, value := range run {
			mantissa, exponent, finite := strings.Cut(strconv.FormatFloat(math.Abs(value), 'e', -1, 64), "e")
			if power, _ := strconv.Atoi(exponent); finite && value != 0 {
				count := max(1, len(mantissa)-1)
				digits, place = max(digits, count), min(place, power-count+1)
			}
		}
	}
	return func(value float64) float64 {
		last := place
		if size := math.Abs(value); size > 0 && size <= math.MaxFloat64 {
			last = max(place, int(math.Floor(math.Log10(size)))-digits+1)
		}
		return min(math.Pow10(last)/2, scale/20)
	}
}

// atRealSize returns a simulated run with its deviation from the mean shrunk to what the real n gives.
func (b *band) atRealSize(run int) []float64 {
	deviation := floats.SubTo(make([]float64, len(b.mean)), b.runs[run], b.mean)
	return floats.AddScaledTo(deviation, b.mean, math.Sqrt(b.shrink), deviation)
}
