package paper

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func sizesFigure(t *checks.Trial, limit, kappa float64, sums information.Expansion) evidence.Figure {
	measured := evidence.Series{Name: "exact sums", Style: evidence.Points, Group: "sums"}
	for k, n := range sums.Sizes {
		sampling.AddMeasured(&measured, 1/float64(n), sampling.Combine([]float64{1 / float64(n)}, sums.Information[k]))
	}
	expansion := evidence.Series{Name: "min i_RS + κ/n", Style: evidence.Line, Group: "sums"}
	bound := evidence.Series{Name: "bound: min i_RS + c_n", Style: evidence.Dashed}
	for _, inverse := range []float64{0, measured.X[0]} {
		expansion.Add(inverse, limit+inverse*kappa)
		bound.Add(inverse, limit+inverse*information.DiagonalTerm(t.P0, t.Delta, 1))
	}
	return evidence.Figure{
		Name: "information-against-size", Title: fmt.Sprintf("Information of %s at Δ = %v", t.Prior, t.Delta),
		Caption: "Exact sums at four sizes, beside the replica formula with its next term, and the bound that holds at every n.",
		X:       evidence.Axis{Label: "1/n"}, Y: evidence.Axis{Label: "I/n (nats)"}, Series: []evidence.Series{measured, expansion, bound},
	}
}

// branchesFigure sets the two integrals on the potential, each at the error where its start comes to rest.
func branchesFigure(t *checks.Trial, solution replica.Solution, branches information.Branches) evidence.Figure {
	const points = 101
	potential := evidence.Series{Name: "i_RS", Style: evidence.Line}
	for _, e := range floats.Span(make([]float64, points), 0, t.P0.V) {
		potential.Add(e, t.Curve.Potential(e, t.Delta))
	}
	series := []evidence.Series{potential}
	for start, e := range [...]float64{posterior.FromSignal: solution.Good.MMSE, posterior.FromPrior: solution.AMP.MMSE} {
		measured := evidence.Series{Name: "integral from the " + posterior.Start(start).String(), Style: evidence.Points}
		sampling.AddMeasured(&measured, e, branches.ByStart[start].Estimate)
		series = append(series, measured)
	}
	return evidence.Figure{
		Name: "two-branches", Title: fmt.Sprintf("Two branches of %s at Δ = %v", figures.Subject(t.Curve), t.Delta),
		Caption: "The potential in a hard phase, and the two measured integrals. Each is drawn at the error where state evolution ends from its start.",
		X:       evidence.Axis{Label: "E"}, Y: evidence.Axis{Label: "nats"}, Series: series,
	}
}
