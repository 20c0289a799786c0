// Package mathml sets the common part of TeX's mathematics as MathML.
//
// All markup comes from this package's own tables, and every character of a formula is escaped, so that a
// formula may come from anyone.
package mathml

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// longest bounds a formula in bytes, and with it the depth of the parser.
const longest = 4000

// expression matches what programs write and TeX does not: words, and operators such as <= and *.
var expression = regexp.MustCompile(`[A-Za-z]{2}|[<>=!]=|&&|\|\||\*|\^[(-]`)

// Style is how much room a formula takes.
type Style bool

// The styles: in a line of text, or on a line of its own.
const (
	Inline  Style = false
	Display Style = true
)

// Set returns the formula as HTML. It is an error if the formula is a program's expression, such as
// "delta_rs <= 2 * v", or uses TeX that this package does not know.
//
// MathML does not break lines. So the result is a span for each equation, in it a span from each relation to the
// next, and in that a math element for each term. As inline blocks they break in that order.
func Set(formula string, style Style) (string, error) {
	if len(formula) > longest {
		return "", errors.New("the formula is too long")
	}
	tex := withoutDelimiters(formula)
	if tex == strings.TrimSpace(formula) && !strings.ContainsAny(tex, `\{`) && expression.MatchString(tex) {
		return "", errors.New("the formula is not TeX")
	}
	p := parser{rest: tex}
	nodes := p.sequence()
	if p.rest != "" {
		p.fail("%.20q is out of place", p.rest)
	}
	if p.err != nil {
		return "", p.err
	}
	var set strings.Builder
	for _, equation := range splitBefore(nodes, gap) {
		set.WriteString(`<span class="equation">`)
		for _, side := range splitBefore(equation, relation) {
			set.WriteString("<span>")
			for _, term := range splitBefore(side, sum) {
				fmt.Fprintf(&set, `<math displaystyle="%t">%s</math><wbr>`, style, row(term))
			}
			set.WriteString("</span>")
		}
		set.WriteString("</span>")
	}
	return set.String(), nil
}

func withoutDelimiters(formula string) string {
	formula = strings.TrimSpace(formula)
	for _, pair := range [][2]string{{"$$", "$$"}, {"$", "$"}, {`\[`, `\]`}, {`\(`, `\)`}} {
		if inner, opens := strings.CutPrefix(formula, pair[0]); opens && strings.HasSuffix(inner, pair[1]) {
			return strings.TrimSuffix(inner, pair[1])
		}
	}
	return formula
}

// splitBefore cuts before each node of a class that stands outside all brackets. A gap is used up by its cut.
func splitBefore(nodes []node, at class) [][]node {
	var parts [][]node
	depth := 0
	for i, n := range nodes {
		cut := n.class == at && depth <= 0
		if i == 0 || cut {
			parts = append(parts, nil)
		}
		if !cut || at != gap {
			parts[len(parts)-1] = append(parts[len(parts)-1], n)
		}
		depth += map[class]int{opening: 1, closing: -1}[n.class]
	}
	return parts
}
