package datafile

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// The names of a trace's columns, by their letters alone.
const (
	stepNames       = "step steps t iter iteration iterations it k epoch"
	runNames        = "run seed trial instance rep replicate"
	predictionNames = "predicted prediction se theory stateevolution"
	overlapNames    = "overlap m xs xsn"
	powerNames      = "power q xx xn selfoverlap"
)

const maxTraceCells = 1_000_000

// Trace is what a user's AMP recorded. Its runs have one length.
type Trace struct {
	Runs   [][]float64 // of the metric or, if there are Powers, of x·s/n
	Powers [][]float64 // ‖x‖²/n
	Notes  []string    // how the table was read
}

// ReadTrace reads the runs of a metric, such as "matrix-mse", from a text table or a .npy array. With no metric it
// takes the overlaps and powers if the header names both, and else the errors.
func ReadTrace(ctx context.Context, path, metric string) (*Trace, error) {
	sheet, err := ReadSheet(ctx, path, maxTraceCells)
	if err != nil {
		return nil, err
	}
	trace, err := traceOf(sheet, metric)
	if err != nil {
		return nil, errs.Input("%s: %v", path, err)
	}
	return trace, nil
}

func traceOf(sheet *Sheet, metric string) (*Trace, error) {
	t := &Trace{Notes: sheet.Notes}
	var steps, ids Column
	var measured []Column
	for i, c := range sheet.Columns {
		switch {
		case c.IsNamed(runNames) && allWhole(c.Values):
			ids = c
		case c.IsNamed(stepNames) || i == 0 && len(sheet.Columns) > 1 && countsUp(c.Values):
			steps = c
		case !c.IsNamed(predictionNames):
			measured = append(measured, c)
		}
	}
	rows, err := rowsByRun(sheet.Lines, steps.Values, ids.Values)
	if err != nil {
		return nil, err
	}
	length := len(slices.MinFunc(rows, func(a, b []int) int { return len(a) - len(b) }))
	if length*len(rows) < len(sheet.Lines) {
		t.Notes = append(t.Notes, fmt.Sprintf("the runs were cut to the shortest one's %d rows", length))
	}
	runsOf := func(columns []Column) (runs [][]float64) {
		for _, c := range columns {
			for _, own := range rows {
				run := make([]float64, length)
				for step := range run {
					run[step] = c.Values[own[step]]
				}
				runs = append(runs, run)
			}
		}
		return runs
	}
	chosen, powers, err := chooseColumns(measured, metric)
	if err != nil {
		return nil, err
	}
	if left := len(measured) - len(chosen) - len(powers); left > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("%d of the %d columns record something else, and were left out", left, len(measured)))
	}
	t.Runs, t.Powers = runsOf(chosen), runsOf(powers)
	if values := slices.Concat(t.Runs...); allWhole(values) && slices.Max(values) > 9 {
		return nil, errs.Input("line %d reads as whole numbers, perhaps split at a decimal comma: write the errors with decimal points", sheet.Lines[0])
	}
	if powers == nil && !steps.IsNamed(stepNames) && stepsRunAcross(t.Runs) {
		t.Notes = append(t.Notes, fmt.Sprintf("each row was taken for a run, of %d values", len(t.Runs)))
		t.Runs = transposed(t.Runs)
	}
	return t, nil
}

// rowsByRun returns the rows of each run in a column. Runs that share a column are told apart by their ids or,
// without those, by the steps' beginning again. Either may be nil.
func rowsByRun(lines []int, steps, ids []float64) (rows [][]int, err error) {
	if steps == nil && len(slices.Compact(slices.Clone(ids))) == len(lines) {
		ids = nil // each row is a run
	}
	runOfID, timesSeen := map[float64]int{}, map[float64]int{}
	for i, line := range lines {
		run := 0
		if ids != nil {
			if _, known := runOfID[ids[i]]; !known {
				runOfID[ids[i]] = len(rows)
			}
			run = runOfID[ids[i]]
		} else if steps != nil {
			run = timesSeen[steps[i]]
			timesSeen[steps[i]]++
		}
		if run == len(rows) {
			rows = append(rows, nil)
		}
		if steps != nil {
			if due := min(max(steps[0], 0), 1) + float64(len(rows[run])); steps[i] != due {
				return nil, errs.Input("line %d is step %v, where step %v belongs: give a row for every step, from the start", line, steps[i], due)
			}
		}
		rows[run] = append(rows[run], i)
	}
	return rows, nil
}

