package conjecture

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Package expr parses an expression, and nothing of its library runs. What is compiled here has no loop and no way
// out to the system, so these limits bound all that an expression can do.
const (
	maxLength = 2000
	maxNodes  = 1000
)

type (
	quantity  func(*point) number
	statement func(*point) truth
)

// compiler turns the expressions of one claim into functions, and notes what they need.
type compiler struct {
	uses   checks.Fields
	solved bool

	nodes int
	err   error // the first
}

// parse reads a text with one of the compiler's methods, and returns its TeX as well.
func parse[F any](c *compiler, text string, compile func(ast.Node) F) (function F, tex string, err error) {
	if len(text) > maxLength {
		return function, "", errs.Limit("the expression has %d characters, and the limit is %d: split it", len(text), maxLength)
	}
	tree, err := parser.Parse(respelling.Replace(text))
	if syntax, located := errors.AsType[*file.Error](err); located {
		err = errs.Input("%s, at character %d; == compares, * multiplies and ** raises to a power", syntax.Message, syntax.Column+1)
	}
	if err == nil {
		c.nodes = 0
		function, err = compile(tree.Node), c.err
	}
	if err != nil {
		return function, "", errs.Input("in %.120q: %v", text, err)
	}
	return function, texOf(tree.Node, 0), nil
}

// respelling takes the signs that are pasted from a paper, and Python's truth values.
var respelling = strings.NewReplacer("≤", "<=", "≥", ">=", "≠", "!=", "−", "-", "·", "*", "×", "*", "True", "true", "False", "false")

func (c *compiler) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// exhausted counts a node. A chain such as a < b < c visits its middle twice, so the length alone would not bound the work.
func (c *compiler) exhausted() bool {
	c.nodes++
	if c.nodes > maxNodes {
		c.fail(errs.Limit("it has over %d parts: split it", maxNodes))
	}
	return c.err != nil
}

func (c *compiler) variable(name string) variable {
	v, known := variables[strings.ToLower(name)]
	if !known {
		c.fail(errs.Unknown("name", name, slices.Sorted(maps.Keys(variables))))
	}
	return c.use(v)
}

func (c *compiler) use(v variable) variable {
	c.uses, c.solved = c.uses|v.uses, c.solved || v.solved
	return v
}

func (c *compiler) quantity(node ast.Node) quantity {
	if c.exhausted() {
		return nil
	}
	switch node := node.(type) {
	case *ast.IntegerNode:
		return constant("", float64(node.Value)).value
	case *ast.FloatNode:
		return constant("", node.Value).value
	case *ast.IdentifierNode:
		return c.variable(node.Value).value
	case *ast.UnaryNode:
		if node.Operator == "-" || node.Operator == "+" {
			return combine(arithmetic[node.Operator], constant("", 0).value, c.quantity(node.Node))
		}
	case *ast.BinaryNode:
		if f, known := arithmetic[node.Operator]; known {
			return combine(f, c.quantity(node.Left), c.quantity(node.Right))
		}
	case *ast.BuiltinNode:
		return c.call(node.Name, node.Arguments)
	case *ast.CallNode:
		if callee, named := node.Callee.(*ast.IdentifierNode); named {
			return c.call(callee.Value, node.Arguments)
		}
	case *ast.ConditionalNode:
		return choose(c.statement(node.Cond), c.quantity(node.Exp1), c.quantity(node.Exp2))
	}
	c.fail(errs.Input("a number is needed at character %d: use variables, functions and + - * / **, and give not (…) its parentheses", node.Location().From+1))
	return nil
}

func combine(f func(x, y float64) float64, x, y quantity) quantity {
	return func(p *point) number { return apply(f, x(p), y(p)) }
}

// choose has no value where its condition is in doubt.
func choose(condition statement, yes, no quantity) quantity {
	return func(p *point) number {
		switch t := condition(p); met {
		case t.holds.standing():
			return yes(p)
		case t.fails.standing():
			return no(p)
		}
		return exact(math.NaN())
	}
}

