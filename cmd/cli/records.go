package cli

import "slices"

// The tables that --csv prints. Their headers have the names that --json uses.

func (s solution) record() []any {
	return []any{s.Delta, 1 / s.Delta, s.MutualInformation, s.VectorMMSE, s.MatrixMMSE, s.AMPMSE, s.Phase}
}

func solutionHeader() []any {
	return []any{"delta", "lambda", "mutual_information", "vector_mmse", "matrix_mmse", "amp_mse", "phase"}
}

// lastColumns are the header and the values with which a row of solve ends.
func (s solution) lastColumns() (header, values []any) {
	header, values = []any{"information_correction"}, []any{float64(s.Correction)}
	if s.ColumnMMSE == nil {
		return header, values
	}
	return append(header, "column_mmse", "column_amp_mse"), append(values, *s.ColumnMMSE, *s.ColumnAMPMSE)
}

func (r solveResult) records(add func(...any)) {
	if len(r.PotentialCurve) > 0 {
		add("e", "potential")
		for _, point := range r.PotentialCurve {
			add(point.E, point.Potential)
		}
		return
	}
	header, values := r.lastColumns()
	add(slices.Concat(solutionHeader(), []any{"e", "potential", "kind"}, header)...)
	for _, point := range r.StationaryPoints {
		add(slices.Concat(r.record(), []any{point.E, point.Potential, point.Kind}, values)...)
	}
}

func (r sweepResult) records(add func(...any)) {
	header, _ := r.Rows[0].lastColumns()
	add(append(solutionHeader(), header...)...)
	for _, row := range r.Rows {
		_, values := row.lastColumns()
		add(append(row.record(), values...)...)
	}
}

func thresholdHeader(symbol string) []any {
	return []any{symbol + "_amp", symbol + "_rs", symbol + "_spinodal", symbol + "_spectral"}
}

func (t thresholdValues) record() (deltas, lambdas []any) {
	for _, delta := range t.list() {
		deltas, lambdas = append(deltas, float64(delta)), append(lambdas, float64(delta.lambda()))
	}
	return deltas, lambdas
}

func (r phaseResult) records(add func(...any)) {
	add(slices.Concat([]any{"rho"}, thresholdHeader("delta"), thresholdHeader("lambda"))...)
	for _, row := range r.Rows {
		deltas, lambdas := row.record()
		add(slices.Concat([]any{row.Rho}, deltas, lambdas)...)
	}
}

func (r coupleResult) records(add func(...any)) {
	if r.waveResult == nil {
		deltas, lambdas := r.record()
		add(slices.Concat([]any{"window", "length", "delta_coupled"}, thresholdHeader("delta"), []any{"lambda_coupled"}, thresholdHeader("lambda"))...)
		add(slices.Concat([]any{r.Window, r.Length, float64(r.Coupled)}, deltas, []any{float64(r.Coupled.lambda())}, lambdas)...)
		return
	}
	add("step", "block", "e")
	for i, profile := range r.Profiles {
		for block, e := range profile {
			add(r.Steps[i], block, e)
		}
	}
}
