package datafile

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// ReadSignal reads a vector, as .npy or as one row or column of text, and returns its entry for each row or node
// of the data. If an edge list numbers its nodes, it may leave out those that have no edge.
func ReadSignal(ctx context.Context, path string, data *Data) ([]float64, error) {
	return read(ctx, path, func(s source) ([]float64, error) {
		n, numbers := data.Size(), data.IDs.numbers
		if data.Graph != nil && len(data.IDs.names.ends) > 0 {
			return nil, errs.Input("a signal's entries go by number, and the graph's nodes have names: number them, or drop the signal")
		}
		columns, err := s.columns(ctx, 10*n+1000)
		if err != nil {
			return nil, err
		}
		if len(columns) > 1 && len(columns[0]) > 1 {
			return nil, errs.Input("the table has %d columns of numbers: give one, the signal", len(columns))
		}
		signal := slices.Concat(columns...)
		if i := slices.IndexFunc(signal, func(x float64) bool { return !(math.Abs(x) <= 1e100) }); i >= 0 {
			return nil, errs.Input("entry %d is %v: give finite numbers below 1e100", i+1, signal[i])
		}
		if len(signal) > n && numbers != nil && int(numbers[n-1]) < len(signal) {
			for i, number := range numbers {
				signal[i] = signal[number]
			}
			signal = signal[:n]
		}
		if len(signal) != n {
			return nil, errs.Input("the signal has %d entries: give %d, one for each row or node", len(signal), n)
		}
		return signal, nil
	})
}

// columns returns the columns of numbers of a table or an array of at most most cells, but for labels.
func (s source) columns(ctx context.Context, most int) (values [][]float64, err error) {
	if s.isNPY() {
		return s.npyColumns(most)
	}
	t, err := table.Open(s)
	if err != nil {
		return nil, err
	}
	above, data := t.Numeric()
	if len(data) > 1 && numbersItsColumns(t.Dialect, data[0]) {
		above, data = append(above, data[0]), data[1:]
	}
	rows, columns, err := readColumns(ctx, t, above, data, most)
	for _, c := range columns {
		if err == nil && !c.isNamed(idNames) {
			values = append(values, nil)
			values[len(values)-1], err = c.values(t.Dialect, rows)
		}
	}
	return values, err
}
