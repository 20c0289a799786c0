package judge

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/amp"
)

// OneStepAhead judges runs that record x·s/n and ‖x‖²/n, each step from the one before, so that the start does not
// matter. overlaps[r] and powers[r] are those of run r. The setting's Metric and Start are not used.
func OneStepAhead(ctx context.Context, setting Setting, overlaps, powers [][]float64) (Finding, error) {
	sameLength := func(a, b []float64) bool { return len(a) == len(b) && len(a) > 0 }
	if len(overlaps) == 0 || !slices.EqualFunc(overlaps, powers, sameLength) {
		return Finding{}, errs.Input("give x·s/n and ‖x‖²/n for every step of one run or more")
	}
	setting.Metric, setting.Start = MSE, Mean
	j, err := New(setting, len(overlaps[0])-1)
	if err != nil {
		return Finding{}, err
	}
	j.Metric, j.Start = Moments, Recorded
	runs := make([][]float64, len(overlaps))
	for r := range runs {
		for t, power := range powers[r] {
			if power < 0 {
				return Finding{}, errs.Input("a power of run %d is negative: give ‖x‖²/n", r+1)
			}
			runs[r] = append(runs[r], j.record(Moments, amp.Measurement{Overlap: overlaps[r][t], Power: power})...)
		}
		j.firstRows = append(j.firstRows, moments{runs[r][0], runs[r][1]})
	}
	return j.Judge(ctx, runs)
}

// series returns what is tested of recorded runs. Of moments, that is how far each is from what one correct step
// gives, for large n, from the row before.
func (j *Judge) series(runs [][]float64) [][]float64 {
	if j.Metric != Moments {
		return runs
	}
	misses := make([][]float64, len(runs))
	for r, run := range runs {
		misses[r] = make([]float64, len(run))
		for i := 2; i < len(run); i += 2 {
			overlap, power := math.NaN(), math.NaN()
			if finite(run[i-2]/j.Delta + run[i-1]/j.Delta) {
				overlap, power = j.channel.MismatchedMoments(run[i-2], run[i-1], j.Delta)
			}
			misses[r][i], misses[r][i+1] = run[i]-overlap, run[i+1]-power
		}
	}
	return misses
}

// missesIf returns all the misses that the trace would have, were each of its rows (m, q) changed so.
func (j *Judge) missesIf(tr trace, change func(m, q float64) [2]float64) []float64 {
	return slices.Concat(j.series(mapRuns(tr.recorded, func(run []float64, i int) float64 { return change(run[i-i%2], run[i-i%2+1])[i%2] }))...)
}

// missRounding returns how far a miss can move when each recorded number moves by its rounding.
func (j *Judge) missRounding(tr trace) (moved float64) {
	byOverlap := j.missesIf(tr, func(m, q float64) [2]float64 { return [2]float64{m + tr.rounding, q} })
	byPower := j.missesIf(tr, func(m, q float64) [2]float64 { return [2]float64{m, q + tr.rounding} })
	for i, miss := range slices.Concat(tr.runs...) {
		if both := math.Abs(byOverlap[i]-miss) + math.Abs(byPower[i]-miss); both > moved {
			moved = both
		}
	}
	return moved + 2*tr.rounding // the miss's own rounding may have cancelled as much of its prediction's
}

// likelierReading says what else the columns may hold, if to read them so halves the squares of the misses.
func (j *Judge) likelierReading(tr trace) (likeliest string) {
	if j.Metric != Moments {
		return ""
	}
	v, least := j.Prior.V, floats.Norm(slices.Concat(j.series(tr.recorded)...), 2)/math.Sqrt2
	for reading, moments := range map[string]func(m, q float64) [2]float64{
		"overlap holds the cosine of x and s":         func(m, q float64) [2]float64 { return [2]float64{m * math.Sqrt(q*v), q} },
		"overlap holds the squared cosine of x and s": func(m, q float64) [2]float64 { return [2]float64{math.Sqrt(m * q * v), q} },
		"overlap holds x·s/‖s‖²":                      func(m, q float64) [2]float64 { return [2]float64{m * v, q} },
		"power holds ‖x‖/√n":                          func(m, q float64) [2]float64 { return [2]float64{m, q * q} },
	} {
		if misses := floats.Norm(j.missesIf(tr, moments), 2); misses < least {
			likeliest, least = reading, misses
		}
	}
	return likeliest
}
