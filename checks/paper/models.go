package paper

import (
	"fmt"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// State evolution in the other models.
const (
	rectangularEvolution = `E^{(t+1)} = \mathrm{mmse}\left(\frac{\alpha}{\Delta}\, m_V\left(\frac{v - E^{(t)}}{\Delta}\right)\right)`
	tensorEvolution      = `E^{(t+1)} = \mathrm{mmse}\left(\frac{(v - E^{(t)})^{p-1}}{\Delta}\right)`
)

// generalPotential is the potential of any model, from the signal-to-noise ratio g(m) that an overlap m buys.
const generalPotential = `i_{\mathrm{RS}}(m) = I(g(m)) + \frac12 \left[ \int_m^v g - (v - m)\, g(m) \right] + C, \qquad \frac{\partial i_{\mathrm{RS}}}{\partial E} = \frac{g'}{2} (E - T(E))`

// inEveryModel is for a computed claim that reads the same in each model but for its formula. Each list of priors has
// a biased and a centred one with a hard phase, and one without.
func inEveryModel(rectangular, tensor string) map[spike.Kind]checks.InModel {
	return map[spike.Kind]checks.InModel{
		spike.Rectangular: {Formula: rectangular, Priors: []string{"bernoulli:0.002", "sparse-rademacher:0.02", "bernoulli:0.3"}},
		spike.Tensor:      {Formula: tensor, Priors: []string{"bernoulli:0.1", "rademacher", "bernoulli:0.6"}},
	}
}

// subjectOf names a trial's prior, its model unless that is the paper's, and its Δ, for the title of a figure.
func subjectOf(t *checks.Trial) string {
	subject := figures.Subject(t.Curve)
	if t.Delta != 0 {
		subject += fmt.Sprintf(" at Δ = %.6g", t.Delta)
	}
	return subject
}

// withPredictions adds to the cost of a run that of predicting so many of its errors one step ahead: an integral for
// each component, in the smaller runs too, and for a few versions of the claim.
func withPredictions(cost func(n float64) float64, c *replica.Curve, errors int) func(n float64) float64 {
	const integral, repeats = 1500, 10
	return func(n float64) float64 { return cost(n) + integral*repeats*float64(errors*len(c.Prior.Components)) }
}