// chooseColumns returns the columns that hold runs, and the powers that go with them if they are overlaps.
func chooseColumns(columns []Column, metric string) (chosen, powers []Column, err error) {
	where := func(keep func(name string) bool) []Column {
		return slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return !keep(letters(c.Name)) })
	}
	among := func(names string) []Column {
		return where(func(name string) bool { return slices.Contains(strings.Fields(names), name) })
	}
	overlaps, powers := among(overlapNames), among(powerNames)
	if metric == "" && len(overlaps) > 0 && len(overlaps) == len(powers) {
		return overlaps, powers, nil
	}
	errorLike := where(func(name string) bool { return strings.Contains(name, "mse") || strings.Contains(name, "err") })
	candidates := [][]Column{among(letters(metric)), among("mse"), errorLike, columns}
	if letters(metric) == "overlap" {
		candidates = [][]Column{overlaps, columns}
	}
	best := slices.IndexFunc(candidates, func(c []Column) bool { return len(c) > 0 })
	if best < 0 {
		return nil, nil, errs.Input("no column holds errors: give one for each run")
	}
	chosen = candidates[best]
	for _, c := range chosen[1:] {
		// Runs of one code start alike, whatever they are called.
		if ratio := c.Values[0] / chosen[0].Values[0]; letters(c.Name) != letters(chosen[0].Name) && !(ratio > 0.5 && ratio < 2) {
			return nil, nil, errs.Input("the columns %.40q and %.40q seem to record different things: name the errors mse, or x·s/n and ‖x‖²/n overlap and power", chosen[0].Name, c.Name)
		}
	}
	return chosen, nil, nil
}

// letters returns a name's letters in lower case, so that "MSE_1" and "mse 2" are one name.
func letters(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }), ""))
}

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return value != math.Floor(value) })
}

// countsUp reports whole numbers that start from 0 or 1, and rise.
func countsUp(values []float64) bool {
	return allWhole(values) && (values[0] == 0 || values[0] == 1 && len(values) > 1) && (len(values) == 1 || values[1] > values[0])
}

func transposed(rows [][]float64) [][]float64 {
	columns := make([][]float64, len(rows[0]))
	for _, row := range rows {
		for i, value := range row {
			columns[i] = append(columns[i], value)
		}
	}
	return columns
}

// stepsRunAcross tells whether the rows are the runs, and not these columns. Along its steps a run is smooth and
// comes to rest; across independent runs it does neither.
func stepsRunAcross(columns [][]float64) bool {
	const smooth = 1.5
	if len(columns) == 1 || len(columns[0]) == 1 {
		return len(columns) > 1
	}
	across, acrossEnd := roughness(transposed(columns))
	down, downEnd := roughness(columns)
	return across < min(smooth, down) && acrossEnd < downEnd
}

// roughness returns von Neumann's ratio, of the squared differences of neighbours to the squared deviations from the
// mean, which is about 2 for independent values. It also returns the mean size of the lines' last difference.
func roughness(lines [][]float64) (ratio, lastDifference float64) {
	var neighbours, deviations float64
	for _, line := range lines {
		mean := stat.Mean(line, nil)
		for i, value := range line {
			difference, deviation := value-line[max(0, i-1)], value-mean
			neighbours += difference * difference
			deviations += deviation * deviation
		}
		lastDifference += math.Abs(line[len(line)-1]-line[len(line)-2]) / float64(len(lines))
	}
	return neighbours / deviations, lastDifference
}
