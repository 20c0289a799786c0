package datafile

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// ReadSignal reads a vector, as .npy or as one row or column of text, and returns its entry for each row or node
// of the data. A signal with labels is matched by label. It adds to the data's Notes.
func ReadSignal(ctx context.Context, path string, data *Data) ([]float64, error) {
	ids := data.IDs
	if data.Matrix != nil && ids.names == nil && data.ColumnIDs.names != nil {
		ids = data.ColumnIDs
	}
	return data.readSignal(ctx, path, data.Size(), ids)
}

// ReadColumnSignal is ReadSignal for the columns of a table.
func ReadColumnSignal(ctx context.Context, path string, data *Data) ([]float64, error) {
	if data.Table == nil {
		return nil, errs.Input("only a table of samples by features has a signal for its columns: drop %s", path)
	}
	_, columns := data.Table.Dims()
	return data.readSignal(ctx, path, columns, data.ColumnIDs)
}

func (d *Data) readSignal(ctx context.Context, path string, n int, ids IDs) ([]float64, error) {
	v, err := read(ctx, path, func(s source) (*vector, error) {
		// pandas heads a row with 0, 1, 2, …. A column's 0 may as well be an entry, and waits until the count is known.
		sheet, err := s.sheet(10*n+1000, func(t *table.Table) bool { return t.Width > 2 })
		if err != nil {
			return nil, err
		}
		v, err := vectorOf(sheet)
		if err != nil {
			return nil, err
		}
		if err := v.dropHeader(sheet.Columns[0], n, ids); err != nil {
			return nil, err
		}
		return v, v.arrange(n, ids, d.Graph != nil)
	})
	if err != nil {
		return nil, err
	}
	for _, note := range v.notes {
		d.Notes = append(d.Notes, path+": "+note)
	}
	return v.values, nil
}

// vector is a signal as its file has it.
type vector struct {
	values []float64
	labels []string // nil if there are none
	notes  []string
}

// vectorOf takes one row, one column, or a column of nodes' numbers and one of values.
func vectorOf(sheet *Sheet) (*vector, error) {
	v, first := &vector{labels: sheet.Labels, notes: sheet.Notes}, sheet.Columns[0]
	switch {
	case len(sheet.Columns) == 1:
		v.values = first.Values
		if len(sheet.texts) == 1 && (v.labels == nil || onlyCount(v.labels)) {
			v.labels = sheet.texts[0]
		}
	case len(first.Values) == 1:
		v.labels = nil
		for _, c := range sheet.Columns {
			v.values = append(v.values, c.Values[0])
			if c.Name != "" {
				v.labels = append(v.labels, c.Name)
			}
		}
	case len(sheet.Columns) == 2 && first.cells != nil && (v.labels == nil || onlyCount(v.labels)):
		v.labels, v.values = first.cells, sheet.Columns[1].Values
	default:
		return nil, errs.Input("the table has %d columns of numbers: give one, the signal, and perhaps its labels before it", len(sheet.Columns))
	}
	if len(v.labels) != len(v.values) {
		v.labels = nil
	}
	if i := slices.IndexFunc(v.values, func(x float64) bool { return !(math.Abs(x) <= 1e100) }); i >= 0 {
		return nil, errs.Input("entry %d is %v: give finite numbers below 1e100", i+1, v.values[i])
	}
	return v, nil
}

// dropHeader drops a first row that starts with 0, as pandas' header does, if there is one entry too many.
func (v *vector) dropHeader(first Column, n int, ids IDs) error {
	if ids.numbers != nil {
		n = int(ids.numbers[n-1]) + 1
	}
	if len(v.values) != n+1 || first.Name != "" || len(first.cells) < 2 || first.cells[0] != "0" {
		return nil
	}
	if ids.numbers != nil && v.labels != nil {
		return nil // the labels decide
	}
	if ids.numbers != nil && slices.ContainsFunc(first.cells[1:], table.IsDigits) {
		return errs.Input("the first 0 is ambiguous: it may be the header that pandas writes, or the last node may have no edge: " +
			"put a header such as signal in its place, or above it")
	}
	v.values = v.values[1:]
	if v.labels != nil {
		v.labels = v.labels[1:]
	}
	v.notes = append(v.notes, "there is one entry too many, so the first row, which starts with 0, was taken for a header")
	return nil
}

// onlyCount reports labels that say no more than their order does.
func onlyCount(labels []string) bool { return table.Counts(labels, 0) || table.Counts(labels, 1) }

// arrange leaves one value for each of the n ids.
func (v *vector) arrange(n int, ids IDs, isGraph bool) error {
	if v.labels != nil {
		err := v.matchLabels(n, ids)
		dataUnlabelled := ids.names == nil && ids.numbers == nil
		// Rows without labels may be counted from 0 or from 1.
		if err != nil && dataUnlabelled && v.matchLabels(n, IDs{first: 1 - ids.first}) == nil {
			return nil
		}
		orderDecides := onlyCount(v.labels) || dataUnlabelled && !slices.ContainsFunc(v.labels, table.IsDigits)
		if err == nil || !orderDecides {
			return err
		}
		v.notes = append(v.notes, "the labels are not the data's, so the entries were matched by their order")
	}
	switch {
	case isGraph && ids.names != nil:
		return errs.Input("the graph's nodes have names, and the signal lacks them: put each node's name before its entry")
	case len(v.values) > n && ids.numbers != nil && int(ids.numbers[n-1]) < len(v.values): // the list left out nodes without edges
		for i, number := range ids.numbers {
			v.values[i] = v.values[number]
		}
		v.values, v.notes = v.values[:n], appendCount(v.notes, "skipped %s for nodes that the graph lacks", len(v.values)-n, "entry")
	case len(v.values) != n:
		return errs.Input("the signal has %d entries: give %d, one for each row or node", len(v.values), n)
	}
	return nil
}

// matchLabels changes nothing if it fails.
func (v *vector) matchLabels(n int, ids IDs) error {
	places := make(map[string]int, len(v.labels))
	for i, label := range v.labels {
		if number, isNumber := nodeNumber(label); isNumber && ids.names == nil {
			label = strconv.Itoa(int(number))
		}
		if _, repeated := places[label]; repeated {
			return errs.Input("the label %.40q comes twice: give each once, or no labels", label)
		}
		places[label] = i
	}
	values := make([]float64, n)
	for i := range values {
		place, found := places[ids.Name(i)]
		if !found {
			return errs.Input("no entry has the label %.40q: give one for each row or node", ids.Name(i))
		}
		values[i] = v.values[place]
	}
	v.notes = appendCount(append(v.notes, "the entries were matched by label"), "skipped %s whose label the data lack", len(v.values)-n, "entry")
	v.values = values
	return nil
}
