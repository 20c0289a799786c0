package checks

import (
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/stats"
)

const (
	// FalseAlarmRate bounds the chance that noise alone makes a whole run report a violation.
	FalseAlarmRate = 1e-3
	// MaxSampledCases is the most cases in one run that draw at random. Each has an equal share of the
	// rate, whatever else runs, so that a case repeated alone has the same tolerance.
	MaxSampledCases = 50
)

// falseAlarmRateOf returns the rate that a run can state. It passes FalseAlarmRate only with more than MaxSampledCases.
func falseAlarmRateOf(claims []evidence.Claim) float64 {
	sampled := 0
	for _, claim := range claims {
		for _, c := range claim.Cases {
			sampled += min(1, sampledPoints(c.Comparisons))
		}
	}
	return FalseAlarmRate * max(1, float64(sampled)/MaxSampledCases)
}

func sampledPoints(comparisons Comparisons) int {
	count := 0
	for _, c := range comparisons {
		count += len(c.StandardError)
	}
	return count
}

// tailOf splits a case's share of the false-alarm rate evenly over its sampled points and
// their two tails. That is Bonferroni's bound, which holds however the points depend on each other.
func tailOf(points int) float64 { return FalseAlarmRate / MaxSampledCases / float64(points) / 2 }

// setTolerances gives each sampled point its allowance, plus Student's quantile times its standard error.
func setTolerances(comparisons Comparisons, points int) {
	quantiles := map[float64]float64{}
	for k := range comparisons {
		c := &comparisons[k]
		c.Tolerance = slices.Clone(c.Tolerance) // a check may hand the same comparison to several versions
		for i, freedom := range c.DegreesOfFreedom {
			if _, known := quantiles[freedom]; !known {
				quantiles[freedom] = stats.StudentQuantile(tailOf(points), freedom)
			}
			c.Tolerance[i] = c.Allowance[i] + quantiles[freedom]*c.StandardError[i]
		}
	}
}

// morePower advises on the sizes that would give a sampled case the power that it lacks. A standard error falls as the
// square root of the runs. An allowance falls with n or, where that is fixed, as the runs.
func morePower(t *Trial, decoys []evidence.Decoy) string {
	const (
		enoughRuns = 32 // Student's quantile is huge for a handful of runs, and hardly falls beyond this
		reserve    = 2  // aim at half the tolerance that would just do, since the shortfall is itself measured
		hopeless   = 1e4
		growth     = 4 // of n, which memory allows more often than what would surely do
	)
	c := t.Case
	quantile := stats.StudentQuantile(tailOf(max(1, sampledPoints(c.Comparisons))), float64(max(c.Runs, enoughRuns)-1))
	var noise, bias float64 // each part of a tolerance over the tolerance that would do, at the worst point
	need := func(p evidence.Point, tolerance float64) {
		if len(p.Allowance) > 0 && p.Tolerance[p.Index] > tolerance {
			noise, bias = max(noise, quantile*p.StandardError[p.Index]/tolerance), max(bias, p.Allowance[p.Index]/tolerance)
		}
	}
	for k := range c.Comparisons {
		comparison := &c.Comparisons[k]
		for i := 0; comparison.Resolution > 0 && i < len(comparison.X); i++ {
			need(evidence.Point{Comparison: comparison, Index: i}, float64(comparison.Resolution))
		}
	}
	for _, trial := range decisiveDecoys(c, decoys) {
		worst, _ := evidence.Worst(trial.Comparison)
		need(worst, trial.Margin()*worst.Tolerance[worst.Index])
	}
	factor := math.Ceil((reserve * noise) * (reserve * noise))
	if t.ExactAtN {
		factor = max(factor, math.Ceil(reserve*bias))
	}
	runs := max(enoughRuns, float64(c.Runs)*factor)
	switch {
	case noise+bias == 0 || !(max(factor, bias*bias) < hopeless):
		return "--thorough, or another --delta, may give more power"
	case reserve*bias > 1 && c.N > 0 && !t.ExactAtN:
		return fmt.Sprintf("the finite-size term leads: check this claim with --n %d --runs %.0f", growth*c.N, runs)
	}
	return fmt.Sprintf("about --runs %.0f should settle it", runs)
}

// decisiveDecoys returns those that the case must reject to hold by itself: the gross ones, and the one that does worst.
func decisiveDecoys(c *evidence.Case, decoys []evidence.Decoy) []evidence.DecoyTrial {
	largest := 0.0
	for _, trial := range c.Decoys {
		largest = max(largest, trial.Margin())
	}
	return slices.DeleteFunc(slices.Clone(c.Decoys), func(trial evidence.DecoyTrial) bool {
		return trial.Margin() < largest && !slices.Contains(decoys, evidence.Decoy{Name: trial.Name, Gross: true})
	})
}
