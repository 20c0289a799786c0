// Package spike names the rank-one models and holds their parameters. It is a definition, which both what predicts
// and what measures read.
//
//	wigner         W_ij = s_i s_j/√n + √Δ Z_ij, symmetric
//	rectangular:α  W_ij = u_i v_j/√n + √Δ Z_ij, with n rows and αn columns
//	tensor:p       W = √((p−1)!/n^(p−1)) s⊗…⊗s + √Δ Z, on i₁ < … < i_p
package spike

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// Kind is a family of models.
type Kind int

// The kinds. A tensor has an order of 3 or more, since tensor:2 is Wigner.
const (
	Wigner Kind = iota
	Rectangular
	Tensor
)

var kindNames = []string{Wigner: "wigner", Rectangular: "rectangular", Tensor: "tensor"}

// Kinds returns every kind.
func Kinds() []Kind { return []Kind{Wigner, Rectangular, Tensor} }

func (k Kind) String() string { return kindNames[k] }

const (
	// MaxOrder is the largest p.
	MaxOrder = 10
	// maxAspect bounds both α and 1/α.
	maxAspect = 1e6
	// DefaultColumns is the prior of the columns where none is given.
	DefaultColumns = "gaussian"
)

// Model is a way to observe a signal, apart from the signal's own prior and Δ. The zero Model is Wigner.
// Treat it as read-only.
type Model struct {
	Kind Kind
	// Alpha is the number of columns for each row, and Columns is their prior. Only Rectangular has them.
	Alpha      float64
	ExactAlpha *big.Rat
	Columns    *prior.Prior

	order int
	text  string
}

// Parse reads a model such as "tensor:3" or "rectangular:1/2", and the prior of its columns. Either may be empty.
func Parse(text, columns string) (Model, error) {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	name, parameter, hasParameter := strings.Cut(cmp.Or(text, Wigner.String()), ":")
	var (
		model Model
		err   error
	)
	switch name {
	case Rectangular.String():
		return parseRectangular(parameter, columns)
	case Tensor.String():
		model, err = parseTensor(parameter)
	case Wigner.String():
		if hasParameter {
			err = errs.Input("the model is %.40q, but wigner has no parameter: write wigner", text)
		}
	default:
		err = errs.Unknown("model", name, kindNames)
	}
	if err == nil && columns != "" {
		err = errs.Input("the model %s has no columns of their own: drop the column prior, or take a model such as rectangular:2", model)
	}
	return model, err
}

// MustParse is Parse for texts that are known to be right. It panics on any others.
func MustParse(text, columns string) Model {
	model, err := Parse(text, columns)
	if err != nil {
		panic(err)
	}
	return model
}

func parseTensor(parameter string) (Model, error) {
	order, err := strconv.Atoi(parameter)
	if err != nil || order < 2 || order > MaxOrder {
		return Model{}, errs.Input("the tensor's order is %.40q: give a whole number from 2 to %d, as in tensor:3", parameter, MaxOrder)
	}
	if order == 2 {
		return Model{}, nil
	}
	return Model{Kind: Tensor, order: order, text: Tensor.String() + ":" + strconv.Itoa(order)}, nil
}

func parseRectangular(parameter, columns string) (Model, error) {
	model := Model{Kind: Rectangular, text: Rectangular.String() + ":" + parameter}
	var err error
	if model.ExactAlpha, err = spec.Number(parameter); err == nil {
		model.Alpha, _ = model.ExactAlpha.Float64()
	}
	if model.Alpha < 1/maxAspect || model.Alpha > maxAspect {
		return Model{}, errs.Input("α is %.40q: give the number of columns for each row, from %g to %g, as in rectangular:2", parameter, 1/maxAspect, maxAspect)
	}
	model.Columns, err = prior.Parse(cmp.Or(columns, DefaultColumns))
	return model, err
}

// Order is p, the number of indices of an observation: 2 for both matrices.
func (m Model) Order() int { return cmp.Or(m.order, 2) }

// String returns the text that parses to the model, without the prior of its columns.
func (m Model) String() string { return cmp.Or(m.text, Wigner.String()) }

// Texts returns the two arguments from which Parse makes m. Both are empty for Wigner.
func (m Model) Texts() (text, columns string) {
	if m.Columns != nil {
		columns = m.Columns.String()
	}
	return m.text, columns
}
