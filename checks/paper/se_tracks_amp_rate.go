package paper

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
)

// rateStep is where the rate is measured: the first step with an Onsager term, before deviations are amplified.
const rateStep = 2

// deviation describes how the vector error at rateStep scatters about state evolution, at one size.
type deviation struct {
	size float64 // the root mean square over runs
	// logVariance is the variance of ln size², which is 2/R over R Gaussian runs.
	logVariance float64
	// secondOrder is the share of size² that terms of order 1/n can account for. They are a quadratic form in Gaussians,
	// whose mean square is at most three times its squared mean. The error also bends as it nears 0 or Var S.
	secondOrder float64
}

func (k tracking) deviationOf(runs []trackedRun) deviation {
	predicted := k.amp.Path(k.Delta)[rateStep].MMSE
	room := min(predicted, k.P0.Variance-predicted)
	misses := sampling.Column(runs, func(run trackedRun) float64 { return (sampling.AlignedError(run.Trace[rateStep]) - predicted) / room })
	mean := stat.Mean(misses, nil)
	square, variance := stat.MeanVariance(sampling.Column(misses, func(miss float64) float64 { return miss * miss }), nil)
	return deviation{
		size:        room * math.Sqrt(square),
		logVariance: max(2, variance/square/square) / float64(len(runs)),
		secondOrder: 3*mean*mean/square + square,
	}
}

// compareRate takes the slope of ln deviation against ln n between the two sizes.
//
// Over R runs a squared deviation is a χ²_R. Its logarithm has a lower tail that is longer than the normal one by less
// than ten times its variance, at any rate of false alarms used here.
func (k tracking) compareRate(runs trackedRuns, rate float64) evidence.Comparison {
	const longerTail, mostSecondOrder = 10, 0.5
	comparison := evidence.Comparison{
		Name: "exponent of n in the deviation from state evolution", Relation: evidence.Equal,
		Origin: "the χ² law of two mean squares, plus the measured share of second-order terms in the smaller runs",
	}
	large, small := k.deviationOf(runs.Large), k.deviationOf(runs.Small)
	if !(small.secondOrder <= mostSecondOrder && large.size > 0) {
		k.LeaveOut("the rate in n", "At step %d of the smaller runs, terms of order 1/n or a handful of entries make most of the deviation.", rateStep)
		return comparison
	}
	lever, variance := 2*math.Log(float64(runs.Sizes.Large.N)/float64(runs.Sizes.Small.N)), large.logVariance+small.logVariance
	comparison.AddEstimate(0, evidence.Estimate{
		Value: 2 * math.Log(large.size/small.size) / lever, StandardError: math.Sqrt(variance) / lever, DegreesOfFreedom: math.Inf(1),
	}, rate, (longerTail*variance-math.Log1p(-small.secondOrder))/lever)
	return comparison
}
