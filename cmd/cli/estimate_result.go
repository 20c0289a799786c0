package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spikecheck/spikecheck/theory/estimate"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type estimateResult struct {
	Outcome      estimate.Outcome `json:"outcome"`
	Reason       string           `json:"reason,omitempty"`
	Notes        []string         `json:"notes,omitempty"`
	N            int              `json:"n"`
	Edges        *int             `json:"edges,omitempty"`
	Prior        *string          `json:"prior"` // null, not absent, if there is none
	Delta        optional         `json:"delta"`
	PredictedMSE optional         `json:"predicted_mse"`
	Phase        *replica.Phase   `json:"phase"`
	MSE          *float64         `json:"mse,omitempty"`
	Steps        int              `json:"steps"`
	Output       string           `json:"output,omitempty"`
	*priorReading
	*columnsResult
	unwritten, unscaled bool
}

// columnsResult is what a table adds.
type columnsResult struct {
	Columns            int      `json:"columns"`
	ColumnPredictedMSE optional `json:"column_predicted_mse"`
	ColumnMSE          *float64 `json:"column_mse,omitempty"`
	ColumnOutput       string   `json:"column_output,omitempty"`
}

func (c estimateCommand) report(s *session, in estimateInput, found *estimate.Result) error {
	r := estimateResult{
		Outcome: found.Outcome, Reason: found.Reason, Notes: slices.Concat(in.Notes, found.Notes), N: in.Size(), Delta: optional(found.Delta),
		PredictedMSE: optional(found.PredictedMSE), MSE: measuredError(found.Mean, in.signal, found.Unscaled), Steps: found.Steps, unscaled: found.Unscaled,
	}
	if in.Graph != nil {
		r.Edges = new(in.Graph.Edges())
	}
	if found.Phase != "" {
		r.Phase = &found.Phase
	}
	if found.Prior != nil {
		r.Prior = new(found.Prior.String())
	}
	if columns := found.Columns; columns != nil {
		r.columnsResult = &columnsResult{ColumnPredictedMSE: optional(columns.PredictedMSE), ColumnMSE: measuredError(columns.Mean, in.columnSignal, found.Unscaled)}
		_, r.Columns = in.Table.Dims()
	}
	if found.Mean == nil {
		r.unwritten = c.Output != "" || c.ColumnOutput != ""
	} else {
		r.Output = string(c.Output)
		if found.Columns != nil {
			r.ColumnOutput = string(c.ColumnOutput)
		}
	}
	if err := r.readPriors(s, found); err != nil {
		return err
	}
	if err := c.write(s, in.Data, found); err != nil {
		return err
	}
	if err := c.print(s, r); err != nil || found.Outcome == estimate.Estimated || found.Outcome == estimate.Grouped {
		return err
	}
	return exitInconclusive
}

func measuredError(mean, signal []float64, unscaled bool) *float64 {
	switch {
	case mean == nil || signal == nil:
		return nil
	case unscaled:
		return new(estimate.UnscaledError(mean, signal))
	}
	return new(estimate.Error(mean, signal))
}

// readPriors describes the priors, given or learnt, if there is one for each factor.
func (r *estimateResult) readPriors(s *session, found *estimate.Result) (err error) {
	if found.Prior == nil || found.Columns != nil && found.Columns.Prior == nil {
		return nil
	}
	curve, err := replica.AnalyseModel(s.ctx, found.Model, found.Prior)
	if err == nil {
		r.priorReading = new(readingOf(curve))
	}
	return err
}

var outcomeHeadings = map[estimate.Outcome]string{
	estimate.Grouped:      "two groups found",
	estimate.NothingFound: "found nothing",
	estimate.Misfit:       "does not fit the model",
	estimate.Inconclusive: "too little data",
	estimate.NotConverged: "did not converge",
}

func (r estimateResult) table(w io.Writer) {
	if r.priorReading != nil {
		r.print(w)
	}
	switch {
	case r.Edges != nil:
		fmt.Fprintf(w, "graph\t%d nodes, %d edges\n", r.N, *r.Edges)
	case r.columnsResult != nil:
		fmt.Fprintf(w, "table\t%d rows × %d columns\n", r.N, r.Columns)
	default:
		fmt.Fprintf(w, "matrix\t%d × %[1]d\n", r.N)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(w, "note\t%s\n", note)
	}
	if !r.Delta.absent() && r.Delta > 0 {
		fmt.Fprintf(w, "Δ\t%.4g (λ = %.4g)\n", float64(r.Delta), 1/float64(r.Delta))
	}
	if r.Reason != "" {
		fmt.Fprintf(w, "%s\t%s\n", outcomeHeadings[r.Outcome], r.Reason)
	}
	if r.Phase != nil {
		fmt.Fprintf(w, "phase\t%s\n", *r.Phase)
	}
	if r.columnsResult == nil {
		r.printFactor(w, "", r.PredictedMSE, r.MSE, r.Output)
	} else {
		r.printFactor(w, "rows: ", r.PredictedMSE, r.MSE, r.Output)
		r.printFactor(w, "columns: ", r.ColumnPredictedMSE, r.ColumnMSE, r.ColumnOutput)
		if r.Output != "" && r.ColumnOutput == "" {
			fmt.Fprintln(w, "columns: written\tnothing: give --column-output")
		}
	}
	if r.unwritten {
		fmt.Fprintln(w, "written\tnothing, as there is no estimate")
	}
}

func (r estimateResult) printFactor(w io.Writer, side string, predicted optional, measured *float64, output string) {
	if predicted.absent() {
		fmt.Fprintf(w, "%spredicted MSE\tnone\n", side)
	} else {
		fmt.Fprintf(w, "%spredicted MSE\t%.4g\n", side, float64(predicted))
	}
	if measured != nil && r.unscaled {
		fmt.Fprintf(w, "%smeasured MSE\t%.4g, at the signal's sign and scale\n", side, *measured)
	} else if measured != nil {
		fmt.Fprintf(w, "%smeasured MSE\t%.4g, up to the global sign\n", side, *measured)
	}
	if output != "" {
		fmt.Fprintf(w, "%swritten\t%s\n", side, output)
	}
}
