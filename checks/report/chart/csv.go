package chart

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// CSV writes the figure's data, one point a row: its series, x, y and the standard error of y.
// The two edges of each region follow as series, and then each mark with its x.
func CSV(w io.Writer, figure evidence.Figure) error {
	return Table(w, func(add func(...any)) {
		add("series", cmp.Or(figure.X.Label, "x"), cmp.Or(figure.Y.Label, "y"), "standard_error")
		for _, s := range withEdges(figure) {
			for i, x := range s.X {
				if math.IsNaN(x) {
					continue // a gap between two stretches
				}
				spread := math.NaN()
				if i < len(s.Error) {
					spread = s.Error[i]
				}
				add(s.Name, x, s.Y[i], spread)
			}
		}
		for _, m := range figure.Marks {
			add(m.Name, float64(m.X), math.NaN(), math.NaN())
		}
	})
}

// withEdges returns the figure's series, and the edges of its regions as further ones.
func withEdges(figure evidence.Figure) []evidence.Series {
	series := slices.Clone(figure.Series)
	for _, r := range figure.Regions {
		n, name := regionLength(r), strings.TrimSuffix(r.Name+", "+r.Group, ", ")
		series = append(series,
			evidence.Series{Name: name + ", low", X: r.X[:n], Y: r.Low[:n]},
			evidence.Series{Name: name + ", high", X: r.X[:n], Y: r.High[:n]})
	}
	return series
}

// Table writes the rows that fill adds as CSV. A float64 keeps all its digits, and leaves its cell empty if it
// is not finite. A string that a spreadsheet would run as a formula gets an apostrophe in front.
func Table(w io.Writer, fill func(add func(row ...any))) error {
	table := csv.NewWriter(w)
	var cells []string
	fill(func(row ...any) {
		cells = cells[:0]
		for _, value := range row {
			cells = append(cells, cell(value))
		}
		_ = table.Write(cells) // a failure stays in table.Error
	})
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
