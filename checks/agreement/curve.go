package agreement

import (
	"context"
	"math"
	"strconv"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// compareChannel returns the comparisons of the mmse, the overlap and the information, in that order.
func compareChannel(_ context.Context, c *replica.Curve, entry golden.Entry) (checks.Comparisons, error) {
	mmse, overlap, information := toChannelAccuracy("mmse"), toChannelAccuracy("overlap"), toChannelAccuracy("information")
	for _, row := range entry.Channel {
		point, measured, err := c.Evaluate(row.SNR.Float64())
		if err != nil {
			return nil, err
		}
		mmse.add(point.SNR, point.MMSE, row.MMSE)
		overlap.add(point.SNR, point.Overlap, row.Overlap)
		information.add(point.SNR, measured, row.Information)
	}
	mmse.Key = true
	return checks.Comparisons{mmse.Comparison, overlap.Comparison, information.Comparison}, nil
}

func compareThresholds(_ context.Context, c *replica.Curve, entry golden.Entry) (checks.Comparisons, error) {
	exact := entry.Thresholds
	comparisons := checks.Comparisons{
		CompareCount("turning points", len(c.Turns), exact.TurningPoints),
		CompareCount("transitions", len(c.Transitions), len(exact.Transitions)),
	}
	add := func(name string, measured float64, exact twin.Decimal) {
		comparison := toThresholdAccuracy(name, "")
		comparison.add(0, measured, exact)
		comparisons = append(comparisons, comparison.Comparison)
	}
	add("Δ_AMP", c.Thresholds.AMP, exact.AMP)
	add("Δ_RS", c.Thresholds.RS, exact.RS)
	add("the spinodal", c.Thresholds.Spinodal, exact.Spinodal)
	add("Δ_spectral", c.Thresholds.Spectral, exact.Spectral)
	for i := 1; i < min(len(c.Transitions), len(exact.Transitions)); i++ {
		add("transition "+strconv.Itoa(i+1), c.Transitions[i].Delta, exact.Transitions[i])
	}
	return comparisons, nil
}

func compareSolutions(_ context.Context, c *replica.Curve, entry golden.Entry) (checks.Comparisons, error) {
	var counts checks.Comparisons
	e, potential := toThresholdAccuracy("E at a stationary point", "Δ"), toThresholdAccuracy("the potential at a stationary point", "Δ")
	for _, row := range entry.Solutions {
		solution, err := c.Solve(row.Delta.Float64())
		if err != nil {
			return nil, err
		}
		counts = append(counts, CompareCount("stationary points at Δ = "+string(row.Delta), len(solution.Stationary), len(row.Points)))
		for i := range min(len(solution.Stationary), len(row.Points)) {
			e.add(solution.Delta, solution.Stationary[i].MMSE, row.Points[i].E)
			potential.add(solution.Delta, solution.Stationary[i].Potential, row.Points[i].Potential)
		}
	}
	return append(counts, e.Comparison, potential.Comparison), nil
}

func compareCorrections(_ context.Context, c *replica.Curve, entry golden.Entry) (checks.Comparisons, error) {
	kappa := evidence.Comparison{Name: "κ", Relation: evidence.Equal, Axis: "Δ", Origin: "1e-10 of κ and of its logarithmic terms, since κ changes sign"}
	for _, row := range entry.Corrections {
		solution, err := c.Solve(row.Delta.Float64())
		if err != nil {
			return nil, err
		}
		found, exists := solution.Correction()
		if !exists {
			kappa.Add(solution.Delta, math.Inf(1), golden.Float64(row.Kappa), 0)
			continue
		}
		size := math.Abs(found.Kappa) + math.Abs(found.LogMu1) + math.Abs(found.LogMu2) + math.Abs(found.Sign)
		kappa.Add(solution.Delta, found.Kappa, golden.Float64(row.Kappa), replica.ThresholdAccuracy*size)
	}
	return checks.Comparisons{kappa}, nil
}
