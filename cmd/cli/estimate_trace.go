package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/estimate"
)

type traceRow struct {
	Step      int       `json:"step"`
	MSE       float64   `json:"mse"`
	Overlap   float64   `json:"overlap"`
	Power     float64   `json:"power"`
	Precision float64   `json:"a"`
	Onsager   float64   `json:"b"`
	Entries   []float64 `json:"x"`
}

type traceResult struct {
	priorReading
	Delta float64    `json:"delta"`
	Trace []traceRow `json:"trace"`
	// PredictedMSE is state evolution's at the last step.
	PredictedMSE float64 `json:"predicted_mse"`
}

func (c estimateCommand) trace(s *session, in estimateInput, options estimate.Options) error {
	const shownEntries, mostSteps = 3, 10_000
	if c.Steps > mostSteps {
		return errs.Limit("--steps is %d, and the limit is %d: lower it", c.Steps, mostSteps)
	}
	curve, err := c.Prior.analyse(s)
	if err != nil {
		return err
	}
	if err := cmp.Or(errs.AtLeast("--steps", c.Steps, 0), curve.CheckDelta(options.Delta)); err != nil {
		return err
	}
	r := traceResult{priorReading: readingOf(curve), Delta: options.Delta}
	last, err := estimate.Trace(s.ctx, in.Matrix, in.signal, options, c.Steps, func(at estimate.Iterate) {
		entries := append([]float64(nil), at.Estimate[:min(shownEntries, len(in.signal))]...)
		r.Trace = append(r.Trace, traceRow{len(r.Trace), at.MSE, at.Overlap, at.Power, at.Precision, at.Onsager, entries})
	})
	if err != nil {
		return err
	}
	r.PredictedMSE = curve.Evolve(curve.StartSNR(options.Delta), options.Delta, c.Steps)[c.Steps].MMSE
	if err := c.write(s, in.Data, last); err != nil {
		return err
	}
	return c.print(s, r)
}

func (r traceResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprint(w, "step\tMSE\tx·s/n\t‖x‖²/n\tA\tb")
	for i := range r.Trace[0].Entries {
		fmt.Fprintf(w, "\tx[%d]", i)
	}
	for _, row := range r.Trace {
		fmt.Fprintf(w, "\n%d", row.Step)
		for _, value := range append([]float64{row.MSE, row.Overlap, row.Power, row.Precision, row.Onsager}, row.Entries...) {
			fmt.Fprintf(w, "\t%.6g", value)
		}
	}
	fmt.Fprintln(w)
}
