package cli

import (
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/golden/certify"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

type saturationResult struct {
	priorReading
	priorChanges
	Window int `json:"window"`
	thresholdValues
	Certificate certify.Saturation `json:"certificate"`
}

func (c coupleCommand) runCertified(s *session) error {
	if c.Length != nil || c.Delta != nil || c.Lambda != nil {
		return errs.Input("--certify speaks of every length and every Δ: drop --length, --delta and --lambda")
	}
	if c.CSV || c.Plot != "" {
		return errs.Input("a certificate has no CSV and no plot: drop them, or take --json")
	}
	curve, err := c.analyse(s, c.Prior)
	if err != nil {
		return err
	}
	saturation, err := certify.ProveSaturation(s.ctx, curve.Prior.Spec, curve.Model, c.Window)
	if err != nil {
		return err
	}
	reading, changes := exactReading(curve)
	reading.A3 = saturation.SatisfiesA3()
	return c.print(s, saturationResult{reading, changes, c.Window, valuesOf(curve.Thresholds), saturation})
}

func (r saturationResult) table(w io.Writer) {
	r.printChanges(w)
	r.print(w)
	c := r.Certificate
	fmt.Fprintf(w, "proved: %s\nproved: %s\n\nthreshold\tΔ\tλ = 1/Δ\n", c.Certificate.Conclusion(), c.Conclusion())
	fmt.Fprintf(w, "coupled, w = %d, L → ∞\t%v\t%v\n", r.Window, c.Coupled, c.Coupled.Inverse())
	fmt.Fprintf(w, "AMP, uncoupled\t%v\t%v\nRS\t%v\t%v\n", c.AMP, c.AMP.Inverse(), c.RS, c.RS.Inverse())
}
