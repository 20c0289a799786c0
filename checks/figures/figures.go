// Package figures draws predictions: the potential, the errors against the noise, phase diagrams and the coupled ring.
package figures

import (
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// View says how a prediction is drawn. The zero View has Δ on a linear axis, and the vector error.
type View struct {
	Noise Noise
	Log   bool
	// Matrix draws the error on the spike, in place of that on the signal.
	Matrix bool
}

// Noise is the variable in which a figure gives the noise level.
type Noise int

// The variables. Only the Wigner model has Δ/v², since v² is taken from its spectral threshold.
const (
	Delta Noise = iota
	Lambda
	DeltaOverV2
)

func (n Noise) label() string {
	return [...]string{Delta: "Δ", Lambda: "λ", DeltaOverV2: "Δ/v²"}[n]
}

// at converts a Δ, given the member's spectral threshold.
func (n Noise) at(delta, spectral float64) float64 {
	switch n {
	case Lambda:
		return 1 / delta
	case DeltaOverV2:
		return delta / spectral
	}
	return delta
}

// threshold is like at, but leaves a gap for a threshold that is absent, or at 0.
func (n Noise) threshold(delta, spectral float64) float64 {
	if delta == 0 || math.IsInf(delta, 1) {
		return math.NaN()
	}
	return n.at(delta, spectral)
}

// name names a threshold in this variable.
func (n Noise) name(threshold string) string {
	if n == Lambda {
		return "λ_" + threshold
	}
	return "Δ_" + threshold
}

var thresholdNames = [...]string{"AMP", "RS", "spinodal", "spectral"}

func listOf(t replica.Thresholds) [len(thresholdNames)]float64 {
	return [...]float64{t.AMP, t.RS, t.Spinodal, t.Spectral}
}

func phaseRegion(phase replica.Phase) evidence.Region {
	tints := map[replica.Phase]evidence.Tint{replica.Easy: evidence.Light, replica.Hard: evidence.Medium, replica.Impossible: evidence.Dark}
	return evidence.Region{Name: string(phase), Tint: tints[phase]}
}

// Subject names a curve's prior for a title, and its model unless that is the Wigner one.
func Subject(c *replica.Curve) string {
	model, columns := c.Model.Texts()
	return evidence.Setting{Prior: abridged(c.Prior.String()), Model: model, ColumnPrior: abridged(columns)}.String()
}

func abridged(prior string) string {
	if short := fmt.Sprintf("%.60s", prior); short != prior {
		return short + "…"
	}
	return prior
}

// crowded returns count + 1 values from a to b, which crowd at both ends: there a branch ends like a square root.
func crowded(a, b float64, count int) []float64 {
	values := make([]float64, count+1)
	for i := range values {
		values[i] = a + (b-a)*(1-math.Cos(math.Pi*float64(i)/float64(count)))/2
	}
	values[count] = b
	return values
}
