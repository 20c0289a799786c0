package agreement

import (
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

func compareTrajectories(_ context.Context, c *replica.Curve, entry golden.Entry) (comparisons checks.Comparisons, _ error) {
	for _, row := range entry.Evolutions {
		delta := row.Delta.Float64()
		comparisons = append(comparisons, compareTrajectory(c, "AMP's start", c.StartSNR(delta), delta, row.AsAMP)...)
		comparisons = append(comparisons, compareTrajectory(c, "the signal", c.Gain(c.Prior.V, delta).SNR, delta, row.FromSignal)...)
	}
	return comparisons, nil
}

func compareTrajectory(c *replica.Curve, start string, snr, delta float64, exact twin.Trajectory) checks.Comparisons {
	named := func(what string) evidence.Comparison {
		return evidence.Comparison{
			Name: fmt.Sprintf("%s of state evolution from %s, at Δ = %g", what, start, delta), Relation: evidence.Equal, Axis: "step",
			Origin: "the channel's accuracy, 1e-12 relative at each step, carried on by the slopes of the steps that follow",
		}
	}
	vector, spike := named("vector error"), named("error on the spike")
	snrError := replica.Accuracy * snr
	for step, point := range c.Evolve(snr, delta, len(exact.Vector)-1) {
		carried := point.Slope * snrError
		tolerance := replica.Accuracy*point.MMSE + carried
		vector.Add(float64(step), point.MMSE, golden.Float64(exact.Vector[step]), tolerance)

		measured := c.SpikeError(point.MMSE, delta)
		moved := math.Abs(c.SpikeError(max(0, point.MMSE-tolerance), delta) - measured)
		spike.Add(float64(step), measured, golden.Float64(exact.Spike[step]), replica.Accuracy*measured+moved)

		g := c.Gain(point.Overlap, delta)
		snrError = replica.Accuracy*g.SNR + g.Slope*(replica.Accuracy*point.Overlap+carried)
	}
	return checks.Comparisons{vector, spike}
}

func compareRings(ctx context.Context, c *replica.Curve, entry golden.Entry) (comparisons checks.Comparisons, _ error) {
	for _, row := range entry.Rings {
		r, err := ring.New(row.Window, row.Length)
		if err != nil {
			return nil, err
		}
		threshold, err := coupled.Threshold(ctx, c, r)
		if err != nil {
			return nil, err
		}
		comparison := toThresholdAccuracy(fmt.Sprintf("coupled threshold at w = %d and L = %d", row.Window, row.Length), "")
		comparison.accuracy = coupled.Accuracy
		comparison.add(0, threshold, row.Threshold)
		comparisons = append(comparisons, comparison.Comparison)
	}
	return comparisons, nil
}
