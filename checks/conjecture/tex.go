package conjecture

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// How tightly each kind of operator binds.
const (
	bindsAsOr = iota + 1
	bindsAsAnd
	bindsAsRelation
	bindsAsSum
	bindsAsProduct
	bindsAsSign
	bindsAsPower
	bindsAsAtom
)

var infixes = map[string]struct {
	tex   string
	binds int
}{
	"or": {`\quad\text{or}\quad`, bindsAsOr}, "||": {`\quad\text{or}\quad`, bindsAsOr},
	"and": {`\quad\text{and}\quad`, bindsAsAnd}, "&&": {`\quad\text{and}\quad`, bindsAsAnd},
	"<=": {`\le`, bindsAsRelation}, ">=": {`\ge`, bindsAsRelation}, "==": {"=", bindsAsRelation},
	"<": {"<", bindsAsRelation}, ">": {">", bindsAsRelation}, "!=": {`\ne`, bindsAsRelation},
	"+": {"+", bindsAsSum}, "-": {"-", bindsAsSum}, "*": {`\cdot`, bindsAsProduct},
}

// texOf sets an expression that has compiled, in parentheses if it binds less tightly than its place needs.
func texOf(node ast.Node, needed int) string {
	tex, binds := bareTeX(node)
	if binds < needed {
		return `\left(` + tex + `\right)`
	}
	return tex
}

func bareTeX(node ast.Node) (tex string, binds int) {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		return cmp.Or(variables[strings.ToLower(node.Value)].tex, upright(node.Value)), bindsAsPower
	case *ast.StringNode:
		return upright(node.Value), bindsAsAtom
	case *ast.FloatNode:
		if mantissa, exponent, scaled := strings.Cut(fmt.Sprint(node.Value), "e"); scaled {
			power, _ := strconv.Atoi(exponent) // Sprint wrote it
			return fmt.Sprintf(`%s \times 10^{%d}`, mantissa, power), bindsAsProduct
		}
	case *ast.UnaryNode:
		if isStatement(node) {
			return `\text{not}\;` + texOf(node.Node, bindsAsSign), bindsAsSign
		}
		return node.Operator + texOf(node.Node, bindsAsProduct), bindsAsSum
	case *ast.BinaryNode:
		return binaryTeX(node)
	case *ast.BuiltinNode:
		return callTeX(node.Name, node.Arguments), bindsAsPower
	case *ast.CallNode:
		return callTeX(node.Callee.String(), node.Arguments), bindsAsPower
	case *ast.ConditionalNode:
		return texOf(node.Exp1, bindsAsSum) + `\;\text{if}\;` + texOf(node.Cond, 0) + `,\;\text{else}\;` + texOf(node.Exp2, bindsAsSum), 0
	}
	return node.String(), bindsAsAtom
}

func binaryTeX(node *ast.BinaryNode) (tex string, binds int) {
	infix, known := infixes[node.Operator]
	switch {
	case node.Operator == "/":
		return `\frac{` + texOf(node.Left, 0) + `}{` + texOf(node.Right, 0) + `}`, bindsAsSign
	case !known:
		base := texOf(node.Left, bindsAsPower)
		if strings.Contains(base, " ") && !strings.HasPrefix(base, `\left(`) { // such as E S, whose square is not E S²
			base = `\left(` + base + `\right)`
		}
		return `{` + base + `}^{` + texOf(node.Right, 0) + `}`, bindsAsSign
	case infix.binds == bindsAsRelation && isStatement(node.Left) && node.Operator == "==":
		return texOf(node.Left, bindsAsRelation) + ` \iff ` + texOf(node.Right, bindsAsRelation), 0
	}
	return texOf(node.Left, infix.binds) + " " + infix.tex + " " + texOf(node.Right, infix.binds+1), infix.binds
}

func callTeX(name string, nodes []ast.Node) string {
	arguments := make([]string, len(nodes))
	for i, node := range nodes {
		arguments[i] = texOf(node, 0)
	}
	switch list := strings.Join(arguments, ", "); strings.ToLower(name) {
	case "sqrt":
		return `\sqrt{` + list + `}`
	case "abs":
		return `\left|` + list + `\right|`
	case "moment":
		return `\mathbb{E} S^{` + list + `}`
	default:
		return upright(name) + `\left(` + list + `\right)`
	}
}

func upright(name string) string { return `\text{` + strings.ReplaceAll(name, "_", " ") + `}` }
