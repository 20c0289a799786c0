package cli

import (
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

type coupleCommand struct {
	priorFlag
	modelFlags
	Window  int  `required:"" help:"Coupling window w." placeholder:"W"`
	Length  *int `help:"Ring length L: the ring has L + 1 blocks. Required, unless --certify." placeholder:"L"`
	Certify bool `help:"Prove an interval for the threshold of long rings, for a discrete prior with A3. Exits 3 otherwise."`
	noiseFlags
	Steps int `default:"1000000" help:"With --delta, the most steps to wait for the wave to rest."`
	figureFlags
	axisFlag
}

func (coupleCommand) Help() string {
	return `Gives the threshold of the coupled ring and, with --delta, the decoding wave of its state evolution.

Examples:

	spikecheck couple --prior bernoulli:0.02 --window 4 --length 128
	spikecheck couple --prior bernoulli:0.02 --window 1 --length 16 --delta 0.0011
	spikecheck couple --prior rademacher --model tensor:3 --window 8 --length 256
	spikecheck couple --prior bernoulli:0.02 --window 4 --certify`
}

type coupleResult struct {
	priorReading
	Window  int      `json:"window"`
	Length  int      `json:"length"`
	Coupled optional `json:"delta_coupled"`
	thresholdValues
	*waveResult

	curve *replica.Curve
	view  figures.View
}

type waveResult struct {
	Delta    float64     `json:"delta"`
	Steps    []int       `json:"steps"`
	Profiles [][]float64 `json:"profiles"`
	AtRest   bool        `json:"at_rest"`
	Stuck    bool        `json:"stuck"`
}

func (c coupleCommand) Run(s *session) error {
	if c.Certify {
		return c.runCertified(s)
	}
	if c.Length == nil {
		return errs.Input("the ring has no length: give --length L, or --certify for the limit of long rings")
	}
	r, err := ring.New(c.Window, *c.Length)
	if err != nil {
		return err
	}
	delta, err := c.optionalDelta()
	if err != nil {
		return err
	}
	curve, err := c.analyse(s, c.Prior)
	if err != nil {
		return err
	}
	view, err := c.view(curve.Model, false)
	if err != nil {
		return err
	}
	threshold, err := coupled.Threshold(s.ctx, curve, r)
	if err != nil {
		return err
	}
	result := coupleResult{readingOf(curve), c.Window, r.Length, optional(threshold), valuesOf(curve.Thresholds), nil, curve, view}
	if delta == 0 {
		return c.show(s, result)
	}
	return c.showWave(s, curve, r, delta, result)
}

func (c coupleCommand) showWave(s *session, curve *replica.Curve, r ring.Ring, delta float64, result coupleResult) error {
	wave, err := coupled.Evolve(s.ctx, curve, r, delta, c.Steps)
	if err != nil {
		return err
	}
	result.waveResult = &waveResult{delta, wave.Steps, wave.Profiles, wave.AtRest, wave.Stuck}
	if err := c.show(s, result); err != nil || wave.AtRest {
		return err
	}
	return errs.Convergence("the wave was still moving at step %d, so the last profile is not its limit: raise --steps", c.Steps)
}

func (r coupleResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "threshold\tΔ\tλ = 1/Δ\ncoupled, w = %d, L = %d\t%v\t%v\n", r.Window, r.Length, r.Coupled, r.Coupled.lambda())
	fmt.Fprintf(w, "AMP, uncoupled\t%v\t%v\nRS\t%v\t%v\n", r.AMP, r.AMP.lambda(), r.RS, r.RS.lambda())
	if r.Coupled.absent() {
		fmt.Fprintln(w, "\nThis ring never gets stuck.")
	}
	if r.waveResult == nil {
		return
	}
	fate := "is still moving"
	switch {
	case r.Stuck:
		fate = "is stuck"
	case r.AtRest:
		fate = "has got through"
	}
	fmt.Fprintf(w, "\nAt Δ = %.10g the wave %s at step %d. Errors by block:\n\nblock", r.Delta, fate, r.Steps[len(r.Steps)-1])
	shown := r.shownProfiles()
	for _, i := range shown {
		fmt.Fprintf(w, "\tstep %d", r.Steps[i])
	}
	for mu := range r.Length + 1 {
		fmt.Fprintf(w, "\n%d", mu)
		for _, i := range shown {
			fmt.Fprintf(w, "\t%.6g", r.Profiles[i][mu])
		}
	}
	fmt.Fprintln(w)
}

// shownProfiles picks as many profiles as a table or a figure has room for, the last among them.
func (r waveResult) shownProfiles() []int {
	const room = 6
	var shown []int
	last := len(r.Steps) - 1
	for i := 0; i < last; i += last/(room-1) + 1 {
		shown = append(shown, i)
	}
	return append(shown, last)
}

func (r coupleResult) figure() evidence.Figure {
	if r.waveResult == nil {
		return r.view.CoupledThreshold(r.curve, r.Window, r.Length, float64(r.Coupled))
	}
	var profiles []figures.Profile
	for _, i := range r.shownProfiles() {
		profiles = append(profiles, figures.Profile{Step: r.Steps[i], Errors: r.Profiles[i]})
	}
	return r.view.Wave(r.curve, r.Window, r.Delta, profiles...)
}
