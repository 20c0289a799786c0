package sampling

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/stats"
)

// What the claims that sample do with their independent runs.

// AddPaired adds the mean over runs of measured against that of predicted, with the standard error of their
// difference. The allowance is given the spread of that difference.
func AddPaired(c *evidence.Comparison, x float64, measured, predicted []float64, allowance func(spread float64) float64) {
	estimate := evidence.MeanOf(floats.SubTo(make([]float64, len(measured)), measured, predicted))
	estimate.Value = stat.Mean(measured, nil)
	c.AddEstimate(x, estimate, stat.Mean(predicted, nil), allowance(spreadOf(estimate)))
}

// Combine returns Σ weights[k] · estimates[k] for independent estimates, with the fewest of their degrees of freedom.
func Combine(weights []float64, estimates ...evidence.Estimate) evidence.Estimate {
	sum := evidence.Estimate{DegreesOfFreedom: math.Inf(1)}
	for k, e := range estimates {
		sum.Value += weights[k] * e.Value
		sum.StandardError = math.Hypot(sum.StandardError, weights[k]*e.StandardError)
		sum.DegreesOfFreedom = min(sum.DegreesOfFreedom, e.DegreesOfFreedom)
	}
	return sum
}

// spreadOf returns the standard deviation of one run.
func spreadOf(e evidence.Estimate) float64 { return e.StandardError * math.Sqrt(e.DegreesOfFreedom+1) }

// TrimmedMean leaves out the eighth of the runs at either end, since a few may stick, lag or escape.
func TrimmedMean(runs []float64) evidence.Estimate {
	middle := stats.Trim(runs, 1.0/8)
	return evidence.Estimate{Value: middle.Mean, StandardError: middle.StandardError, DegreesOfFreedom: middle.DegreesOfFreedom}
}

// Column picks one number from each run.
func Column[T any](runs []T, pick func(T) float64) []float64 {
	values := make([]float64, len(runs))
	for i, run := range runs {
		values[i] = pick(run)
	}
	return values
}

// AddMeasured appends a mean with its error bar to a figure's series.
func AddMeasured(series *evidence.Series, x float64, e evidence.Estimate) {
	series.Add(x, e.Value)
	series.Error = append(series.Error, e.StandardError)
}

// PerRun collects what concurrent runs find. It grows as they come, so that an experiment can refuse an absurd
// number of runs before anything is allocated for them.
type PerRun[T any] struct {
	guard  sync.Mutex
	Values []T
}

// Update lets change alter what is kept for a run.
func (p *PerRun[T]) Update(run int, change func(*T)) {
	p.guard.Lock()
	defer p.guard.Unlock()
	p.Values = append(p.Values, make([]T, max(0, run+1-len(p.Values)))...)
	change(&p.Values[run])
}
