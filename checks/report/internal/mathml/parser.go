package mathml

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is the part that a node plays, which decides its spaces and where a line may break.
type class int

const (
	ordinary class = iota
	relation
	sum // + or − between two terms
	product
	opening
	closing
	punctuation
	function // a name such as ln, whose scripts stand beside it
	limit    // lim or Σ, whose scripts stand below and above it
	gap      // between two equations
)

type node struct {
	markup string
	class  class
}

const nothing = "<mrow></mrow>"

func element(name string, children ...string) string {
	tag, _, _ := strings.Cut(name, " ")
	return "<" + name + ">" + strings.Join(children, "") + "</" + tag + ">"
}

func leaf(name, text string) string { return element(name, html.EscapeString(text)) }

// row joins nodes, with a thin space between a function's name and a letter beside it.
func row(nodes []node) string {
	var children []string
	named := func(n node) bool { return n.class == function || n.class == limit }
	for i, n := range nodes {
		if i > 0 {
			before := nodes[i-1]
			if named(before) && (n.class == ordinary || named(n)) || named(n) && (before.class == ordinary || before.class == closing) {
				children = append(children, space(thinSpace))
			}
		}
		children = append(children, n.markup)
	}
	if len(children) == 1 {
		return children[0]
	}
	return element("mrow", children...)
}

// parser reads TeX by recursive descent. Its first error empties the rest, which ends every loop.
type parser struct {
	rest string
	err  error
	// font is the command, such as \mathbb, whose argument is being read.
	font string
	// inScript tells that a script is being read, in which operators take no space.
	inScript bool
}

func (p *parser) fail(format string, values ...any) {
	p.rest = ""
	if p.err == nil {
		p.err = fmt.Errorf(format, values...)
	}
}

var (
	token  = regexp.MustCompile(`^(?s:\\[A-Za-z]+|\\.|.)`)
	number = regexp.MustCompile(`^\d+(?:\.\d+)?`)
	word   = regexp.MustCompile(`^[A-Za-z]+`)
)

// peek returns the next command or character, or nothing at the end.
func (p *parser) peek() string {
	p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	return token.FindString(p.rest)
}

func (p *parser) next() string {
	p.peek()
	return p.take(token)
}

func (p *parser) take(pattern *regexp.Regexp) string {
	taken := pattern.FindString(p.rest)
	p.rest = p.rest[len(taken):]
	return taken
}

func (p *parser) accept(wanted string) bool { return p.peek() == wanted && p.next() == wanted }

func (p *parser) expect(wanted string) {
	if !p.accept(wanted) {
		p.fail("%s is missing", wanted)
	}
}

// sequence reads up to the end of its group, or to one of the further ends.
func (p *parser) sequence(ends ...string) []node {
	var nodes []node
	for ends = append(ends, "", "}", `\right`, `\end`); !slices.Contains(ends, p.peek()); {
		n := p.scripts(p.atom())
		if follows := len(nodes) > 0 && slices.Contains([]class{ordinary, closing}, nodes[len(nodes)-1].class); n.class == sum && !follows {
			n = node{strings.Replace(n.markup, `form="infix"`, `form="prefix"`, 1), product} // a sign
		}
		if n.markup != "" {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// atom reads a number, a word in an upright font, or whatever [parser.single] does.
func (p *parser) atom() node {
	switch next := p.peek(); {
	case next == "^" || next == "_":
		return node{markup: nothing}
	case number.MatchString(next):
		return node{markup: leaf("mn", inFont(p.font, p.take(number)))}
	case word.MatchString(next) && slices.Contains(uprightFonts, p.font):
		return node{markup: upright(p.take(word))}
	}
	return p.single()
}

// single reads one character, one group, or one command with its arguments.
func (p *parser) single() node {
	next := p.next()
	first, _ := utf8.DecodeRuneInString(next)
	switch s, known := symbols[next]; {
	case next == "{":
		group := row(p.sequence())
		p.expect("}")
		return node{markup: group}
	case known:
		return p.symbol(s)
	case first == '\\':
		return p.command(next)
	case next == "" || strings.Contains("}^_&$#%", next):
		p.fail("an argument is missing, or %q is out of place", next)
		return node{}
	case unicode.IsDigit(first):
		return node{markup: leaf("mn", inFont(p.font, next))}
	}
	return p.symbol(symbol{text: next})
}

func (p *parser) argument() string { return cmp.Or(p.single().markup, nothing) }

func (p *parser) symbol(s symbol) node {
	first, _ := utf8.DecodeRuneInString(s.text)
	switch {
	case (s.class == function || s.class == limit) && unicode.IsLetter(first):
		return node{upright(s.text), s.class}
	case s.class == function || s.class == limit:
		return node{leaf(`mo movablelimits="false" lspace="0" rspace="0"`, s.text), s.class}
	case s.class == opening, s.class == closing, s.class != ordinary && p.inScript:
		return node{leaf(`mo stretchy="false" lspace="0" rspace="0"`, s.text), s.class}
	case s.class != ordinary:
		return node{leaf(`mo form="infix" stretchy="false"`, s.text), s.class}
	case !unicode.IsLetter(first), unicode.Is(unicode.Greek, first) && unicode.IsUpper(first), slices.Contains(uprightFonts, p.font):
		return node{markup: upright(s.text)}
	}
	return node{markup: leaf("mi", inFont(p.font, s.text))}
}

// upright has a row around it, without which Firefox spaces a word as an operator.
func upright(text string) string { return element("mrow", leaf(`mi mathvariant="normal"`, text)) }

// scripts attaches what follows a base: primes, a subscript and a superscript. A script that is a number is taken whole.
func (p *parser) scripts(base node) node {
	var below, above string
	stacked := base.class == limit
	for {
		switch {
		case p.accept(`\limits`):
			stacked = true
		case p.accept(`\nolimits`):
			stacked = false
		case p.accept("'"): // the glyph is raised already, and as a script it all but vanishes
			base.markup = element("mrow", base.markup, leaf("mtext", "′"))
		case below == "" && p.accept("_"):
			below = p.script()
		case above == "" && p.accept("^"):
			above = p.script()
		default:
			names := [...]string{"msub", "msup", "msubsup"}
			if stacked {
				names = [...]string{"munder", "mover", "munderover"}
			}
			if below+above != "" {
				base.markup = cmp.Or(base.markup, nothing)
			}
			switch {
			case below != "" && above != "":
				base.markup = element(names[2], base.markup, below, above)
			case above != "":
				base.markup = element(names[1], base.markup, above)
			case below != "":
				base.markup = element(names[0], base.markup, below)
			}
			return base
		}
	}
}

func (p *parser) script() string {
	outer := p.inScript
	p.inScript = true
	defer func() { p.inScript = outer }()
	return cmp.Or(p.atom().markup, nothing)
}
