package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/random"
)

// mutant changes one operator, constant or index of a file.
type mutant struct {
	file       string // from the module's root
	line       int
	start, end int // the bytes that are replaced
	text       string
	// name is the line as it then reads. It stays the same when other lines change.
	name string
}

func (m mutant) applyTo(source string) string { return source[:m.start] + m.text + source[m.end:] }

// otherOperator gives the slip that each operator is prone to.
var otherOperator = map[token.Token]token.Token{
	token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL,
	token.ADD_ASSIGN: token.SUB_ASSIGN, token.SUB_ASSIGN: token.ADD_ASSIGN, token.MUL_ASSIGN: token.QUO_ASSIGN, token.QUO_ASSIGN: token.MUL_ASSIGN,
	token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LAND: token.LOR, token.LOR: token.LAND,
}

// drawMutants returns every mutant of the code under a folder, in an order that only the seed decides.
func drawMutants(root, folder string, seed random.Seed) (mutants []mutant, err error) {
	err = fs.WalkDir(os.DirFS(root), folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			return err
		}
		found, err := mutantsOf(path, string(source))
		mutants = append(mutants, found...)
		return err
	})
	slices.SortStableFunc(mutants, func(a, b mutant) int { return cmp.Compare(seed.Named(a.name), seed.Named(b.name)) })
	return mutants, err
}

func mutantsOf(path, source string) (mutants []mutant, err error) {
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	replace := func(at token.Pos, length int, text string) {
		start := positions.Position(at)
		m := mutant{file: path, line: start.Line, start: start.Offset, end: start.Offset + length, text: text}
		line, _, _ := strings.Cut(m.applyTo(source)[start.Offset-start.Column+1:], "\n")
		m.name = path + ": " + strings.TrimSpace(line)
		mutants = append(mutants, m)
	}
	swap := func(at token.Pos, operator token.Token) {
		if other, known := otherOperator[operator]; known {
			replace(at, len(operator.String()), other.String())
		}
	}
	ast.Inspect(tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if right, named := node.Y.(*ast.Ident); !named || right.Name != "nil" { // a test of an error is no mathematics
				swap(node.OpPos, node.Op)
			}
		case *ast.AssignStmt:
			swap(node.TokPos, node.Tok)
		case *ast.IndexExpr:
			replace(node.Rbrack, 0, "+1")
		case *ast.BasicLit:
			if other, isNumber := otherConstant(node); isNumber {
				replace(node.Pos(), len(node.Value), other)
			}
		}
		return true
	})
	return mutants, nil
}

// otherConstant adds 1 to a whole number, and doubles any other.
func otherConstant(literal *ast.BasicLit) (text string, isNumber bool) {
	if whole, err := strconv.ParseInt(literal.Value, 0, 63); err == nil {
		return strconv.FormatInt(whole+1, 10), true
	}
	value, err := strconv.ParseFloat(literal.Value, 64)
	if value == 0 {
		value = 0.5
	}
	return fmt.Sprintf("%#.15g", 2*value), err == nil
}