func (c *compiler) call(name string, nodes []ast.Node) quantity {
	name = strings.ToLower(name)
	unary, binary, ofPrior := unaryFunctions[name], binaryFunctions[name], priorFunctions[name]
	switch {
	case unary == nil && binary == nil && ofPrior == nil:
		known := slices.AppendSeq(slices.AppendSeq(slices.Collect(maps.Keys(priorFunctions)), maps.Keys(unaryFunctions)), maps.Keys(binaryFunctions))
		c.fail(errs.Unknown("function", name, slices.Sorted(slices.Values(known))))
		return nil
	case (binary == nil) != (len(nodes) == 1) || len(nodes) == 0 || name == "pow" && len(nodes) > 2:
		c.fail(errs.Input("%s cannot take %d arguments", name, len(nodes)))
		return nil
	}
	result := c.quantity(nodes[0])
	switch {
	case unary != nil:
		return combine(func(x, _ float64) float64 { return unary(x) }, result, constant("", 0).value)
	case ofPrior != nil:
		return func(p *point) number { return ofPrior(p, result(p)) }
	}
	for _, node := range nodes[1:] {
		result = combine(binary, result, c.quantity(node))
	}
	return result
}

func (c *compiler) statement(node ast.Node) statement {
	if c.exhausted() {
		return nil
	}
	switch node := node.(type) {
	case *ast.BoolNode:
		return func(*point) truth { return flag(node.String(), exact(float64(indicator(node.Value)))) }
	case *ast.IdentifierNode:
		if v := c.variable(node.Value); v.boolean {
			return func(p *point) truth { return flag(node.Value, v.value(p)) }
		}
	case *ast.UnaryNode:
		if isStatement(node) {
			inner := c.statement(node.Node)
			return func(p *point) truth { return not(inner(p)) }
		}
	case *ast.BinaryNode:
		if connective, known := connectives[node.Operator]; known {
			return c.connect(connective, node)
		}
		if relations[node.Operator] != nil {
			return c.relation(node)
		}
	}
	c.fail(errs.Input("something true or false is needed at character %d: compare two numbers", node.Location().From+1))
	return nil
}

func (c *compiler) connect(connective func(a, b truth) truth, node *ast.BinaryNode) statement {
	left, right := c.statement(node.Left), c.statement(node.Right)
	return func(p *point) truth { return connective(left(p), right(p)) }
}

func (c *compiler) relation(node *ast.BinaryNode) statement {
	equality := node.Operator == "==" || node.Operator == "!="
	if equality && (isStatement(node.Left) || isStatement(node.Right)) {
		if node.Operator == "!=" {
			return c.connect(func(a, b truth) truth { return not(iff(a, b)) }, node)
		}
		return c.connect(iff, node)
	}
	var left, right quantity
	if name, named := node.Left.(*ast.IdentifierNode); named && strings.EqualFold(name.Value, "phase") && equality {
		left, right = c.phase(node.Right), constant("", 1).value
	} else {
		left, right = c.quantity(node.Left), c.quantity(node.Right)
	}
	if c.err != nil {
		return nil
	}
	relation, name := relations[node.Operator], node.String()
	return func(p *point) truth { return relation(name, left(p), right(p)) }
}

// phase is 1 in the phase that the node names, and otherwise 0.
func (c *compiler) phase(node ast.Node) quantity {
	if name, quoted := node.(*ast.StringNode); quoted && slices.Contains(phases, replica.Phase(name.Value)) {
		return c.use(inPhase(replica.Phase(name.Value))).value
	}
	c.fail(errs.Input("the phase is one of %q, in quotes", phases))
	return nil
}

func isStatement(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.BoolNode:
		return true
	case *ast.IdentifierNode:
		return variables[strings.ToLower(node.Value)].boolean
	case *ast.UnaryNode:
		return node.Operator == "not" || node.Operator == "!"
	case *ast.BinaryNode:
		return connectives[node.Operator] != nil || relations[node.Operator] != nil
	}
	return false
}
