package datafile

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

func (l edgeList) read(ctx context.Context, options DataOptions) (*Data, error) {
	b := newGraphBuilder(options, "line")
	widest, firstComesAgain := 0, false
	for row, err := range l.Rows() {
		if err != nil {
			return nil, err
		}
		weight, err := l.check(row)
		if err == nil {
			err = b.link(row.Cells[l.ends[0]], row.Cells[l.ends[1]], weight, row.Line)
		}
		if err != nil {
			return nil, err
		}
		widest = max(widest, len(row.Cells))
		if first := l.Head[0]; !firstComesAgain && row.Line > first.Line {
			firstComesAgain = table.ComesAgain([]table.Row{row}, first.Cells[:2]...)
		}
	}
	// Among names NA is one more, but among numbers it would join all the edges that have lost a node.
	isName := func(node string) bool { return !table.IsDigits(node) && !l.IsNumber(node) }
	if i := slices.IndexFunc(b.names, table.IsMissing); i >= 0 && !slices.ContainsFunc(b.names, isName) {
		return nil, errs.Input("the nodes are numbers, and %.40q marks a missing one: fill it in, or delete its rows", b.names[i])
	}
	data, err := b.data(ctx)
	if err != nil {
		return nil, err
	}
	unused := widest - len(l.ends) - l.IndexColumns
	if l.weight >= 0 && l.weight < widest {
		unused--
	}
	data.Notes = slices.Concat(appendCount(l.Notes(), "skipped %s beside the nodes and the weight", max(0, unused), "column"), l.doubt(firstComesAgain), data.Notes)
	return data, nil
}

// weightAttribute finds the weight in NetworkX's dictionary, which NumPy may have written as np.float64(2.0).
var weightAttribute = regexp.MustCompile(`[{ ]'weight': (?:np\.\w+\()?([^,})]*)`)

// check returns the weight of a row that has both its ends.
func (l edgeList) check(row table.Row) (weight float64, err error) {
	for _, end := range l.ends {
		if row.Cell(end) == "" {
			return 0, table.At(row.Line, end, errs.Input("a node is missing: give two on each row"))
		}
	}
	if len(row.Cells) > l.width || row.Attributes != "" && !l.named && len(row.Cells) > l.weight {
		return 0, errs.Input("line %d has %d cells: give two nodes and at most a weight, and quote names that hold the separator", row.Line, len(row.Cells))
	}
	text, column := "", l.weight
	if row.Attributes != "" {
		if match := weightAttribute.FindStringSubmatch(row.Attributes); match != nil {
			text, column = match[1], len(row.Cells)
		}
	} else if l.weight >= 0 {
		text = row.Cell(l.weight)
	}
	if text == "" {
		return 1, nil
	}
	if weight, err = l.Number(text); err != nil {
		return 0, table.At(row.Line, column, fmt.Errorf("as a weight, %w; quote a name that holds the separator", err))
	}
	return weight, nil
}

// doubt returns a note if the first edge may have been a header.
func (l edgeList) doubt(firstComesAgain bool) []string {
	switch first := l.Head[0]; {
	case l.Header() != nil || len(l.Head) < 2:
	case l.StartsByCounting() && !l.SeparatedByBlanks():
		return []string{fmt.Sprintf("line %d was read as an edge from 0 to 1, but it may be the header that pandas writes: if so, change it to source,target", first.Line)}
	case !firstComesAgain && !l.IsNumber(first.Cells[0]):
		return []string{fmt.Sprintf("%.40q and %.40q, in line %d, occur nowhere else and were read as nodes: if they are a header, call them source and target",
			first.Cells[0], first.Cells[1], first.Line)}
	}
	return nil
}
