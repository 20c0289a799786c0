package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// template is the text of a flag, in which the parameter of a sweep may stand.
type template struct {
	at   func(parameter float64) string
	free bool
}

func fixedText(text string) template { return template{at: func(float64) string { return text }} }

// priorTemplate takes a prior or a family. If text is neither, the error is the family's.
func priorTemplate(text string) (template, error) {
	family, err := spec.ParseFamily(text)
	if err == nil {
		return template{at: family.At, free: true}, nil
	}
	if _, priorErr := spec.Parse(text); priorErr == nil || strings.Contains(text, ":") || text == "" {
		return fixedText(text), nil // its own errors come with the first member
	}
	return template{}, err
}

// modelTemplate leaves α free in a rectangular model that has a name, or nothing, in its place.
func modelTemplate(text string) template {
	name, aspect, _ := strings.Cut(strings.ToLower(strings.Join(strings.Fields(text), "")), ":")
	if name == spike.Rectangular.String() {
		switch aspect {
		case "", "alpha", "α", "rho", "ρ":
			return template{at: func(alpha float64) string { return name + ":" + strconv.FormatFloat(alpha, 'g', -1, 64) }, free: true}
		}
	}
	return fixedText(text)
}

// members returns the family that the flags describe, and whether its parameter is α.
func (c phaseCommand) members() (members replica.Members, sweepsAspect bool, err error) {
	if c.rowsText() == "" {
		return nil, false, errs.Input("the family is missing: give --family, such as bernoulli")
	}
	rows, rowsErr := priorTemplate(c.rowsText())
	columns, columnsErr := priorTemplate(string(c.ColumnPrior))
	model := modelTemplate(c.Model)
	switch err := cmp.Or(rowsErr, columnsErr); {
	case err != nil:
		return nil, false, err
	case model.free && (rows.free || columns.free):
		return nil, false, errs.Input("both α and ρ are left free: give one of them, as in --model rectangular:2")
	case !model.free && !rows.free && !columns.free:
		return nil, false, errs.Input("the family %.80q has no free parameter: write rho for it, as in atoms:0=1-rho,1=rho", c.rowsText())
	}
	return func(parameter float64) (spike.Model, *prior.Prior, error) {
		m, modelErr := spike.Parse(model.at(parameter), columns.at(parameter))
		p, priorErr := prior.Parse(rows.at(parameter))
		return m, p, cmp.Or(modelErr, priorErr)
	}, model.free, nil
}

func (c phaseCommand) rowsText() string { return cmp.Or(c.Family, string(c.Prior)) }
