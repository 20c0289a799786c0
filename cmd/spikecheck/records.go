package main

import "slices"

// The tables that --csv prints. The first record is the header, with the names that --json uses.

func (s solution) record() []any {
	return []any{s.Delta, 1 / s.Delta, s.MutualInformation, s.VectorMMSE, s.MatrixMMSE, s.AMPMSE, s.Phase}
}

func solutionHeader() []any {
	return []any{"delta", "lambda", "mutual_information", "vector_mmse", "matrix_mmse", "amp_mse", "phase"}
}

func (r solveResult) records() [][]any {
	records := [][]any{append(solutionHeader(), "e", "potential", "kind")}
	for _, point := range r.StationaryPoints {
		records = append(records, append(r.record(), point.E, point.Potential, point.Kind))
	}
	return records
}

func (r sweepResult) records() [][]any {
	records := [][]any{solutionHeader()}
	for _, row := range r.Rows {
		records = append(records, row.record())
	}
	return records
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

func (r phaseResult) records() [][]any {
	records := [][]any{slices.Concat([]any{"rho"}, thresholdHeader("delta"), thresholdHeader("lambda"))}
	for _, row := range r.Rows {
		deltas, lambdas := row.record()
		records = append(records, slices.Concat([]any{row.Rho}, deltas, lambdas))
	}
	return records
}
