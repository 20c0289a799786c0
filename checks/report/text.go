package report

import (
	"cmp"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report/internal/mathml"
	"github.com/spikecheck/spikecheck/checks/report/internal/notation"
)

var betweenDollars = regexp.MustCompile(`\$[^$\s](?:[^$]*[^$\s])?\$`)

// inlineTeX finds what stands between dollar signs. To tell TeX from prices and shell variables, at least one such
// piece must have a command or a script.
func inlineTeX(text string) [][]int {
	pieces := betweenDollars.FindAllStringIndex(text, -1)
	if !slices.ContainsFunc(pieces, func(at []int) bool { return strings.ContainsAny(text[at[0]:at[1]], `\_^`) }) {
		return nil
	}
	return pieces
}

// setProse escapes text, and sets its formulas, scripts and numbers.
func setProse(text string) template.HTML {
	var set template.HTML
	done := 0
	for _, at := range inlineTeX(text) {
		if formula, err := mathml.Set(text[at[0]:at[1]], mathml.Inline); err == nil {
			set += markScripts(notation.PowersOfTen(text[done:at[0]])) + template.HTML(formula)
			done = at[1]
		}
	}
	return set + markScripts(notation.PowersOfTen(text[done:]))
}

// setFormula shows as code what is an expression, or TeX that cannot be set.
func setFormula(text string) template.HTML {
	if formula, err := mathml.Set(text, mathml.Display); err == nil {
		return template.HTML(formula)
	}
	return "<code>" + keepNumbersWhole(text) + "</code>"
}

// markScripts escapes text, and sets its subscripts and superscripts. A number stays on one line with its power.
func markScripts(text string) template.HTML {
	var marked strings.Builder
	runs := notation.Runs(text)
	for i := 0; i+1 < len(runs); i += 2 { // a baseline, and the script on it
		before, base := runs[i].Text, finalNumber.FindString(runs[i].Text)
		script := fmt.Sprintf("<%[1]s>%[2]s</%[1]s>", scriptTags[runs[i+1].Level], template.HTMLEscapeString(runs[i+1].Text))
		if base != "" {
			script = string(unbroken(base, script))
		}
		marked.WriteString(string(keepNumbersWhole(strings.TrimSuffix(before, base))) + script)
	}
	return template.HTML(marked.String()) + keepNumbersWhole(runs[len(runs)-1].Text)
}

const numberPattern = `[−-]?\d+(?:[./]\d+)?(?:[eE][+−-]?\d+|×10)?`

var (
	scriptTags  = map[notation.Level]string{notation.Subscript: "sub", notation.Superscript: "sup"}
	anyNumber   = regexp.MustCompile(numberPattern)
	finalNumber = regexp.MustCompile(numberPattern + `$`)
)

// keepNumbersWhole escapes text, and marks each number in which a line might break: in a long word, or at a hyphen.
func keepNumbersWhole(text string) template.HTML {
	const longWord = 16
	var marked strings.Builder
	for word := range strings.SplitAfterSeq(text, " ") {
		done := 0
		if len(word) > longWord || strings.Contains(word, "-") {
			for _, at := range anyNumber.FindAllStringIndex(word, -1) {
				if number := word[at[0]:at[1]]; len(number) > 1 {
					marked.WriteString(template.HTMLEscapeString(word[done:at[0]]) + string(unbroken(number, "")))
					done = at[1]
				}
			}
		}
		marked.WriteString(template.HTMLEscapeString(word[done:]))
	}
	return template.HTML(marked.String())
}

// unbroken keeps a number and the markup of its script on one line. One that is too long for a phone scrolls.
func unbroken(number, script string) template.HTML {
	const longestOnAPhone = 28
	class := "number"
	if len(number) > longestOnAPhone {
		class = "number long"
	}
	return template.HTML(`<span class="` + class + `">` + number + script + "</span>")
}

// deviationText has two digits, or as many as it takes to show on which side of 1 a deviation lies.
func deviationText(x float64) string {
	if x > 0 && x < 0.001 {
		return "< 0.001"
	}
	digits := 2
	for x != 1 && notation.Number(x, digits) == "1" {
		digits++
	}
	return notation.Number(x, digits)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// priorNames lets a prior with many atoms stand once in the page, as a shell variable, and by its name elsewhere.
type priorNames struct {
	Definitions     []string
	prose, commands *strings.Replacer
}

func nameLongPriors(claims []evidence.Claim) *priorNames {
	const longestInPlace = 100
	var long []string
	for _, claim := range claims {
		for _, c := range claim.Cases {
			if len(c.Prior) > longestInPlace {
				long = append(long, c.Prior)
			}
		}
	}
	long = distinct(long)
	slices.SortStableFunc(long, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // one may begin another
	var (
		names           priorNames
		prose, commands []string
	)
	for i, text := range long {
		name, quoted := fmt.Sprint("P", i+1), shellquote.Join(text)
		names.Definitions = append(names.Definitions, name+"="+quoted)
		prose, commands = append(prose, text, name), append(commands, quoted, `"$`+name+`"`)
	}
	names.prose, names.commands = strings.NewReplacer(prose...), strings.NewReplacer(commands...)
	return &names
}

func (n *priorNames) inProse(text string) string { return n.prose.Replace(text) }

func (n *priorNames) inCommand(text string) string { return n.commands.Replace(text) }
