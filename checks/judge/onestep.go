package judge

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// OneStepAhead judges runs that record x·s/n and ‖x‖²/n, each step from the one before, so that the start does not
// matter. overlaps[r] and powers[r] are those of run r. The setting's Metric and Start are not used.
func OneStepAhead(ctx context.Context, setting Setting, overlaps, powers [][]float64) (Finding, error) {
	sameLength := func(a, b []float64) bool { return len(a) == len(b) && len(a) > 0 }
	if len(overlaps) == 0 || !slices.EqualFunc(overlaps, powers, sameLength) {
		return Finding{}, errs.Input("give x·s/n and ‖x‖²/n for every step of one run or more")
	}
	runs := make([][]float64, len(overlaps))
	for r := range runs {
		if slices.ContainsFunc(powers[r], func(power float64) bool { return power < 0 }) {
			return Finding{}, errs.Input("a power of run %d is negative: give ‖x‖²/n", r+1)
		}
		for t, overlap := range overlaps[r] {
			runs[r] = append(runs[r], overlap, powers[r][t])
		}
	}
	j, err := newOneStep(setting, runs)
	if err != nil {
		return Finding{}, err
	}
	return j.Judge(ctx, runs)
}

// newOneStep returns a judge whose simulations start where these runs do.
func newOneStep(setting Setting, runs [][]float64) (*Judge, error) {
	setting.Metric, setting.Start = MSE, Mean
	j, err := New(setting, len(runs[0])/2-1)
	if err != nil {
		return nil, err
	}
	j.Metric, j.Start = Moments, Recorded
	for _, run := range j.withoutSign(runs) {
		j.firstRows = append(j.firstRows, moments{run[0], run[1]})
	}
	return j, nil
}

// moments are x·s/n and ‖x‖²/n. The noise is invariant under rotation, so a correct path depends on a start that knows
// nothing of the noise only through them.
type moments struct{ overlap, power float64 }

// startAt returns a start with the moments m. A faulty code's path depends on more than those, so it is the most
// usual such start: the top eigenvector's, a constant, noise about a constant, or else noise about the signal.
func (j *Judge) startAt(m moments) starter {
	const chanceDeviations = 4
	p := j.Prior
	if spectral := j.spectralOverlap(); j.channel.Centred() && max(math.Abs(m.overlap-spectral), math.Abs(m.power-spectral)) < spectral/3 {
		return starts[Spectral]
	}
	constant, chance := math.Sqrt(m.power), chanceDeviations*math.Sqrt(m.power*p.Variance/float64(j.N))
	switch excess := math.Abs(m.overlap) - math.Abs(p.Mean)*constant; {
	case p.Centred || excess > chance:
		return noisy(0, m.overlap/p.V, math.Sqrt(max(0, m.power-m.overlap*m.overlap/p.V)))
	case excess > -chance:
		return noisy(math.Copysign(constant, m.overlap*p.Mean), 0, 0)
	default:
		mean := m.overlap / p.Mean
		return noisy(mean, 0, math.Sqrt(m.power-mean*mean))
	}
}

// next returns the moments that one correct step gives from m, for large n.
func (j *Judge) next(m moments) (next moments) {
	if !finite(m.overlap/j.Delta + m.power/j.Delta) {
		return moments{math.NaN(), math.NaN()}
	}
	next.overlap, next.power = j.channel.MismatchedMoments(m.overlap, m.power, j.Delta)
	return next
}

// series returns what is tested of recorded runs. Of moments, that is how far each step is from its prediction.
func (j *Judge) series(runs [][]float64) [][]float64 {
	if j.Metric != Moments {
		return runs
	}
	misses := make([][]float64, len(runs))
	for r, run := range runs {
		misses[r] = make([]float64, len(run))
		for i := 2; i < len(run); i += 2 {
			predicted := j.next(moments{run[i-2], run[i-1]})
			misses[r][i], misses[r][i+1] = run[i]-predicted.overlap, run[i+1]-predicted.power
		}
	}
	return misses
}

// missRounding returns how far a miss can move when each number of the runs moves by rounding.
func (j *Judge) missRounding(runs [][]float64, rounding float64) float64 {
	moved := 0.0
	for _, run := range runs {
		for i := 0; i+2 < len(run) && finite(run[i]+run[i+1]); i += 2 {
			m, q := run[i], run[i+1]
			at, byOverlap, byPower := j.next(moments{m, q}), j.next(moments{m + rounding, q}), j.next(moments{m, q + rounding})
			moved = max(moved, math.Abs(byOverlap.overlap-at.overlap)+math.Abs(byPower.overlap-at.overlap),
				math.Abs(byOverlap.power-at.power)+math.Abs(byPower.power-at.power))
		}
	}
	return rounding + moved
}
