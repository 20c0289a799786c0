package judge

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Setting describes the problem that a code was run on, and what it records.
type Setting struct {
	Prior   *prior.Prior
	Delta   float64
	N       int
	Metric  Metric  // MSE by default
	Start   Start   // by default Spectral for a centred prior, and else Mean
	Damping float64 // the share of the old estimate, or of the old A and B, that a step keeps
	Seed    random.Seed
}

// Metric is what a trace records of each estimate x of the signal s. For a sign-symmetric prior x has the
// better of its two signs.
type Metric string

// The metrics.
const (
	MSE         Metric = "mse"          // ‖x − s‖²/n
	RelativeMSE Metric = "relative-mse" // ‖x − s‖²/‖s‖²
	MatrixMSE   Metric = "matrix-mse"   // ‖x xᵀ − s sᵀ‖²/n²
	Overlap     Metric = "overlap"      // x·s/n
)

// Moments is what [OneStepAhead] judges: x·s/n and ‖x‖²/n. It is no metric of a Setting.
const Moments Metric = "overlap-and-power"

var metrics = []Metric{MSE, RelativeMSE, MatrixMSE, Overlap}

// of returns the values that one step records.
func (m Metric) of(at amp.Measurement, p *prior.Prior) []float64 {
	if p.Symmetric {
		at.Overlap = math.Abs(at.Overlap)
	}
	switch m {
	case MatrixMSE:
		return []float64{at.MatrixMSE}
	case RelativeMSE:
		return []float64{at.MSE / cmp.Or(at.SignalPower, p.V)}
	case Overlap:
		return []float64{at.Overlap}
	case Moments:
		return []float64{at.Overlap, at.Power}
	default:
		return []float64{at.MSE}
	}
}

// width is the number of those values.
func (m Metric) width() int {
	if m == Moments {
		return 2
	}
	return 1
}

// unit returns how much the metric moves, at most, when the vector MSE moves by 1.
func (m Metric) unit(p *prior.Prior) float64 {
	return cmp.Or(map[Metric]float64{MatrixMSE: 2 * p.V, RelativeMSE: 1 / p.V}[m], 1)
}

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

// signMatters reports whether a correct code may record the error of −x, and that is another number.
func (s *Setting) signMatters() bool {
	return s.Prior.Symmetric && (s.Metric == MSE || s.Metric == RelativeMSE)
}

// complete fills in the defaults, and checks the rest.
func (s *Setting) complete() error {
	if s.Prior == nil {
		return errs.Input("the prior is missing: give the one that the code was run with")
	}
	if s.Metric = cmp.Or(s.Metric, MSE); s.Start == "" && s.Prior.Centred {
		s.Start = Spectral
	}
	s.Start = cmp.Or(s.Start, Mean)
	if !(s.Damping >= 0 && s.Damping < 1) {
		return errs.Input("the damping is %v: give the share of the old estimate that a step keeps, 0 or more and less than 1", s.Damping)
	}
	return cmp.Or(errs.Positive("Δ", s.Delta), errs.AtLeast("n", s.N, 2), among("metric", s.Metric, metrics), among("start", s.Start, slices.Sorted(maps.Keys(starts))))
}

func among[T ~string](kind string, name T, known []T) error {
	if slices.Contains(known, name) {
		return nil
	}
	names := make([]string, len(known))
	for i, each := range known {
		names[i] = string(each)
	}
	return errs.Unknown(kind, string(name), names)
}
