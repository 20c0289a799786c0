package judge

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/amp"
)

// Start is AMP's estimate at step 0.
type Start string

// The starts. All but Spectral have no Onsager term in their first step.
const (
	Mean     Start = "mean"     // E S
	Spectral Start = "spectral" // the posterior mean given the top eigenvector
	Zero     Start = "zero"
	Random   Start = "random" // a fresh draw from the prior
	Signal   Start = "signal" // s itself
)

// Recorded is the start of [OneStepAhead]: whatever the first row says. It is no start of a Setting.
const Recorded Start = "recorded"

// starter is handed AMP at the prior's mean, and sets step 0.
type starter func(context.Context, *amp.Run) error

var starts = map[Start]starter{
	Mean:     func(context.Context, *amp.Run) error { return nil },
	Spectral: func(ctx context.Context, run *amp.Run) error { return run.StartSpectral(ctx, run.Seed) },
	Zero:     func(_ context.Context, run *amp.Run) error { clear(run.Estimate); return nil },
	Random:   func(_ context.Context, run *amp.Run) error { run.Prior.Sample(run.Estimate, run.Seed); return nil },
	Signal:   func(_ context.Context, run *amp.Run) error { copy(run.Estimate, run.Signal); return nil },
}

// withoutMemory is the spectral start with no Onsager term in the step that follows it.
func withoutMemory(ctx context.Context, run *amp.Run) error {
	err := starts[Spectral](ctx, run)
	run.Onsager = 0
	return err
}

// drawTopVector returns a code that starts from the top vector itself, at about the signal's size or the trace's own.
func (j *Judge) drawTopVector(rng *rand.Rand) code {
	power := j.Prior.V * (0.25 + rng.Float64())
	if j.Metric == Moments {
		power = j.firstRows[0].power
	}
	return code{start: func(ctx context.Context, run *amp.Run) error {
		err := withoutMemory(ctx, run)
		floats.ScaleTo(run.Estimate, math.Sqrt(power*float64(len(run.Field)))/floats.Norm(run.Field, 2), run.Field)
		return err
	}}
}

// spectralOverlap is x·s/n after a spectral start, for large n. It is 0 if the spectrum has no outlier.
func (j *Judge) spectralOverlap() float64 {
	if snr := j.channel.Spectrum(j.Delta).SNR; snr > 0 {
		return j.channel.At(snr).Overlap
	}
	return 0
}

// startPower is ‖x⁰‖²/n of the described start, for large n.
func (j *Judge) startPower() float64 {
	if j.Metric == Moments {
		return j.firstRows[0].power
	}
	p := j.Prior
	return map[Start]float64{Mean: p.Mean * p.Mean, Spectral: j.spectralOverlap(), Random: p.V, Signal: p.V}[j.Start]
}

// moments are x·s/n and ‖x‖²/n. The noise is invariant under rotation, so a correct path depends on a start that knows
// nothing of the noise only through them. Two numbers thus stand for every such start.
type moments struct{ overlap, power float64 }

// startNear returns, of many starts with a power in a range and any angle to the signal, the one that records nearest to target.
func (j *Judge) startNear(target, leastPower, mostPower float64, rng *rand.Rand) starter {
	const candidates = 100
	v, columns, nearest, least := j.Prior.V, j.others().V, moments{}, math.Inf(1)
	for range candidates {
		q := leastPower + (mostPower-leastPower)*rng.Float64()
		m := math.Sqrt(q*v) * rng.Float64()
		at := amp.Measurement{MSE: v - 2*m + q, MatrixMSE: (v*v - 2*m*m + q*q) * columns / v, Overlap: m, Power: q}
		if distance := math.Abs(j.record(j.Metric, at)[0] - target); distance < least {
			nearest, least = moments{m, q}, distance
		}
	}
	return j.startAt(nearest)
}

// startAt returns a start with the moments m. A faulty code's path depends on more than those, so it is the most usual
// such start: noise about a constant, a constant, or noise about the signal.
func (j *Judge) startAt(m moments) starter {
	const chanceDeviations = 4
	p, size := j.Prior, math.Sqrt(m.power)
	var mean, aligned float64
	if excess := math.Abs(m.overlap) - math.Abs(p.Mean)*size; p.Centred || excess > chanceDeviations*size*math.Sqrt(p.Variance/float64(j.N)) {
		aligned = m.overlap / p.V
	} else {
		mean = min(max(m.overlap/p.Mean, -size), size)
	}
	deviation := math.Sqrt(max(0, m.power-mean*mean-aligned*m.overlap))
	return func(_ context.Context, run *amp.Run) error {
		rng := run.Seed.Rand()
		for i, s := range run.Signal {
			run.Estimate[i] = mean + aligned*s + deviation*rng.NormFloat64()
		}
		return nil
	}
}

// describedStart returns the setting's start or, one step ahead, that of one of the trace's runs.
func (j *Judge) describedStart(run int) starter {
	if j.Metric != Moments {
		return starts[j.Start]
	}
	m, spectral := j.firstRows[run%len(j.firstRows)], j.spectralOverlap()
	if j.channel.Centred() && max(math.Abs(m.overlap-spectral), math.Abs(m.power-spectral)) < spectral/3 {
		return starts[Spectral]
	}
	return j.startAt(m)
}
