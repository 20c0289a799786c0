package datafile

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// The names that mark a prior's columns.
const (
	valueNames    = "value values atom atoms x s mean level location support"
	massNames     = "mass masses probability probabilities prob probs p pmf share fraction proportion"
	countNames    = "count counts n"
	weightNames   = "weight weights w frequency frequencies freq percent percentage pct"
	varianceNames = "variance variances var"
)

// maxPriorCells leaves room for repeated values and for notes beside the most atoms that a prior may have.
const maxPriorCells = 20 * spec.MaxComponents

// ReadPrior turns a table of values with masses or counts into the text of the prior, digit for digit. The notes
// say what was skipped.
func ReadPrior(ctx context.Context, path string) (text string, notes []string, err error) {
	p, err := read(ctx, path, func(s source) (priorFile, error) { return s.prior() })
	return p.text, p.notes, err
}

type priorFile struct {
	text  string
	notes []string
}

func (s source) prior() (priorFile, error) {
	t, err := s.table()
	if err != nil {
		return priorFile{}, err
	}
	t.FindHeader()
	sheet, err := readCells(t, maxPriorCells)
	if err != nil {
		return priorFile{}, err
	}
	p := priorTable{t.Notation, sheet.Lines, sheet.Columns}
	text, err := p.text()
	if t.StartsByCounting() && t.Width == 2 {
		switch headless, headlessErr := p.withoutFirstRow().text(); {
		case headlessErr == nil && err == nil:
			return priorFile{}, ambiguousHeader(p.lines[0])
		case headlessErr == nil:
			return priorFile{headless, append(sheet.Notes, fmt.Sprintf("line %d, \"0,1\", was taken for a header", p.lines[0]))}, nil
		}
	}
	return priorFile{text, sheet.Notes}, err
}

func ambiguousHeader(line int) error {
	return errs.Input("line %d is ambiguous: 0,1 may be the header that pandas writes, or the value 0 counted once: "+
		"put the header value,count in its place, or above it", line)
}

type priorTable struct {
	table.Notation
	lines   []int
	columns []Column
}

func (p priorTable) withoutFirstRow() priorTable {
	p.lines, p.columns = p.lines[1:], slices.Clone(p.columns)
	for i := range p.columns {
		p.columns[i].cells = p.columns[i].cells[1:]
	}
	return p
}

// take removes and returns the first column that has one of the names, trying each list in turn.
func (p *priorTable) take(lists ...string) *Column {
	for _, names := range lists {
		if i := slices.IndexFunc(p.columns, func(c Column) bool { return c.IsNamed(names) }); i >= 0 {
			found := p.columns[i]
			p.columns = slices.Concat(p.columns[:i], p.columns[i+1:])
			return &found
		}
	}
	return nil
}

// roles finds the columns by name, and else by order. There may be no variances.
func (p priorTable) roles() (values, masses, variances *Column, err error) {
	count := len(p.columns)
	values, masses, variances = p.take(valueNames), p.take(countNames, massNames, weightNames), p.take(varianceNames)
	if p.take("sd std stdev sigma") != nil {
		return nil, nil, nil, errs.Input("a column holds standard deviations: give their squares, and name the column variance")
	}
	switch rest := p.columns; {
	case values != nil && masses != nil:
	case values == nil && masses == nil && len(rest) == 2:
		values, masses = &rest[0], &rest[1]
	case values != nil && len(rest) == 1:
		masses = &rest[0]
	case masses != nil && len(rest) == 1:
		values = &rest[0]
	default:
		err = errs.Input("found %d column(s) of numbers: give two, values and then masses or counts, or name them value and mass", count)
	}
	return values, masses, variances, err
}

func (p priorTable) text() (string, error) {
	values, masses, variances, err := p.roles()
	if err != nil {
		return "", err
	}
	shares, err := p.shares(*masses)
	if err != nil {
		return "", err
	}
	kind, entries := "atoms:", make([]string, len(p.lines))
	for i := range p.lines {
		place, _, err := p.number(*values, i)
		if err != nil {
			return "", err
		}
		if variances != nil && len(variances.cells[i]) > 0 {
			variance, _, err := p.number(*variances, i)
			if err != nil {
				return "", err
			}
			kind, place = "mixture:", "normal("+place+","+variance+")"
		}
		entries[i] = place + "=" + shares[i]
	}
	text := kind + strings.Join(entries, ",")
	_, err = spec.Parse(text)
	return text, err
}

// shares returns the masses as the parser reads them. Counts and weights are divided by their sum. Masses are
// not, so that a lost row shows.
func (p priorTable) shares(masses Column) ([]string, error) {
	shares, total, whole := make([]string, len(p.lines)), new(big.Rat), true
	for i, line := range p.lines {
		text, value, err := p.number(masses, i)
		switch {
		case err != nil:
			return nil, err
		case value.Sign() < 0:
			return nil, table.At(line, masses.place, errs.Input("the mass is %s: give 0 or more, with the values in the first column", text))
		case !value.IsInt() && masses.IsNamed(countNames):
			return nil, table.At(line, masses.place, errs.Input("the count is %s: give a whole number, or name the column weight", text))
		}
		shares[i], whole = text, whole && value.IsInt()
		total.Add(total, value)
	}
	const rounding = 1e-3 // by which shares, or percentages, may miss their total
	sum, _ := total.Float64()
	switch {
	case sum == 0:
		return nil, errs.Input("every mass is 0: give masses that sum to 1, or counts")
	case whole || masses.IsNamed(weightNames) || math.Abs(sum-100) <= 100*rounding:
		for i := range shares {
			shares[i] += "/" + plain(total)
		}
	case math.Abs(sum-1) > rounding:
		return nil, errs.Input("the masses in column %d sum to %.6g: make them sum to 1, or name the column weight to have them scaled", masses.place+1, sum)
	}
	return shares, nil
}

// number reads a decimal, a percentage or a fraction, exactly.
func (p priorTable) number(c Column, row int) (text string, value *big.Rat, err error) {
	written, divisor := c.cells[row], "1"
	if percent, found := strings.CutSuffix(written, "%"); found {
		written, divisor = percent, "100"
	} else if table.IsFraction(written) {
		written, divisor, _ = strings.Cut(written, "/")
	}
	var parts [2]*big.Rat
	for k, part := range []string{written, divisor} {
		decimal, err := p.Decimal(strings.TrimSpace(part))
		if err != nil {
			return "", nil, table.At(p.lines[row], c.place, err)
		}
		rounded, _ := strconv.ParseFloat(decimal, 64)
		if rounded == 0 {
			decimal = "0" // spares big.Rat an exponent such as e-999999999
		}
		if !(math.Abs(rounded) <= math.MaxFloat64) || k == 1 && rounded == 0 || len(decimal) > 100 {
			return "", nil, table.At(p.lines[row], c.place, errs.Input("the cell is %.40q: give a finite number of at most 100 digits", c.cells[row]))
		}
		parts[k], _ = new(big.Rat).SetString(decimal)
	}
	value = parts[0].Quo(parts[0], parts[1])
	return plain(value), value, nil
}

// plain writes an exact number in one way, however the file spelt it.
func plain(x *big.Rat) string {
	rounded, _ := x.Float64()
	if x.IsInt() && math.Abs(rounded) < 1e15 {
		return x.RatString()
	}
	if places, finite := x.FloatPrec(); finite {
		digits := len(strings.Trim(x.FloatString(places), "-0."))
		return new(big.Float).SetPrec(1024).SetRat(x).Text('g', digits)
	}
	return "(" + x.RatString() + ")"
}
