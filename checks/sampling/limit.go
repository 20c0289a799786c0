package sampling

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
)

// Size is a number of independent runs of n variables each.
type Size struct{ N, Runs int }

// Sizes are the two sizes at which an experiment is run, so that its finite-size term can be measured.
type Sizes struct{ Large, Small Size }

// Pair holds the runs of one experiment at both sizes.
type Pair[Run any] struct {
	Sizes        Sizes
	Large, Small []Run
}

// AtBothSizes runs an experiment at each size. The name tells the two apart, for their random streams.
func AtBothSizes[Run any](sizes Sizes, run func(size Size, name string) ([]Run, error)) (pair Pair[Run], err error) {
	pair.Sizes = sizes
	if pair.Large, err = run(sizes.Large, "large"); err == nil {
		pair.Small, err = run(sizes.Small, "small")
	}
	return pair, err
}

// measuredOrigin describes the tolerance of a [Limit].
const measuredOrigin = "the standard error over runs, plus the finite-size term as measured against smaller runs, and the effect of skewness on Student's law"

// Limit builds a comparison between means at finite n and their predicted limits.
//
// A mean of AMP or of a spectrum has a bias of order 1/n or n^−⅔. Only this is assumed: that from the small size to the
// large one, a factor r apart, it falls at least as n^−½. If the two means differ by D, the bias that is left is then at
// most k|D|, with k = 1/(√r − 1). That is the allowance. The standard error is that of the mean carried on by kD, which
// counts the noise in D.
// Where runs lag or get lost, both sizes may have much the same bias, so the allowance is at least the [ScatterTerm].
type Limit[Run any] struct {
	evidence.Comparison
	Runs Pair[Run]
	// Scale is the range of what is measured, such as Var S for a vector error.
	Scale float64
	// Floor is a bound, derived elsewhere, on what the runs cannot show: rounding, and events too rare to be met.
	Floor float64
	// Mean defaults to [evidence.MeanOf].
	Mean func(runs []float64) evidence.Estimate

	ledByBias int // points that were left out
}

const (
	// usualQuantile is about the number of standard errors that the runner allows.
	usualQuantile = 5
	// negligibleShare of a quantity's range is a bias too small to have saturated, so its order in n can be trusted.
	negligibleShare = 0.05
)

// Add appends a point, unless its finite-size term leads: it exceeds the noise, and is not negligible either.
// Such a point could neither support nor contradict the claim. The prediction may differ from run to run.
func (l *Limit[Run]) Add(x float64, value func(run Run) (measured, predicted float64)) {
	large, small := l.summarise(l.Runs.Large, value), l.summarise(l.Runs.Small, value)
	k := 1 / (math.Sqrt(float64(l.Runs.Sizes.Large.N)/float64(l.Runs.Sizes.Small.N)) - 1)
	term := max(k*math.Abs(small.miss.Value-large.miss.Value), ScatterTerm(large.miss, l.Scale))
	estimate := Combine([]float64{1 + k, -k}, large.miss, small.miss)
	if term > max(usualQuantile*estimate.StandardError+l.Floor, negligibleShare*l.Scale) {
		l.ledByBias++
		return
	}
	estimate.Value = large.predicted + large.miss.Value
	l.AddEstimate(x, estimate, large.predicted, term+large.skewTerm+l.Floor)
}

type summary struct {
	miss                evidence.Estimate // measured minus predicted
	predicted, skewTerm float64
}

func (l *Limit[Run]) summarise(runs []Run, value func(Run) (measured, predicted float64)) (s summary) {
	misses := make([]float64, len(runs))
	for i, run := range runs {
		measured, predicted := value(run)
		misses[i] = measured - predicted
		s.predicted += (predicted - s.predicted) / float64(i+1) // exact if all are the same
	}
	if l.Mean != nil {
		s.miss = l.Mean(misses)
		return s
	}
	s.miss = evidence.MeanOf(misses)
	s.skewTerm = SkewTerm(misses, s.miss)
	return s
}

// ScatterTerm bounds the bias from runs that lag or get lost. A share s of runs that are off by a quantity's whole range
// moves its mean by variance/((1 − s)·range). This covers s up to ¾, and is of order 1/n if no run is far off.
func ScatterTerm(mean evidence.Estimate, scale float64) float64 {
	const mostLost = 0.75
	spread := spreadOf(mean)
	return spread * (spread / scale) / (1 - mostLost)
}

// SkewTerm is how far a skewness g moves the quantile q of Student's ratio over R runs: by g(2q² + 1)/(6√R) standard
// errors, the first term of its Edgeworth expansion.
func SkewTerm(runs []float64, mean evidence.Estimate) float64 {
	spread := spreadOf(mean)
	if !(spread > 0) {
		return 0
	}
	skewness := stat.Mean(Column(runs, func(x float64) float64 {
		z := (x - mean.Value) / spread
		return z * z * z
	}), nil)
	return math.Abs(skewness) * (2*usualQuantile*usualQuantile + 1) / (6 * math.Sqrt(float64(len(runs)))) * mean.StandardError
}

// Finish returns the comparison, and records in the trial the points that were left out. If they are most of a key
// comparison's, the case is undecided.
func (l *Limit[Run]) Finish(t *checks.Trial) evidence.Comparison {
	if l.Origin == "" {
		l.Origin = measuredOrigin
	} else {
		l.Origin = measuredOrigin + ", and " + l.Origin
	}
	if l.ledByBias == 0 {
		return l.Comparison
	}
	large, small := l.Runs.Sizes.Large, l.Runs.Sizes.Small
	name := l.Name
	if len(l.X) > 0 {
		name = "part of " + name
	}
	t.LeaveOut(name, "At %d of %d points the runs at n = %d and n = %d differ, or scatter, so much that the finite-size term leads.",
		l.ledByBias, l.ledByBias+len(l.X), large.N, small.N)
	if l.Key && l.ledByBias > len(l.X) {
		const growth = 4
		t.Undecided = fmt.Sprintf("the finite-size term leads in the %s: check this claim with --n %d --runs %d", l.Name, growth*large.N, large.Runs)
	}
	return l.Comparison
}
