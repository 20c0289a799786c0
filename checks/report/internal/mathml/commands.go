package mathml

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const thinSpace = 0.1667 // em

var (
	spaces  = map[string]float64{`\,`: thinSpace, `\:`: 0.2222, `\;`: 0.2778, `\ `: 0.3333, `\quad`: 1}
	accents = map[string]string{
		`\hat`: "ˆ", `\widehat`: "ˆ", `\tilde`: "˜", `\widetilde`: "˜", `\bar`: "¯", `\overline`: "‾", `\dot`: "˙", `\ddot`: "¨", `\vec`: "→",
	}
	// ignored commands only adjust sizes and spaces.
	ignored = regexp.MustCompile(`^\\(?:!|[bB]igg?[lrm]?|displaystyle|textstyle|nonumber)$`)
	// environments are tables, between these brackets.
	environments = map[string][2]string{
		"cases": {"{", ""}, "pmatrix": {"(", ")"}, "bmatrix": {"[", "]"}, "vmatrix": {"|", "|"},
		"matrix": {}, "aligned": {}, "align": {}, "align*": {}, "gathered": {}, "split": {},
	}
	plainText = regexp.MustCompile(`^(?:[^{}\\$]|\\[_%&#$ ])*`)
)

func space(em float64) string { return element(fmt.Sprintf(`mspace width="%vem"`, em)) }

// command reads the arguments of a command that is no symbol.
func (p *parser) command(name string) node {
	switch name {
	case `\frac`, `\dfrac`, `\tfrac`:
		return node{markup: element("mfrac", p.argument(), p.argument())}
	case `\binom`:
		return node{markup: fenced("(", element(`mfrac linethickness="0"`, p.argument(), p.argument()), ")")}
	case `\sqrt`:
		return node{markup: p.root()}
	case `\left`:
		left, inner := p.delimiter(), row(p.sequence())
		p.expect(`\right`)
		return node{markup: fenced(left, inner, p.delimiter())}
	case `\middle`:
		return node{markup: fence(p.delimiter())}
	case `\text`, `\textrm`, `\mbox`:
		return node{markup: leaf("mtext", strings.ReplaceAll(p.text(), " ", "\u00a0"))}
	case `\operatorname`:
		if p.accept("*") {
			return node{p.argumentIn(`\mathrm`), limit}
		}
		return node{p.argumentIn(`\mathrm`), function}
	case `\rm`:
		outer := p.font
		p.font = `\mathrm`
		defer func() { p.font = outer }()
		return node{markup: row(p.sequence())}
	case `\begin`:
		return node{markup: p.table()}
	case `\qquad`, `\\`:
		return node{space(2), gap}
	}
	switch {
	case ignored.MatchString(name):
		return node{}
	case spaces[name] > 0:
		return node{markup: space(spaces[name])}
	case accents[name] != "":
		return node{markup: element(`mover accent="true"`, p.argument(), leaf("mo", accents[name]))}
	case slices.Contains(uprightFonts, name) || alphabets[name] != alphabet{}:
		return node{markup: p.argumentIn(name)}
	}
	p.fail("%s is not known", name)
	return node{}
}

func (p *parser) argumentIn(font string) string {
	outer := p.font
	p.font = font
	defer func() { p.font = outer }()
	return p.argument()
}

func (p *parser) root() string {
	if !p.accept("[") {
		return element("msqrt", p.argument())
	}
	index := row(p.sequence("]"))
	p.expect("]")
	return element("mroot", p.argument(), index)
}

// text reads an argument that is words.
func (p *parser) text() string {
	p.expect("{")
	words := p.take(plainText)
	p.expect("}")
	return strings.ReplaceAll(words, `\`, "")
}

// delimiter reads the bracket after \left or \right, which is nothing for a full stop.
func (p *parser) delimiter() string {
	next := p.next()
	s, known := symbols[next]
	if !known && next != "." {
		p.fail("%q is not a bracket", next)
	}
	return s.text
}

func fence(bracket string) string {
	if bracket == "" {
		return ""
	}
	return leaf(`mo form="prefix" stretchy="true" symmetric="true" lspace="0" rspace="0"`, bracket)
}

func fenced(left, inner, right string) string {
	return element("mrow", fence(left), inner, fence(right))
}

// table reads an environment, after its \begin.
func (p *parser) table() string {
	name := p.text()
	brackets, known := environments[name]
	if !known {
		p.fail("the environment %q is not known", name)
	}
	var rows []string
	for more := true; more; more = p.accept(`\\`) {
		var cells []string
		for more := true; more; more = p.accept("&") {
			cells = append(cells, element("mtd", row(p.sequence("&", `\\`))))
		}
		rows = append(rows, element("mtr", cells...))
	}
	p.expect(`\end`)
	if p.text() != name {
		p.fail("the environment %q does not end", name)
	}
	return fenced(brackets[0], element("mtable", rows...), brackets[1])
}
