// Package notation finds the subscripts and superscripts in plain text, and writes numbers as a paper does.
package notation

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Level is where a run of text stands.
type Level int

// The levels.
const (
	Baseline Level = iota
	Subscript
	Superscript
)

// Run is a stretch of text on one level.
type Run struct {
	Text  string
	Level Level
}

// A subscript hangs on a single letter, so that delta_amp stays as it is. Each kind of script has a
// bracketed form and a bare one.
var script = regexp.MustCompile(`(?:^|[^\pL_]|[Δλγ])\pL(_)(?:\{([^{}]{1,20})\}|([\pL\d]+(?:,[A-Za-z\d]\b)*))` +
	`|[\pL\d)\]](\^)(?:[({]([^(){}]{1,20})[)}]|([−+-]?(?:\d+(?:\.\d+)?|[½¼]|\pL)))`)

// Runs splits text such as "Δ_AMP" or "n^−½" by level, and drops the marks.
func Runs(text string) []Run {
	var runs []Run
	for strings.ContainsAny(text, "_^") {
		match := script.FindStringSubmatchIndex(text)
		if match == nil {
			break
		}
		level, groups := Subscript, match[2:8]
		if groups[0] < 0 {
			level, groups = Superscript, match[8:14]
		}
		body := text[max(groups[2], groups[4]):max(groups[3], groups[5])]
		runs, text = append(runs, Run{text[:groups[0]], Baseline}, Run{body, level}), text[match[1]:]
	}
	return append(runs, Run{text, Baseline})
}

// Number writes x to at most so many significant digits, with a true minus sign and a power of ten that [Runs] raises.
func Number(x float64, digits int) string {
	switch {
	case math.IsNaN(x):
		return "missing"
	case math.IsInf(x, 0):
		return strings.NewReplacer("+", "", "-", "−", "Inf", "∞").Replace(strconv.FormatFloat(x, 'g', -1, 64))
	case x == 0:
		return "0"
	}
	if rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64); err == nil {
		x = rounded
	}
	text := strconv.FormatFloat(x, 'g', -1, 64)
	if mantissa, exponent, found := strings.Cut(text, "e"); found {
		power, _ := strconv.Atoi(exponent)
		text = strings.TrimPrefix(" "+mantissa+"×10^"+strconv.Itoa(power), " 1×")
	}
	return strings.ReplaceAll(strings.TrimSpace(text), "-", "−")
}

// scientific leaves out a number after a colon or an equals sign, which is part of a prior.
var scientific = regexp.MustCompile(`(^|[ (\[])([+−-]?\d(?:\.\d{1,15})?)e(?:\+|(-))0*(\d+)\b`)

// PowersOfTen turns 2.5e-07 into 2.5×10^−7.
func PowersOfTen(text string) string {
	if !strings.Contains(text, "e-") && !strings.Contains(text, "e+") {
		return text
	}
	return scientific.ReplaceAllStringFunc(text, func(number string) string {
		part := scientific.FindStringSubmatch(number)
		mantissa := part[2] + "×"
		if part[2] == "1" {
			mantissa = ""
		}
		return part[1] + strings.ReplaceAll(mantissa+"10^"+part[3]+part[4], "-", "−")
	})
}
