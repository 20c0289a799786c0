package datafile

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// weights watches the weights of edges. They may be 0, for no edge, and one other value.
type weights struct {
	ignored bool
	first   float64
	line    int
}

// admit reports whether a weight makes an edge.
func (w *weights) admit(weight float64, line int) (bool, error) {
	switch {
	case !(weight >= 0 && weight <= math.MaxFloat64):
		return false, errs.Input("line %d has the weight %v: give weights of 0 or more, or the whole matrix with --as matrix", line, weight)
	case weight == 0:
		return false, nil
	case w.line == 0:
		w.first, w.line = weight, line
	case math.Abs(weight-w.first) > 1e-12*weight && !w.ignored:
		return false, errs.Input("line %d has the weight %.6g and line %d has %.6g, and the model of a graph has no weights: give --ignore-weights, or the whole matrix with --as matrix",
			line, weight, w.line, w.first)
	}
	return true, nil
}

// join admits the weight that a later part of the file has seen.
func (w *weights) join(later weights) error {
	_, err := w.admit(later.first, later.line)
	return err
}
