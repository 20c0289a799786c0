package paper

import (
	"fmt"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
)

// bracketFigure draws the bracket at every λ that its integrals pass. Where both are in λ, its width is the same
// everywhere, so that either integral gives both sides.
func bracketFigure(t *checks.Trial, b bracket) (evidence.Figure, error) {
	lambdas, uppers := slices.Clone(b.upper.Edges), []float64{}
	for _, partial := range b.upper.Partial {
		uppers = append(uppers, b.upper.AtSize.Value-b.upper.Partial[len(b.upper.Partial)-1]+partial)
	}
	inLambda := information.ReachesEntropy(t.Curve)
	if inLambda {
		// The rest of the lower integral, until what is left of it would not show.
		const invisible = 0.003
		whole := -b.lower.Partial[len(b.lower.Partial)-1]
		for k := 1; k < len(b.lower.Edges) && whole+b.lower.Partial[k-1] > invisible*t.P0.Entropy(); k++ {
			lambdas, uppers = append(lambdas, b.lower.Edges[k]), append(uppers, b.upper.AtSize.Value-b.lower.Partial[k])
		}
	}
	upper := evidence.Series{Name: "upper bound, from AMP's error", Style: evidence.Dashed}
	lower := evidence.Series{Name: "lower bound, from AMP's error", Style: evidence.Dashed}
	least := evidence.Series{Name: "min i_RS", Style: evidence.Line}
	between := evidence.Region{Name: "bracket", Band: true}
	for k, lambda := range lambdas {
		predicted := 0.0
		if lambda > 0 {
			var err error
			if predicted, err = b.least(1 / lambda); err != nil {
				return evidence.Figure{}, err
			}
		}
		least.Add(lambda, predicted)
		upper.Add(lambda, uppers[k])
		if inLambda {
			below := max(0, uppers[k]-(b.upper.AtSize.Value-b.lower.AtSize.Value))
			lower.Add(lambda, below)
			between.Add(lambda, below, uppers[k])
		}
	}
	figure := evidence.Figure{
		Name: "bracket", Title: "Bracket on the information of " + figures.Subject(t.Curve),
		Caption: fmt.Sprintf("The least potential, and the two bounds on I/n that AMP's measured error gives at n = %d.", t.N),
		X:       evidence.Axis{Label: "λ = 1/Δ"}, Y: evidence.Axis{Label: "I/n (nats)"},
	}
	if inLambda {
		figure.Regions = []evidence.Region{between}
	} else {
		lower.Style = evidence.Points
		sampling.AddMeasured(&lower, 1/t.Delta, b.lower.AtSize)
	}
	figure.Series = []evidence.Series{least, upper, lower}
	if t.Window != 0 {
		figure.Name, figure.Title = "bracket-on-a-ring", fmt.Sprintf("%s, on a seeded ring with w = %d and L = %d", figure.Title, t.Window, t.Length)
		figure.Series[0].Name = "least coupled potential"
	}
	if thresholds := t.Curve.Thresholds; t.Curve.Jumps() && thresholds.AMP > 0 {
		figure.Marks = []evidence.Mark{{Name: "1/Δ_RS", X: evidence.Number(1 / thresholds.RS)}, {Name: "1/Δ_AMP", X: evidence.Number(1 / thresholds.AMP)}}
	}
	return figure, nil
}
