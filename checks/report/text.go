package report

import (
	"cmp"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report/internal/notation"
)

// markScripts escapes text, and sets its subscripts and superscripts.
func markScripts(text string) template.HTML {
	var marked strings.Builder
	for _, run := range notation.Runs(text) {
		format := [...]string{notation.Baseline: "%s", notation.Subscript: "<sub>%s</sub>", notation.Superscript: "<sup>%s</sup>"}[run.Level]
		fmt.Fprintf(&marked, format, template.HTMLEscapeString(run.Text))
	}
	return template.HTML(marked.String())
}

// A number with more digits is one to copy, and one after a colon or an equals sign is part of a prior.
var shortScientific = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[ (])([+−-]?\d(?:\.\d{1,5})?)e(?:\+|(-))0*(\d+)\b`)
})

// withPowersOfTen turns 2.5e-07 into 2.5×10^−7.
func withPowersOfTen(text string) string {
	if !strings.Contains(text, "e-") && !strings.Contains(text, "e+") {
		return text
	}
	return shortScientific().ReplaceAllStringFunc(text, func(number string) string {
		part := shortScientific().FindStringSubmatch(number)
		mantissa := part[2] + "×"
		if part[2] == "1" {
			mantissa = ""
		}
		return part[1] + strings.ReplaceAll(mantissa+"10^"+part[3]+part[4], "-", "−")
	})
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
