package amp

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

// Measurement compares one estimate x with the signal s. On a rectangular matrix they are the rows'.
type Measurement struct {
	MSE         float64 // ‖x − s‖²/n, and where the sign cannot be learnt the lesser of that and ‖x + s‖²/n
	MatrixMSE   float64 // the mean squared error of the spike's entries: ‖x xᵀ − s sᵀ‖²/n² for a symmetric matrix
	Overlap     float64 // x·s/n, with its sign
	Power       float64 // ‖x‖²/n
	SignalPower float64 // ‖s‖²/n
	Variance    float64 // the mean posterior variance: AMP's own estimate of its error
}

// Measure compares the current estimate with the signal. For one half of a rectangular matrix it leaves MatrixMSE at 0:
// see [State.MeasureRectangular].
func (s *State) Measure(ctx context.Context, signal []float64) (Measurement, error) {
	c, err := compare(ctx, s.Estimate, signal)
	return s.measureCompared(c), err
}

func (s *State) measureCompared(c comparison) Measurement {
	m := s.measurement(c, s.isSignLost())
	if s.source() == s {
		m.MatrixMSE = c.powerError(orderOf(s.Matrix))
	}
	return m
}

// MeasureRectangular is Measure for the rows of a rectangular matrix with the spike u vᵀ.
func (s *State) MeasureRectangular(ctx context.Context, u, v []float64) (Measurement, error) {
	if s.Columns == nil {
		return Measurement{}, errs.Input("the matrix is not rectangular: measure it against one signal")
	}
	rows, rowsErr := compare(ctx, s.Estimate, u)
	columns, columnsErr := compare(ctx, s.Columns.Estimate, v)
	m := s.measurement(rows, s.isSignLost())
	m.MatrixMSE = productError(rows, columns)
	return m, cmp.Or(rowsErr, columnsErr)
}

// isSignLost tells whether the signal and its negative explain all that AMP sees equally well.
func (s *State) isSignLost() bool {
	return s.Prior.Symmetric && s.source().Prior.Symmetric && orderOf(s.Matrix)%2 == 0 && s.SidePrecision+s.source().SidePrecision == 0
}

func (s *State) measurement(c comparison, upToSign bool) Measurement {
	m := Measurement{MSE: c.apart, Overlap: c.overlap, Power: c.power, SignalPower: c.signalPower, Variance: s.Onsager}
	if upToSign {
		m.MSE = min(c.apart, c.opposed)
	}
	if s.Precision == 0 { // at the prior's mean, where b⁰ = 0 is no variance
		m.Variance = s.Prior.Variance
	}
	return m
}

// comparison holds the means of (x − s)², (x + s)², x s, x² and s².
type comparison struct{ apart, opposed, overlap, power, signalPower float64 }

func compare(ctx context.Context, estimate, signal []float64) (comparison, error) {
	if len(signal) != len(estimate) {
		return comparison{}, errs.Input("the signal has %d entries: give %d, the size of the matrix", len(signal), len(estimate))
	}
	sums, err := parallel.Spans(ctx, len(signal), comparisonSums, comparing(estimate, signal))
	return newComparison(sums, len(signal)), err
}

const comparisonSums = 5

// comparing returns the task that takes the sums of a comparison.
func comparing(estimate, signal []float64) spanTask {
	return func(lo, hi int, sums []float64) {
		span := kernel.Compare(estimate[lo:hi], signal[lo:hi])
		floats.Add(sums, span[:])
	}
}

func newComparison(sums []float64, n int) comparison {
	floats.Scale(1/float64(n), sums)
	return comparison{sums[0], sums[1], sums[2], sums[3], sums[4]}
}

// powerError is the mean square of x⊗…⊗x − s⊗…⊗s, with so many factors.
func (c comparison) powerError(order int) float64 {
	return productError(slices.Repeat([]comparison{c}, order)...)
}

// productError is the mean square of x₁⊗x₂⊗… − s₁⊗s₂⊗…. With X and S the products of the norms, and cos that of
// the cosines, it is (X − S)² + 2XS(1 − cos). Taking 1 − cos from the distances avoids cancellation.
func productError(factors ...comparison) float64 {
	estimate, signal, logCosine, sign := 1.0, 1.0, 0.0, 1.0
	for _, c := range factors {
		x, s := math.Sqrt(c.power), math.Sqrt(c.signalPower)
		estimate, signal, sign = estimate*x, signal*s, sign*math.Copysign(1, c.overlap)
		if x > 0 && s > 0 {
			versine := (min(c.apart, c.opposed) - (x-s)*(x-s)) / (2 * x * s) // 1 − |cos|
			logCosine += math.Log1p(-min(max(versine, 0), 1))
		}
	}
	versine := -math.Expm1(logCosine)
	if sign < 0 {
		versine = 2 - versine
	}
	return (estimate-signal)*(estimate-signal) + 2*estimate*signal*versine
}
