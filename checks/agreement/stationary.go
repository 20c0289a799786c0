package agreement

import (
	"context"
	"errors"
	"math/big"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

const (
	// twinDigits leaves the twin's rounding, 5e-15, negligible beside replica.Accuracy.
	twinDigits = 15
	// leastNormal is where the channel flushes a value to 0.
	leastNormal = 0x1p-1022
)

// StationaryPoints has the twin evaluate the channel at each point's γ. That γ = g(m(γ)) there is a
// backward error, which stays small beside a threshold, where the point itself is ill-conditioned.
func StationaryPoints(ctx context.Context, t *checks.Trial) (checks.Comparisons, error) {
	if t.Delta == 0 {
		t.Delta = t.Curve.NoiseScale()
	}
	solution, err := t.Curve.Solve(t.Delta)
	if err != nil {
		return nil, err
	}
	mmse, overlap, information := toChannelAccuracy("mmse").Comparison, toChannelAccuracy("overlap").Comparison, toChannelAccuracy("information").Comparison
	residual := toChannelAccuracy("γ against the g of its overlap, at a stationary point").Comparison
	residual.Origin = "the accuracy of stationary points, 1e-10 relative"
	residual.Key = true
	for _, point := range solution.Stationary {
		exact, err := twin.Channel(ctx, t.P0.Spec, new(big.Rat).SetFloat64(point.SNR), twinDigits)
		if limit := new(errs.LimitError); errors.As(err, &limit) { // the mmse is far below float64's range
			mmse.Add(point.SNR, point.MMSE, 0, 0)
			continue
		}
		if err != nil {
			return nil, err
		}
		add := func(c *evidence.Comparison, measured float64, predicted twin.Decimal, accuracy float64) {
			c.Add(point.SNR, measured, predicted.Float64(), accuracy*predicted.Float64()+leastNormal)
		}
		add(&mmse, point.MMSE, exact.MMSE, replica.Accuracy)
		add(&overlap, point.Overlap, exact.Overlap, replica.Accuracy)
		add(&information, t.Curve.Information(point.SNR), exact.Information, replica.Accuracy)
		gain, err := twin.Gain(ctx, t.P0.Spec, t.Curve.Model, new(big.Rat).SetFloat64(point.SNR), new(big.Rat).SetFloat64(t.Delta), twinDigits)
		if err != nil {
			return nil, err
		}
		add(&residual, point.SNR, gain, replica.ThresholdAccuracy)
	}
	return checks.Comparisons{mmse, overlap, information, residual}, nil
}
