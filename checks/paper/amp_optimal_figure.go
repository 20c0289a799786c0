package paper

import (
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/checks/sampling"
)

// errorsFigure draws the predicted errors against Δ, over a range that holds every Δ that was checked, and AMP's own.
func errorsFigure(ctx context.Context, t *checks.Trial, highest float64, sampled []finalRuns) (evidence.Figure, error) {
	const margin, span = 1.1, 100
	simulated := evidence.Series{Name: fmt.Sprintf("AMP, n = %d", t.N), Style: evidence.Points, Group: "AMP"}
	for _, runs := range sampled {
		sampling.AddMeasured(&simulated, runs.Delta, sampling.TrimmedMean(runs.errors.Large))
		highest = max(highest, runs.Delta)
	}
	highest = margin * max(highest, t.Curve.NoiseScale())
	figure, err := figures.View{}.Errors(ctx, t.Curve, highest/span, highest)
	if len(sampled) > 0 {
		figure.Series = append(figure.Series, simulated)
	}
	return figure, err
}
