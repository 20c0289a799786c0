package judge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// falseAlarms is the rate at which a band's test, of single runs or of their mean, aims to reject a run of its code.
const falseAlarms = 1e-3

// band is where the features of one code's runs lie, found from simulated runs of it.
//
// A run's statistic is its largest standardised deviation over the features. A new run of the same code beats all of
// R simulated ones with probability 1/(R+1), whatever their law, so the limit is never below their largest.
type band struct {
	mean, spread []float64
	statistics   []float64 // each run's against the others, rising
	floor        float64   // added in quadrature to each spread
	shrink       float64   // the simulated n over the real one: variances are this much smaller there
	bias         float64   // bounds the shift of the mean between those sizes
}

func newBand(runs [][]float64, floor, shrink, scale float64) band {
	count := float64(len(runs))
	b := band{floor: floor, shrink: shrink, statistics: make([]float64, len(runs))}
	for i := range runs[0] {
		values := column(runs, i)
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

func column(runs [][]float64, i int) []float64 {
	values := make([]float64, len(runs))
	for r, run := range runs {
		values[r] = run[i]
	}
	return values
}

// limit returns the statistic that the largest of this many runs passes at the rate falseAlarms. Beyond the top
// twentieth of the simulated statistics it takes their tail to be exponential, which overstates a Gaussian one.
func (b *band) limit(runs int) float64 {
	const leastLimit = 3.3 // a single Gaussian passes this at the rate falseAlarms
	tail := b.statistics[len(b.statistics)-max(len(b.statistics)/20, 10)-1:]
	excess, share := stat.Mean(tail[1:], nil)-tail[0], float64(len(tail)-1)/float64(len(b.statistics))
	return max(leastLimit, tail[0]+excess*math.Log(share/falseAlarms), tail[len(tail)-1]) + excess*math.Log(float64(runs))
}

// tolerances returns how far from the mean each of this many runs may lie, feature by feature.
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
	for i, spread := range b.spread {
		tolerances[i] = limit*math.Hypot(spread, b.floor)*b.narrowing(averaged) + b.bias
	}
	return tolerances
}

// narrowing turns a simulated run's spread into that of a mean of real runs about the simulated mean.
func (b *band) narrowing(averaged int) float64 {
	return math.Sqrt(b.shrink/float64(averaged) + 1/float64(len(b.statistics)))
}
