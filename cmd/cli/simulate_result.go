package cli

import (
	"fmt"
	"io"
	"math"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

type simulation struct {
	priorReading
	Delta   float64 `json:"delta"`
	N       int     `json:"n"`
	Runs    int     `json:"runs"`
	Seed    uint64  `json:"seed"`
	Start   string  `json:"start"`
	Matrix  string  `json:"matrix"`
	Channel string  `json:"channel"`
	Window  *int    `json:"window,omitempty"`
	Length  *int    `json:"length,omitempty"`

	// By step. On a ring they are means over its blocks.
	MSE             []float64  `json:"mse"`
	StandardError   []optional `json:"standard_error"`
	Predicted       []float64  `json:"predicted"`
	MatrixMSE       []float64  `json:"matrix_mse,omitempty"`
	MatrixPredicted []float64  `json:"matrix_predicted,omitempty"`

	// By step and block.
	Profiles          [][]float64 `json:"profiles,omitempty"`
	PredictedProfiles [][]float64 `json:"predicted_profiles,omitempty"`

	neverMoves bool // the start is a fixed point at every Δ
}

func (r *simulation) addStep(errors []float64, predicted float64) {
	mean := evidence.MeanOf(errors)
	r.MSE, r.StandardError = append(r.MSE, mean.Value), append(r.StandardError, optional(mean.StandardError))
	r.Predicted = append(r.Predicted, predicted)
}

func (r *simulation) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "Δ = %.10g, n = %d, runs: %d, %s matrix, %s channel, seed %d\n", r.Delta, r.N, r.Runs, r.Matrix, r.Channel, r.Seed)
	if r.Start == startSignal {
		fmt.Fprintln(w, "started at the signal: this shows the good branch, and is no estimator")
	}
	if r.neverMoves {
		fmt.Fprintln(w, "on a tensor, AMP never leaves the mean of a centred prior: --start signal shows the good branch")
	}
	if r.Window != nil {
		fmt.Fprintf(w, "ring with w = %d and L = %d: errors are means over its blocks, and --json gives each\n", *r.Window, *r.Length)
	}
	fmt.Fprint(w, "\nstep\tvector MSE\tstandard error\tpredicted")
	if r.MatrixMSE != nil {
		fmt.Fprint(w, "\tmatrix MSE\tpredicted")
	}
	for step, mse := range r.MSE {
		standardError := r.StandardError[step].String()
		if r.Runs > 1 {
			standardError = fmt.Sprintf("%.2g", float64(r.StandardError[step]))
		}
		fmt.Fprintf(w, "\n%d\t%.6g\t%s\t%.6g", step, mse, standardError, r.Predicted[step])
		if r.MatrixMSE != nil {
			fmt.Fprintf(w, "\t%.6g\t%.6g", r.MatrixMSE[step], r.MatrixPredicted[step])
		}
	}
	fmt.Fprintln(w)
}

func (r *simulation) figure() evidence.Figure {
	figure := evidence.Figure{
		Name: "amp-by-step", Title: fmt.Sprintf("AMP on %s at Δ = %.6g, n = %d", abridged(r.Prior), r.Delta, r.N),
		X: evidence.Axis{Label: "step"}, Y: evidence.Axis{Label: "vector error"},
	}
	if r.Model != "" {
		figure.Title += ", model " + r.Model
	}
	addPair := func(label string, predicted, measured []float64) {
		line := evidence.Series{Name: "state evolution" + label, Style: evidence.Line, Group: "AMP" + label}
		points := evidence.Series{Name: "AMP" + label, Style: evidence.Points, Group: line.Group}
		for i := range measured {
			line.Add(float64(i), predicted[i])
			points.Add(float64(i), measured[i])
			if r.Window == nil && r.Runs > 1 {
				points.Error = append(points.Error, float64(r.StandardError[i]))
			}
		}
		figure.Series = append(figure.Series, line, points)
	}
	if r.Window == nil {
		addPair("", r.Predicted, r.MSE)
		return figure
	}
	const shown = 4
	figure.Name, figure.X.Label = "coupled-wave", "block"
	last := len(r.Profiles) - 1
	stride := max(1, int(math.Ceil(float64(last)/shown)))
	for step := last - min(last/stride, shown-1)*stride; step <= last; step += stride {
		addPair(fmt.Sprintf(", step %d", step), r.PredictedProfiles[step], r.Profiles[step])
	}
	return figure
}

func (r *simulation) records(add func(...any)) {
	if r.Window == nil {
		add("step", "mse", "standard_error", "predicted", "matrix_mse", "matrix_predicted")
		for step, mse := range r.MSE {
			add(step, mse, float64(r.StandardError[step]), r.Predicted[step], r.MatrixMSE[step], r.MatrixPredicted[step])
		}
		return
	}
	add("step", "block", "mse", "predicted")
	for step, profile := range r.Profiles {
		for block, mse := range profile {
			add(step, block, mse, r.PredictedProfiles[step][block])
		}
	}
}
