package chart

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// CSV writes the figure's data, one point a row: its series, x, y and the standard error of y.
func CSV(w io.Writer, figure evidence.Figure) error {
	return Table(w, func(yield func([]any) bool) {
		more := yield([]any{"series", cmp.Or(figure.X.Label, "x"), cmp.Or(figure.Y.Label, "y"), "standard_error"})
		for _, s := range figure.Series {
			for i := 0; more && i < len(s.X); i++ {
				spread := math.NaN()
				if i < len(s.Error) {
					spread = s.Error[i]
				}
				more = yield([]any{s.Name, s.X[i], s.Y[i], spread})
			}
		}
	})
}

// Table writes rows as CSV. A float64 keeps all its digits, and leaves its cell empty if it is not finite.
// A string that a spreadsheet would run as a formula gets an apostrophe in front.
func Table(w io.Writer, rows iter.Seq[[]any]) error {
	table := csv.NewWriter(w)
	var cells []string
	for row := range rows {
		cells = cells[:0]
		for _, value := range row {
			cells = append(cells, cell(value))
		}
		if err := table.Write(cells); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}

func cell(value any) string {
	switch value := value.(type) {
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return ""
		}
		return strconv.FormatFloat(value, 'g', -1, 64)
	case string:
		if strings.IndexAny(strings.TrimSpace(value), "=+-@") == 0 {
			return "'" + value
		}
	}
	return fmt.Sprint(value)
}
