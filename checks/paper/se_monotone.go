package paper

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// recursion runs a version of state evolution from a first field of strength snr.
type recursion = func(c *replica.Channel, snr, delta float64, steps int) []replica.Point

func seMonotone() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "se-monotone", Headline: true, Source: "Equation (10)",
			Title:     "State evolution is monotone",
			Statement: "State evolution falls from E = v and rises from E = 0, to the outermost fixed points, and at every step its error grows with Δ.",
			Formula:   `E^{(t+1)} = \mathrm{mmse}\!\left(\frac{v - E^{(t)}}{\Delta}\right)`,
			Method: "The recursion is iterated as written, never clamped, from both ends and at two values of Δ. " +
				"Its limits are compared with the fixed points that the solver finds from the curve Δ(γ), without iterating. " +
				"Where a threshold slows it, the rest of its way is checked to be free of fixed points.",
			Assumptions: []string{"A1"},
		},
		Uses:   checks.Delta,
		Fixed:  everyKindOfPhase(),
		Plan:   inEachPhase,
		Models: inEveryModel(rectangularEvolution, tensorEvolution),
		Check: checks.Against((*replica.Channel).Evolve, []checks.Decoy[recursion]{
			{Name: "γ = E/Δ", Gross: true, Version: recursionWith(func(p replica.Point, delta float64) (float64, float64) { return p.MMSE, delta })},
			{Name: "SE at 1.02 Δ", Version: recursionWith(func(p replica.Point, delta float64) (float64, float64) { return p.Overlap, 1.02 * delta })},
		}, checkSEMonotone),
	}
}

// recursionWith feeds something else to the gain than the last overlap and Δ.
func recursionWith(feed func(p replica.Point, delta float64) (overlap, noise float64)) recursion {
	return func(c *replica.Channel, snr, delta float64, steps int) []replica.Point {
		path := []replica.Point{c.At(snr)}
		for t := range steps {
			path = append(path, c.At(c.Gain(feed(path[t], delta)).SNR))
		}
		return path
	}
}

func checkSEMonotone(_ context.Context, t *checks.Trial) (checks.Compare[recursion], error) {
	c, steps := t.Curve, checks.ByEffort(t.Effort, 10, 150, 1500)
	solution, err := solve(t)
	if err != nil {
		return nil, err
	}
	ends := []seEnd{
		{"v", func(float64) float64 { return 0 }, evidence.AtMost, solution.Stationary[len(solution.Stationary)-1].Point},
		{"0", func(delta float64) float64 { return c.Gain(t.P0.V, delta).SNR }, evidence.AtLeast, solution.Stationary[0].Point},
	}
	return func(evolve recursion) (checks.Comparisons, error) {
		var comparisons checks.Comparisons
		for _, end := range ends {
			path, noisier := evolve(c.Channel, end.snr(t.Delta), t.Delta, steps), evolve(c.Channel, end.snr(1.1*t.Delta), 1.1*t.Delta, steps)
			if rest := slices.IndexFunc(path[1:], func(p replica.Point) bool { return p.SNR == path[steps].SNR }); rest >= 0 {
				path = path[:rest+2]
			}
			comparisons = slices.Concat(comparisons, end.monotone(c, path, noisier, t.Delta), end.arrival(c, path, t.Delta))
		}
		return comparisons, nil
	}, nil
}

// seEnd is a start of state evolution, the way that it should move, and where it should end.
type seEnd struct {
	name      string
	snr       func(delta float64) float64 // of the first field
	direction evidence.Relation
	limit     replica.Point
}

// stepError bounds the error of mmse at a γ that is itself the gain of a computed overlap.
func stepError(c *replica.Curve, p replica.Point, delta float64) float64 {
	return replica.Accuracy*p.MMSE + gainError(c, p.Overlap, delta)*p.SNR*p.Slope
}

func (end seEnd) monotone(c *replica.Curve, path, noisier []replica.Point, delta float64) checks.Comparisons {
	const origin = "the channel's accuracy, 1e-12 relative, in each error and in its γ"
	inTime := evidence.Comparison{Name: "error from E = " + end.name + " against the step before", Relation: end.direction, Axis: "step", Origin: origin}
	inNoise := evidence.Comparison{Name: "error from E = " + end.name + " against that at 1.1 Δ", Relation: evidence.AtMost, Axis: "step", Origin: origin}
	for step := 1; step < len(path); step++ {
		p := path[step]
		inTime.Add(float64(step+1), p.MMSE, path[step-1].MMSE, stepError(c, p, delta)+stepError(c, path[step-1], delta))
		inNoise.Add(float64(step+1), p.MMSE, noisier[step].MMSE, stepError(c, p, delta)+stepError(c, noisier[step], delta))
	}
	return checks.Comparisons{inTime, inNoise}
}

// arrival checks that the path ends at the predicted fixed point. If its last step is still moving,
// it must be on the right side of that point, and every γ on the way there must move it on.
func (end seEnd) arrival(c *replica.Curve, path []replica.Point, delta float64) checks.Comparisons {
	last, before := path[len(path)-1], path[len(path)-2]
	position := evidence.Comparison{
		Name: fmt.Sprintf("last error from E = %s against the outermost fixed point", end.name), Relation: evidence.Equal,
		Key:    end.limit.SNR > 0, // a path that stays at E = v shows little
		Origin: "the solver's accuracy, plus the distance that a contraction could still travel after its last step",
	}
	// An error e in the map moves a fixed point of slope s by e/(1 − s). The doubling allows for curvature.
	slack := contraction(c, end.limit, delta)
	tolerance := replica.ThresholdAccuracy*end.limit.MMSE + 2*(stepError(c, last, delta)+stepError(c, end.limit, delta))/slack
	const restingMove = 1e-9
	if move := math.Abs(last.Overlap - before.Overlap); move <= restingMove*slack*slack*last.Overlap {
		position.Add(0, last.MMSE, end.limit.MMSE, tolerance+2*move/slack)
		return checks.Comparisons{position}
	}
	onward := evidence.Comparison{
		Name: fmt.Sprintf("growth of γ in a step, on the rest of the way from E = %s", end.name), Axis: "γ", Origin: "twice " + channelAccuracy,
	}
	position.Relation = evidence.AtMost
	if end.direction == evidence.AtMost {
		position.Relation = evidence.AtLeast
	}
	onward.Relation = position.Relation
	position.Add(0, last.MMSE, end.limit.MMSE, tolerance)
	const points = 24
	for i := range points {
		snr := last.SNR + (end.limit.SNR-last.SNR)*float64(i)/points
		overlap, _ := c.Overlap(snr)
		next := c.Gain(overlap, delta).SNR
		onward.Add(snr, next, snr, 2*gainError(c, overlap, delta)*next)
	}
	return checks.Comparisons{position, onward}
}
