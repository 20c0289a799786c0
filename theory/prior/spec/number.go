package spec

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// maxNumberLength keeps exact arithmetic on a full list quick, and leaves room for 100-digit fractions.
const maxNumberLength = 300

// Number reads a decimal, or arithmetic on decimals, exactly.
func Number(text string) (*big.Rat, error) { return number(text, nil) }

// number evaluates decimals joined by + − * / and parentheses, exactly. rho is nil where there is no parameter.
func number(text string, rho *big.Rat) (*big.Rat, error) {
	text = strings.TrimSpace(text)
	if len(text) > maxNumberLength {
		return nil, errs.Limit("the number %.20q… has %d characters, and the limit is %d: round it", text, len(text), maxNumberLength)
	}
	value := rho
	if text != "rho" {
		value = decimal(text)
	}
	if value == nil {
		if tree, err := parser.ParseExpr(text); err == nil && !strings.Contains(text, "//") {
			value = evaluate(tree, rho)
		}
	}
	if value == nil || !representable(value) {
		return nil, errs.Input("%.40q is not a finite number within float64's range: write a decimal such as 0.25 or a fraction such as 1/4", text)
	}
	return value, nil
}

// Round returns the float64 nearest to x.
func Round(x *big.Rat) float64 {
	// The quotient of two exact float64 is rounded correctly.
	const exactBits = 53
	if x.Num().BitLen() <= exactBits && x.Denom().BitLen() <= exactBits {
		return float64(x.Num().Int64()) / float64(x.Denom().Int64())
	}
	f, _ := x.Float64()
	return f
}

func isOne(x *big.Rat) bool { return x.IsInt() && x.Num().IsInt64() && x.Num().Int64() == 1 }

func representable(x *big.Rat) bool {
	const safeExponent = 1000
	if exponent := x.Num().BitLen() - x.Denom().BitLen(); -safeExponent < exponent && exponent < safeExponent {
		return true
	}
	f := Round(x)
	return !math.IsInf(f, 0) && (f != 0 || x.Sign() == 0)
}

// evaluate returns nil for anything but finite arithmetic.
func evaluate(tree ast.Expr, rho *big.Rat) *big.Rat {
	switch node := tree.(type) {
	case *ast.BasicLit:
		return decimal(node.Value)
	case *ast.Ident:
		if node.Name == "rho" {
			return rho
		}
	case *ast.ParenExpr:
		return evaluate(node.X, rho)
	case *ast.UnaryExpr:
		if node.Op == token.ADD || node.Op == token.SUB {
			return apply(node.Op, new(big.Rat), evaluate(node.X, rho))
		}
	case *ast.BinaryExpr:
		return apply(node.Op, evaluate(node.X, rho), evaluate(node.Y, rho))
	}
	return nil
}

// decimal returns nil for anything but one decimal number.
func decimal(literal string) *big.Rat {
	if whole, err := strconv.ParseInt(literal, 10, 64); err == nil {
		return new(big.Rat).SetInt64(whole)
	}
	// The exponent is bounded first: big.Rat would expand 1e-999999 in full.
	const mostExponent = 400
	if _, exponent, found := strings.Cut(literal, "e"); found {
		if power, err := strconv.Atoi(exponent); err != nil || power < -mostExponent || power > mostExponent {
			return nil
		}
	}
	if strings.Trim(literal, "0123456789.e+-") != "" {
		return nil
	}
	value, _ := new(big.Rat).SetString(literal)
	return value
}

func apply(operator token.Token, x, y *big.Rat) *big.Rat {
	switch {
	case x == nil || y == nil:
		return nil
	case operator == token.ADD:
		return new(big.Rat).Add(x, y)
	case operator == token.SUB:
		return new(big.Rat).Sub(x, y)
	case operator == token.MUL:
		return new(big.Rat).Mul(x, y)
	case operator == token.QUO && y.Sign() != 0:
		return new(big.Rat).Quo(x, y)
	}
	return nil
}
