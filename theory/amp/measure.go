package amp

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

// Measurement compares one estimate x with the signal s.
type Measurement struct {
	MSE         float64 // ‖x − s‖²/n, and where the sign cannot be learnt the lesser of that and ‖x + s‖²/n
	MatrixMSE   float64 // ‖x xᵀ − s sᵀ‖²/n²
	Overlap     float64 // x·s/n, with its sign
	Power       float64 // ‖x‖²/n
	SignalPower float64 // ‖s‖²/n
	Variance    float64 // the mean posterior variance: AMP's own estimate of its error
}

// Measure compares the current estimate with the signal.
func (s *State) Measure(ctx context.Context, signal []float64) (Measurement, error) {
	return s.measure(ctx, signal, s.Prior.Symmetric && s.SidePrecision == 0)
}

func (s *State) measure(ctx context.Context, signal []float64, upToSign bool) (Measurement, error) {
	if len(signal) != len(s.Estimate) {
		return Measurement{}, errs.Input("the signal has %d entries: give %d, the size of the matrix", len(signal), len(s.Estimate))
	}
	sums, err := parallel.Spans(ctx, len(signal), 5, func(lo, hi int, sums []float64) {
		var apart, opposed, overlap, power, signalPower float64
		truth := signal[lo:hi]
		for i, x := range s.Estimate[lo:hi] {
			t := truth[i]
			apart, opposed = apart+(x-t)*(x-t), opposed+(x+t)*(x+t)
			overlap, power, signalPower = overlap+x*t, power+x*x, signalPower+t*t
		}
		floats.Add(sums, []float64{apart, opposed, overlap, power, signalPower})
	})
	floats.Scale(1/float64(len(signal)), sums)
	m := Measurement{MSE: sums[0], Overlap: sums[2], Power: sums[3], SignalPower: sums[4], Variance: s.Onsager}
	// With d = x − s and t = x + s, x xᵀ − s sᵀ = (d tᵀ + t dᵀ)/2, whose norm has no cancellation.
	excess := m.Power - m.SignalPower
	m.MatrixMSE = (sums[0]*sums[1] + excess*excess) / 2
	if upToSign {
		m.MSE = min(sums[0], sums[1])
	}
	if s.Precision == 0 { // at the prior's mean, where b⁰ = 0 is no variance
		m.Variance = s.Prior.Variance
	}
	return m, err
}
