package cli

import (
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/theory/replica"
)

type thresholdsCommand struct {
	priorFlag
	modelFlags
	digitsFlag
	Certify bool `help:"Prove intervals for the thresholds, and the number of turning points, for a discrete prior. Exits 3 if it cannot decide."`
	jsonFlag
}

func (thresholdsCommand) Help() string {
	return `Examples:

	spikecheck thresholds --prior bernoulli:0.02
	spikecheck thresholds --prior sparse-rademacher:0.03 --model rectangular:2`
}

type thresholdValues struct {
	AMP      optional `json:"delta_amp"`
	RS       optional `json:"delta_rs"`
	Spinodal optional `json:"delta_spinodal"`
	Spectral optional `json:"delta_spectral"`
}

var thresholdNames = [4]string{"AMP", "RS", "spinodal", "spectral"}

func valuesOf(t replica.Thresholds) thresholdValues {
	return thresholdValues{optional(t.AMP), optional(t.RS), optional(t.Spinodal), optional(t.Spectral)}
}

func (t thresholdValues) list() [4]optional { return [4]optional{t.AMP, t.RS, t.Spinodal, t.Spectral} }

type thresholdsResult struct {
	priorReading
	thresholdValues
	Transitions   []float64 `json:"transitions"`
	Jumps         int       `json:"jumps"`
	TurningPoints int       `json:"turning_points"`
}

func thresholdsOf(curve *replica.Curve) thresholdsResult {
	r := thresholdsResult{priorReading: readingOf(curve), thresholdValues: valuesOf(curve.Thresholds), Transitions: []float64{}, TurningPoints: len(curve.Turns)}
	for _, transition := range curve.Transitions {
		r.Transitions = append(r.Transitions, transition.Delta)
		if transition.From != transition.To {
			r.Jumps++
		}
	}
	return r
}

func (c thresholdsCommand) Run(s *session) error {
	curve, err := c.analyse(s, c.Prior)
	if err != nil {
		return err
	}
	if c.wantsDigits() || c.Certify {
		return c.runExact(s, curve)
	}
	return c.print(s, thresholdsOf(curve))
}

func (r thresholdsResult) table(w io.Writer) {
	r.print(w)
	var deltas, lambdas, transitions []optional
	for _, delta := range r.list() {
		deltas, lambdas = append(deltas, delta), append(lambdas, delta.lambda())
	}
	for _, delta := range r.Transitions {
		transitions = append(transitions, optional(delta))
	}
	printThresholds(w, deltas, lambdas)
	printTransitions(w, r.TurningPoints, r.Jumps, transitions)
}

func printThresholds[T any](w io.Writer, deltas, lambdas []T) {
	fmt.Fprintln(w, "threshold\tΔ\tλ = 1/Δ")
	for i, delta := range deltas {
		fmt.Fprintf(w, "%s\t%v\t%v\n", thresholdNames[i], delta, lambdas[i])
	}
}

// printTransitions takes the jumps first: a continuous transition can only come last.
func printTransitions[T any](w io.Writer, turningPoints, jumps int, transitions []T) {
	fmt.Fprintf(w, "\nturning points of Δ(γ): %d\n", turningPoints)
	for i, delta := range transitions {
		kind := "continuous transition"
		if i < jumps {
			kind = "the MMSE jumps"
		}
		fmt.Fprintf(w, "%s at Δ = %v\n", kind, delta)
	}
}
