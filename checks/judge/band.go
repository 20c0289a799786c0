package judge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// falseAlarms is the rate at which a band's test, of single runs or of their mean, aims to reject a run of its code.
const falseAlarms = 1e-3

// band is where the features of one code's runs lie. A run's statistic is its largest standardised deviation.
type band struct {
	mean, spread []float64
	limit, tail  float64 // the statistic that a run passes at the rate falseAlarms, and the scale of its tail
	meanError    float64 // the share of a spread's square that is the error of the simulated mean
	bias         float64 // bounds the shift of the mean between the simulated n and the real one
}

// newBand adds floor in quadrature to each spread. Beyond the top twentieth of the runs' statistics it takes their tail
// to be exponential, which overstates a Gaussian one, and the limit is never below their largest.
func newBand(runs [][]float64, floor float64) (b band) {
	const leastLimit = 3.3 // a single Gaussian passes this at the rate falseAlarms
	count, statistics := float64(len(runs)), make([]float64, len(runs))
	for i := range runs[0] {
		values := column(runs, i)
		mean, variance := stat.MeanVariance(values, nil)
		b.mean, b.spread = append(b.mean, mean), append(b.spread, math.Sqrt(max(0, variance)+floor*floor))
		for r, value := range values { // each run is measured against the others
			apart := (value - mean) * count / (count - 1)
			others := max(0, variance*(count-1)-apart*(value-mean)) / (count - 2)
			statistics[r] = max(statistics[r], math.Abs(apart)/math.Sqrt(others+floor*floor))
		}
	}
	slices.Sort(statistics)
	top := statistics[len(runs)-max(len(runs)/20, 10)-1:]
	b.tail = stat.Mean(top[1:], nil) - top[0]
	b.limit = max(leastLimit, top[0]+b.tail*math.Log(float64(len(top)-1)/count/falseAlarms), slices.Max(top))
	return b
}

// envelop makes the band the range of the runs, and two spreads more on each side. The runs of many codes are skewed,
// and a band about their mean would reach far where none of them goes.
func (b *band) envelop(runs [][]float64) {
	for i, spread := range b.spread {
		low, high := slices.Min(column(runs, i)), slices.Max(column(runs, i))
		b.mean[i], b.spread[i] = (low+high)/2, (high-low)/2+2*spread
	}
	b.limit, b.tail = 1, 0
}

// limits returns how many spreads from the mean each of so many runs may lie, and their mean. That tends to a Gaussian,
// and its tail's excess over a Gaussian's, which is skewness or one stray run, falls as the root of their number.
func (b *band) limits(runs int) (single, pooled float64) {
	count, gaussian := float64(runs), math.Sqrt2*math.Erfinv(1-falseAlarms/float64(len(b.mean)))
	single = b.limit + b.tail*math.Log(count)
	return single, (gaussian + max(0, single-gaussian)/math.Sqrt(count)) * math.Sqrt((1-b.meanError)/count+b.meanError)
}

// features returns, step by step, each run's values and then their changes from baseStep. An instance's luck moves
// all its steps together, so the changes are the narrower. Unlike those between neighbouring steps, they do not vanish
// as AMP converges, and so do not magnify harmless differences between codes.
func features(runs [][]float64, width int) [][]float64 {
	all := make([][]float64, len(runs))
	for r, run := range runs {
		for t := range len(run) / width {
			all[r] = append(all[r], run[t*width:][:width]...)
			for k := range width {
				all[r] = append(all[r], run[t*width+k]-run[baseStep(t)*width+k])
			}
		}
	}
	return all
}

func baseStep(t int) int { return min(1, max(0, t-1)) }

// breach is a place where a trace leaves a band.
type breach struct {
	step, run                  int // the run is −1 for the mean of the runs
	quantity                   int // which of the step's values
	change                     bool
	value, expected, tolerance float64
}

// firstBreach returns the earliest place at which a run or their mean is outside the band, widened by leeway, or nil.
// Steps past the band's end are held to its last one.
func (b *band) firstBreach(tr trace, leeway float64) *breach {
	runs, perStep := features(tr.runs, tr.width), 2*tr.width
	single, pooled := b.limits(len(runs))
	for i := range runs[0] {
		own, values := min(i, len(b.mean)-perStep+i%perStep), column(runs, i)
		at := breach{step: i / perStep, quantity: i % tr.width, change: i%perStep >= tr.width, expected: b.mean[own]}
		slack := b.bias + tr.rounding*float64(1+i%perStep/tr.width) // a change is of two rounded values
		outside := func(run int, value, limit float64) bool {
			at.run, at.value, at.tolerance = run, value, leeway*limit*b.spread[own]+slack
			return !(math.Abs(value-at.expected) <= at.tolerance)
		}
		for r, value := range values {
			if outside(r, value, single) {
				return &at
			}
		}
		if tr.pooled && outside(-1, stat.Mean(values, nil), pooled) {
			return &at
		}
	}
	return nil
}

// bandOf returns, by step, the band of one quantity's single runs, in the terms in which they were recorded.
func (b *band) bandOf(tr trace, quantity int) (expected, tolerance []float64) {
	single, _ := b.limits(len(tr.runs))
	for t := range len(b.mean) / (2 * tr.width) {
		i, feature := t*tr.width+quantity, 2*t*tr.width+quantity
		expected, tolerance = append(expected, b.mean[feature]), append(tolerance, single*b.spread[feature]+b.bias)
		if predicted := stat.Mean(column(tr.recorded, i), nil) - stat.Mean(column(tr.runs, i), nil); finite(predicted) {
			expected[t] += predicted
		}
	}
	return expected, tolerance
}
