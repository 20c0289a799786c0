package judge

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Setting describes the problem that a code was run on, and what it records.
type Setting struct {
	Prior   *prior.Prior
	Delta   float64
	N       int
	Metric  Metric  // MSE by default
	Start   Start   // by default Spectral if every prior is centred, and else Mean
	Damping float64 // the share of the old estimate, or of the old A and B, that a step keeps
	Seed    random.Seed
	// Model is wigner or rectangular. Of a rectangular matrix Prior, N, Start and the trace are the rows'.
	Model spike.Model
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

// cosine is x·s/(‖x‖‖s‖), which is often called the overlap.
const cosine Metric = "cosine"

var metrics = []Metric{MSE, RelativeMSE, MatrixMSE, Overlap}

// record returns the values that one step records.
func (s *Setting) record(m Metric, at amp.Measurement) []float64 {
	if s.isSignLost() {
		at.Overlap = math.Abs(at.Overlap)
	}
	switch m {
	case MatrixMSE:
		return []float64{at.MatrixMSE}
	case RelativeMSE:
		return []float64{at.MSE / cmp.Or(at.SignalPower, s.Prior.V)}
	case Overlap:
		return []float64{at.Overlap}
	case cosine:
		return []float64{at.Overlap / cmp.Or(math.Sqrt(at.Power*at.SignalPower), 1)}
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
func (s *Setting) unit() float64 {
	return cmp.Or(map[Metric]float64{MatrixMSE: 2 * s.others().V, RelativeMSE: 1 / s.Prior.V}[s.Metric], 1)
}

// others is the prior of the spike's other factor.
func (s *Setting) others() *prior.Prior { return cmp.Or(s.Model.Columns, s.Prior) }

// isSignLost reports whether the signal and its negative explain the matrix equally well.
func (s *Setting) isSignLost() bool { return s.Prior.Symmetric && s.others().Symmetric }

// complete fills in the defaults, and checks the rest.
func (s *Setting) complete() error {
	if s.Prior == nil {
		return errs.Input("the prior is missing: give the one that the code was run with")
	}
	if s.Model.Kind == spike.Tensor {
		return errs.Input("the model is %v, and only AMP on a matrix is judged: compare a tensor's errors with those of simulate", s.Model)
	}
	s.Metric = cmp.Or(s.Metric, MSE)
	if s.Start == "" && s.Prior.Centred && s.others().Centred {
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
