// Package agreement sets the float64 predictions against the arbitrary-precision twin. A claim can assert that they
// agree, and a search can ask whether the numbers behind a counterexample are right.
package agreement

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Spoiled holds ways to spoil the float64 results. A nil field leaves its results as they are.
type Spoiled struct {
	Channel   func(v float64, point *replica.Point, information *float64)
	Threshold func(delta float64) float64
}

// Prepare finds the exact values for a trial's prior, and returns their comparison with the float64 ones.
func Prepare(ctx context.Context, t *checks.Trial) (checks.Compare[Spoiled], error) {
	entry, err := goldenEntry(ctx, t)
	if err != nil {
		return nil, err
	}
	solutions, err := compareGoldenSolutions(t.Curve, entry.Solutions)
	if err != nil {
		return nil, err
	}
	points, informations := make([]replica.Point, len(entry.Channel)), make([]float64, len(entry.Channel))
	for i, row := range entry.Channel {
		if points[i], informations[i], err = t.Curve.Evaluate(row.SNR.Float64()); err != nil {
			return nil, err
		}
	}
	return func(version Spoiled) (checks.Comparisons, error) {
		mmse, overlap, information := goldenChannel("mmse"), goldenChannel("overlap"), goldenChannel("information")
		for i, row := range entry.Channel {
			point, measured := points[i], informations[i]
			if version.Channel != nil {
				version.Channel(t.P0.V, &point, &measured)
			}
			mmse.add(point.SNR, point.MMSE, row.MMSE)
			overlap.add(point.SNR, point.Overlap, row.Overlap)
			information.add(point.SNR, measured, row.Information)
		}
		mmse.Key = true
		channel := checks.Comparisons{mmse.Comparison, overlap.Comparison, information.Comparison}
		return slices.Concat(channel, compareGoldenThresholds(t.Curve, entry.Thresholds, version.Threshold), solutions), nil
	}, nil
}

// goldenEntry looks the prior up in the table, or else runs the twin from weak to strong signals and at each turning point.
func goldenEntry(ctx context.Context, t *checks.Trial) (golden.Entry, error) {
	if !t.P0.Discrete {
		return golden.Entry{}, checks.NotApplicable("the arbitrary-precision twin needs a discrete prior")
	}
	if entry, found, err := golden.Lookup(t.Prior); found || err != nil {
		return entry, err
	}
	const digits = 18
	t.Notef("The prior is not in the table, so the twin was run at %d digits.", digits)
	recipe, span := golden.Recipe{Prior: t.Prior}, t.P0.Gap(len(t.P0.Components)-1, 0)
	snrs := []float64{1e-9 / span / span, 1e-3 / span / span, 1 / span / span, 30 / span / span, 1000 / span / span}
	for _, turn := range t.Curve.Turns {
		snrs = append(snrs, turn.SNR)
	}
	slices.Sort(snrs)
	for _, snr := range snrs {
		recipe.SNRs = append(recipe.SNRs, strconv.FormatFloat(snr, 'g', 3, 64))
	}
	return recipe.Compute(ctx, digits)
}

func compareGoldenThresholds(c *replica.Curve, exact twin.ThresholdValues, spoil func(float64) float64) checks.Comparisons {
	comparisons := checks.Comparisons{
		CompareCount("turning points", len(c.Turns), exact.TurningPoints),
		CompareCount("transitions", len(c.Transitions), len(exact.Transitions)),
	}
	add := func(name string, measured float64, exact twin.Decimal) {
		if spoil != nil {
			measured = spoil(measured)
		}
		comparison := goldenLandmark(name, "")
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
	return comparisons
}

func compareGoldenSolutions(c *replica.Curve, rows []golden.SolutionRow) (checks.Comparisons, error) {
	var counts checks.Comparisons
	e, potential := goldenLandmark("E at a stationary point", "Δ"), goldenLandmark("the potential at a stationary point", "Δ")
	for _, row := range rows {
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

// goldenComparison sets float64 results against exact ones, at a relative accuracy.
type goldenComparison struct {
	evidence.Comparison
	accuracy float64
}

func goldenChannel(name string) *goldenComparison {
	return &goldenComparison{evidence.Comparison{Name: name, Relation: evidence.Equal, Axis: "γ", Origin: "the channel's accuracy, 1e-12 relative"}, replica.Accuracy}
}

func goldenLandmark(name, axis string) *goldenComparison {
	return &goldenComparison{evidence.Comparison{Name: name, Relation: evidence.Equal, Axis: axis, Origin: "the thresholds' accuracy, 1e-10 relative"}, replica.ThresholdAccuracy}
}

func (c *goldenComparison) add(x, measured float64, exact twin.Decimal) {
	predicted, tolerance := golden.Float64(exact), 0.0
	if !math.IsInf(predicted, 1) {
		tolerance = c.accuracy * predicted
	}
	c.Add(x, measured, predicted, tolerance)
}

// CompareCount compares two counts, which must be the same.
func CompareCount(name string, measured, predicted int) evidence.Comparison {
	comparison := evidence.Comparison{Name: name, Relation: evidence.Equal, Origin: "none: a count is exact"}
	comparison.Add(0, float64(measured), float64(predicted), 0)
	return comparison
}
