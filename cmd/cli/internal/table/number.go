package table

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Notation is how a table writes its numbers.
type Notation struct {
	mark      byte // the decimal mark
	markKnown bool // some number in the head can be read with this mark only
}

// guessNotation takes the decimal mark from the last number that can be read only one way: 0,25 can, 1,234 cannot.
func guessNotation(rows []Row) Notation {
	for _, row := range slices.Backward(rows) {
		for _, cell := range row.Cells {
			if asPoint, asComma := isNumberIn('.', cell), isNumberIn(',', cell); asPoint && !asComma {
				return Notation{'.', true}
			} else if asComma && !asPoint {
				return Notation{',', true}
			}
		}
	}
	return Notation{mark: '.'}
}

// isNumberIn reports whether a cell is a number or a percentage, given the decimal mark.
func isNumberIn(mark byte, cell string) bool {
	_, err := Notation{mark, true}.Decimal(strings.TrimSpace(strings.TrimSuffix(cell, "%")))
	return err == nil
}

// Decimal returns a cell's number as [strconv.ParseFloat] reads it, with all its digits. NaN and Inf are numbers.
func (d Notation) Decimal(cell string) (string, error) {
	if cell == "" {
		return "", errs.Input("the cell is empty: fill it in")
	}
	text := strings.ReplaceAll(strings.ToLower(cell), "−", "-")
	if text == "-nan" { // as C prints it
		text = "nan"
	}
	unsigned := strings.TrimLeft(text, "+-")
	whole, fraction, marked := strings.Cut(unsigned, string(d.mark))
	if digits, grouped := ungroup(whole); grouped {
		if !d.markKnown && strings.Count(whole, ",") == 1 {
			return "", errs.Input("%.40q may have a decimal comma or a thousands comma: save the numbers with decimal points and no thousands marks", cell)
		}
		whole = digits
	} else if strings.Contains(whole, ".") {
		return "", errs.Input("%.40q is not written like the other numbers, which have decimal commas: use one decimal mark", cell)
	}
	text = text[:len(text)-len(unsigned)] + whole
	if marked {
		text += "." + fraction
	}
	if _, err := strconv.ParseFloat(text, 64); err != nil && !errors.Is(err, strconv.ErrRange) || strings.ContainsAny(text, "x_") {
		return "", errs.Input("%.40q is not a number: write a plain decimal such as -0%c25", cell, d.mark)
	}
	return text, nil
}

// ungroup returns the digits of a whole number that is written in groups of three.
func ungroup(text string) (digits string, grouped bool) {
	at := strings.IndexAny(text, ",.' \u00a0\u202f")
	if at < 1 || at > 3 || text[0] == '0' {
		return "", false
	}
	groups := strings.Split(text, string([]rune(text[at:])[0]))
	digits = strings.Join(groups, "")
	return digits, IsDigits(digits) && !slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 })
}

// Number returns the float64 nearest to a cell's number.
func (d Notation) Number(cell string) (float64, error) {
	if value, err := strconv.ParseFloat(cell, 64); err == nil && d.mark == '.' {
		return value, nil
	}
	text, err := d.Decimal(cell)
	value, _ := strconv.ParseFloat(text, 64) // past float64's range it is ±Inf
	return value, err
}

// IsNumber reports whether a cell is meant as a number: it is one, or it marks a missing one.
func (d Notation) IsNumber(cell string) bool {
	return isNumberIn(d.mark, cell) || IsFraction(cell) || IsMissing(cell)
}

// HasNumber reports whether any cell of a row is meant as a number.
func (d Notation) HasNumber(row Row) bool { return slices.ContainsFunc(row.Cells, d.IsNumber) }

// IsMissing reports a mark that R, NumPy or a spreadsheet writes for a missing number.
func IsMissing(cell string) bool {
	isSpreadsheetError := strings.HasPrefix(cell, "#") && strings.ContainsAny(cell, "/!?")
	return isSpreadsheetError || slices.Contains([]string{"na", "nan", "n/a", "null", "none"}, strings.ToLower(cell))
}

// IsDigits reports a cell that holds digits and nothing else.
func IsDigits(cell string) bool {
	return cell != "" && !strings.ContainsFunc(cell, func(c rune) bool { return c < '0' || c > '9' })
}

// IsFraction reports a cell such as -1/3.
func IsFraction(cell string) bool {
	top, bottom, _ := strings.Cut(strings.TrimPrefix(cell, "-"), "/")
	return IsDigits(strings.TrimSpace(top)) && IsDigits(strings.TrimSpace(bottom))
}

// Counts reports whether the cells are first, first + 1, and so on, in plain digits.
func Counts(cells []string, first int) bool {
	for i, cell := range cells {
		if cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return len(cells) > 0
}

// At says where in a table an error lies. The column counts from 0 and is printed from 1.
func At(line, column int, err error) error {
	return errs.Input("line %d, column %d: %v", line, column+1, err)
}
