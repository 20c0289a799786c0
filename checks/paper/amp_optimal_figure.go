package paper

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/theory/amp"
)

// errorsFigure draws three errors against Δ, over a range that holds every Δ that was checked.
func errorsFigure(ctx context.Context, t *checks.Trial, checked, sampled []finalError) (evidence.Figure, error) {
	c := t.Curve
	highest := 1.1 * slices.Max(append(sampling.Column(checked, func(e finalError) float64 { return e.Delta }), c.NoiseScale()))
	deltas := floats.Span(make([]float64, 120), highest/120, highest)
	for _, edge := range c.Edges() { // so that jumps are drawn upright
		if edge < highest {
			deltas = append(deltas, edge*(1-1e-6), edge*(1+1e-6))
		}
	}
	slices.Sort(deltas)
	solutions, err := c.Sweep(ctx, deltas)
	if err != nil {
		return evidence.Figure{}, err
	}
	eigenvectors, err := simulateEigenvector(ctx, t)
	best, reached := evidence.Series{Name: "MMSE", Style: evidence.Line}, evidence.Series{Name: "AMP, by state evolution", Style: evidence.Dashed, Group: "AMP"}
	spectral, simulated := evidence.Series{Name: "top eigenvector", Style: evidence.Dashed, Group: "eigenvector"}, evidence.Series{Name: "AMP, simulated", Style: evidence.Points, Group: "AMP"}
	for _, s := range solutions {
		best.Add(s.Delta, s.Best.MMSE)
		reached.Add(s.Delta, s.AMP.MMSE)
		spectral.Add(s.Delta, c.Prior.V*(1-c.Spectrum(s.Delta).CosineSquared))
	}
	for _, e := range sampled {
		sampling.AddMeasured(&simulated, e.Delta, e.Estimate)
	}
	return evidence.Figure{
		Name: "errors-by-noise", Title: fmt.Sprintf("Three errors for %.60s", c.Prior),
		Caption: "AMP's error leaves the MMSE only in the hard phase. The eigenvector is taken at its best scale.",
		X:       evidence.Axis{Label: "Δ"}, Y: evidence.Axis{Label: "vector error"}, Series: append([]evidence.Series{best, reached, simulated, spectral}, eigenvectors...),
	}, err
}

// simulateEigenvector measures the error of the top eigenvector at two Δ below v², for the figure alone. It
// returns no series if the case is about one Δ, or if a signal so sparse would make it slow.
func simulateEigenvector(ctx context.Context, t *checks.Trial) ([]evidence.Series, error) {
	const runs, largestN = 4, 25_000
	n := sampling.RoundUp(max(4000, 200*t.P0.Moment(4)/t.P0.V/t.P0.V)) // 200 entries or so carry the signal's norm
	if t.Delta != 0 || !(n <= largestN) {
		return nil, nil
	}
	series := evidence.Series{Name: fmt.Sprintf("eigenvector, n = %d", int(n)), Style: evidence.Points, Group: "eigenvector"}
	for _, share := range []float64{0.25, 0.5} {
		delta, errors := share*t.Curve.Thresholds.Spectral, make([]float64, runs)
		_, err := amp.Experiment{
			Prior: t.P0, Delta: delta, N: int(n), Runs: runs, Seed: t.Stream(fmt.Sprint("eigenvector ", share)), FixedComposition: true,
			Start: func(ctx context.Context, run *amp.Run) error {
				top, err := lanczos.Top(ctx, run.Matrix, amp.SpectralSearch(t.P0, delta, int(n), run.Seed))
				if err == nil {
					along := floats.Dot(top.Vector, run.Signal)
					errors[run.Index] = (floats.Dot(run.Signal, run.Signal) - along*along) / float64(int(n))
				}
				return err
			},
		}.Run(ctx)
		if err != nil {
			return nil, ctx.Err() // a figure has no say in the verdict
		}
		sampling.AddMeasured(&series, delta, evidence.MeanOf(errors))
	}
	return []evidence.Series{series}, nil
}
