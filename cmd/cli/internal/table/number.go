package table

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// findMark takes the decimal mark from the first number that can be read only one way: 0,25 can, 1,234 cannot.
func (d *Dialect) findMark(rows []Row) {
	for _, row := range slices.Backward(rows) {
		for _, cell := range row.Cells {
			if !bytes.ContainsAny(cell, ".,") {
				continue
			}
			_, asPoint := Dialect{mark: '.', markKnown: true}.Decimal(bytes.TrimSuffix(cell, []byte("%")))
			_, asComma := Dialect{mark: ',', markKnown: true}.Decimal(bytes.TrimSuffix(cell, []byte("%")))
			if (asPoint == nil) != (asComma == nil) {
				if d.markKnown = true; asComma == nil {
					d.mark = ','
				}
				return
			}
		}
	}
}

// Decimal returns a cell's number as [strconv.ParseFloat] reads it, with all its digits. NaN and Inf are numbers.
func (d Dialect) Decimal(cell []byte) (string, error) {
	if len(cell) == 0 {
		return "", errs.Input("the cell is empty: fill it in")
	}
	text := strings.ReplaceAll(strings.ToLower(string(cell)), "−", "-")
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
	if text = text[:len(text)-len(unsigned)] + whole; marked {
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
	return digits, strings.Trim(digits, "0123456789") == "" && !slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 })
}

// Number returns the float64 nearest to a cell's number.
func (d Dialect) Number(cell []byte) (float64, error) {
	text, err := d.Decimal(cell)
	value, _ := strconv.ParseFloat(text, 64) // past float64's range it is ±Inf
	return value, err
}

// IsNumber reports whether a cell is meant as a number: it is one, or it marks a missing one.
func (d Dialect) IsNumber(cell []byte) bool {
	if _, plain := d.Float(cell); plain || IsFraction(cell) {
		return true
	}
	if d.markKnown = true; bytes.HasPrefix(cell, []byte("#")) && bytes.ContainsAny(cell, "/!?") {
		return true
	}
	_, err := d.Decimal(bytes.TrimSpace(bytes.TrimSuffix(cell, []byte("%"))))
	return err == nil || slices.Contains([]string{"na", "n/a", "null", "none"}, strings.ToLower(string(cell)))
}

// IsFraction reports a cell such as -1/3.
func IsFraction(cell []byte) bool {
	top, bottom, _ := bytes.Cut(bytes.TrimPrefix(cell, []byte("-")), []byte("/"))
	return len(top) > 0 && len(bottom) > 0 && len(bytes.Trim(top, "0123456789 "))+len(bytes.Trim(bottom, "0123456789 ")) == 0
}

// At says where in a table an error lies. The column counts from 0 and is printed from 1.
func At(line, column int, err error) error {
	return errs.Input("line %d, column %d: %v", line, column+1, err)
}
