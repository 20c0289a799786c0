package checks

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// numericsVersion holds ways to spoil the float64 results. A nil field leaves its results as they are.
type numericsVersion struct {
	channel   func(v float64, point *replica.Point, information *float64)
	threshold func(delta float64) float64
}

func goldenAgreement() *Claim {
	var priors []string
	for _, recipe := range golden.Recipes() {
		priors = append(priors, recipe.Prior)
	}
	return &Claim{
		About: evidence.About{
			ID: "golden-agreement", Source: "(9), (10) and (14), as computed here",
			Statement: "The float64 code behind every prediction is right to 1e-12 in the scalar channel, and to 1e-10 in the thresholds and stationary points.",
			Method: "It is compared with an arbitrary-precision twin that shares only the parser of priors, and uses another quadrature and another rule for Δ_RS. " +
				"The built-in cases are the whole 50-digit table. For any other discrete prior the twin is run on the spot. " +
				"Errors are relative, and a value below float64's range must be 0.",
		},
		Fixed: onPriors(priors...),
		Check: Against(numericsVersion{}, []Decoy[numericsVersion]{
			{"mmse taken as v minus the overlap", numericsVersion{channel: func(v float64, p *replica.Point, _ *float64) { p.MMSE = v - p.Overlap }}},
			{"the overlap taken as v minus mmse", numericsVersion{channel: func(v float64, p *replica.Point, _ *float64) { p.Overlap = v - p.MMSE }}},
			{"the information too high by 1e-11", numericsVersion{channel: func(_ float64, _ *replica.Point, information *float64) { *information *= 1 + 1e-11 }}},
			{"thresholds too high by 1e-9", numericsVersion{threshold: func(delta float64) float64 { return delta * (1 + 1e-9) }}},
		}, checkGoldenAgreement),
	}
}

func checkGoldenAgreement(ctx context.Context, t *Trial) (Compare[numericsVersion], error) {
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
	return func(version numericsVersion) (Comparisons, error) {
		mmse, overlap, information := goldenChannel("mmse"), goldenChannel("overlap"), goldenChannel("information")
		for i, row := range entry.Channel {
			point, measured := points[i], informations[i]
			if version.channel != nil {
				version.channel(t.P0.V, &point, &measured)
			}
			mmse.add(point.SNR, point.MMSE, row.MMSE)
			overlap.add(point.SNR, point.Overlap, row.Overlap)
			information.add(point.SNR, measured, row.Information)
		}
		channel := Comparisons{mmse.Comparison, overlap.Comparison, information.Comparison}
		return slices.Concat(channel, compareGoldenThresholds(t.Curve, entry.Thresholds, version.threshold), solutions), nil
	}, nil
}

// goldenEntry looks the prior up in the table, or else runs the twin from weak to strong signals and at each turning point.
func goldenEntry(ctx context.Context, t *Trial) (golden.Entry, error) {
	if !t.P0.Discrete {
		return golden.Entry{}, NotApplicable("the arbitrary-precision twin needs a discrete prior")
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

func compareGoldenThresholds(c *replica.Curve, exact twin.ThresholdValues, spoil func(float64) float64) Comparisons {
	comparisons := Comparisons{
		compareCount("turning points", len(c.Turns), exact.TurningPoints),
		compareCount("transitions", len(c.Transitions), len(exact.Transitions)),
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

func compareGoldenSolutions(c *replica.Curve, rows []golden.SolutionRow) (Comparisons, error) {
	var counts Comparisons
	e, potential := goldenLandmark("E at a stationary point", "Δ"), goldenLandmark("the potential at a stationary point", "Δ")
	for _, row := range rows {
		solution, err := c.Solve(row.Delta.Float64())
		if err != nil {
			return nil, err
		}
		counts = append(counts, compareCount("stationary points at Δ = "+string(row.Delta), len(solution.Stationary), len(row.Points)))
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
