package amp

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

// Measurement compares one estimate x with the signal s.
type Measurement struct {
	MSE         float64 // ‖x − s‖²/n, and for a sign-symmetric prior the lesser of that and ‖x + s‖²/n
	MatrixMSE   float64 // ‖x xᵀ − s sᵀ‖²/n²
	Overlap     float64 // x·s/n, with its sign
	Power       float64 // ‖x‖²/n
	SignalPower float64 // ‖s‖²/n
	Variance    float64 // the mean posterior variance: AMP's own estimate of its error
}

// Measure compares the current estimate with the signal.
func (s *State) Measure(ctx context.Context, signal []float64) (Measurement, error) {
	if len(signal) != len(s.Estimate) {
		return Measurement{}, errs.Input("the signal has %d entries: give %d, the size of the matrix", len(signal), len(s.Estimate))
	}
	sums, err := parallel.Spans(ctx, len(signal), 5, func(lo, hi int, sums []float64) {
		var buffer [parallel.Span]float64
		x, truth, work := s.Estimate[lo:hi], signal[lo:hi], buffer[:hi-lo]
		sums[0] += floats.Dot(floats.SubTo(work, x, truth), work)
		sums[1] += floats.Dot(floats.AddTo(work, x, truth), work)
		sums[2] += floats.Dot(x, truth)
		sums[3] += floats.Dot(x, x)
		sums[4] += floats.Dot(truth, truth)
	})
	floats.Scale(1/float64(len(signal)), sums)
	m := Measurement{MSE: sums[0], Overlap: sums[2], Power: sums[3], SignalPower: sums[4], Variance: s.Onsager}
	// With d = x − s and t = x + s, x xᵀ − s sᵀ = (d tᵀ + t dᵀ)/2, whose norm has no cancellation.
	excess := m.Power - m.SignalPower
	m.MatrixMSE = (sums[0]*sums[1] + excess*excess) / 2
	if s.Prior.Symmetric {
		m.MSE = min(sums[0], sums[1])
	}
	return m, err
}
