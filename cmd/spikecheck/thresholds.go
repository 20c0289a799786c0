package main

import (
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/theory/replica"
)

type thresholdsCommand struct {
	priorFlag
	digitsFlag
	certifyFlag
	jsonFlag
}

func (thresholdsCommand) Help() string {
	return "Example:\n\n\tspikecheck thresholds --prior bernoulli:0.02"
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
		if r.Transitions = append(r.Transitions, transition.Delta); transition.From != transition.To {
			r.Jumps++
		}
	}
	return r
}

func (c thresholdsCommand) Run(s *session) error {
	curve, err := c.Prior.analyse(s)
	if err != nil {
		return err
	}
	if c.wantsDigits() || c.wantsCertificate() {
		return c.runExact(s, curve)
	}
	return c.print(s, thresholdsOf(curve))
}

func (r thresholdsResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintln(w, "threshold\tΔ\tλ = 1/Δ")
	for i, delta := range r.list() {
		fmt.Fprintf(w, "%s\t%v\t%v\n", thresholdNames[i], delta, delta.lambda())
	}
	fmt.Fprintf(w, "\nturning points of Δ(γ): %d\n", r.TurningPoints)
	for i, delta := range r.Transitions {
		kind := "continuous transition" // it can only come last
		if i < r.Jumps {
			kind = "the MMSE jumps"
		}
		fmt.Fprintf(w, "%s at Δ = %v\n", kind, optional(delta))
	}
}
