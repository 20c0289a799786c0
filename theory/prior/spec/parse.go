package spec

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// named gives each named prior as a list, in terms of its parameter rho if it has one.
var named = map[string]struct{ list, scaleSquared string }{
	"bernoulli":         {"0=1-rho,1=rho", "1"},
	"community":         {"-rho=1-rho,1-rho=rho", "1/(rho*(1-rho))"},
	"rademacher":        {"-1=1/2,1=1/2", "1"},
	"sparse-rademacher": {"-1=rho/2,0=1-rho,1=rho/2", "1"},
	"gaussian":          {"normal(0,1)=1", "1"},
	"gauss-bernoulli":   {"0=1-rho,normal(0,1)=rho", "1"},
}

// listKinds both introduce a list of components; mixture reads better when some are Gaussians.
var listKinds = []string{"atoms", "mixture"}

// typography maps what a paper or a word processor prints to what the grammar reads.
var typography = strings.NewReplacer("−", "-", "ρ", "rho", ";", ",")

// Parse reads a prior. Letter case and spaces around the parts do not matter.
func Parse(text string) (*Spec, error) {
	s, err := parse(strings.TrimSpace(text))
	if err != nil {
		return nil, fmt.Errorf("prior %.80q: %w", text, err)
	}
	return s, nil
}

func parse(text string) (*Spec, error) {
	kind, argument, hasArgument := split(text)
	if slices.Contains(listKinds, kind) {
		return fromList(text, argument, "1", nil)
	}
	template, known := named[kind]
	switch takesRho := strings.Contains(template.list, "rho"); {
	case !known:
		return nil, errs.Unknown("prior", kind, append(slices.Sorted(maps.Keys(named)), listKinds...))
	case !takesRho && hasArgument:
		return nil, errs.Input("%s takes no parameter: drop the colon and what follows", kind)
	case !takesRho:
		return fromList(text, template.list, template.scaleSquared, nil)
	case argument == "":
		return nil, errs.Input("%s needs a density, as in %s:0.1", kind, kind)
	}
	rho, err := number(argument, nil)
	if err != nil {
		return nil, err
	}
	// At ρ = 1 the sparse families are the dense prior; the other two collapse to one atom.
	if excess := rho.Cmp(big.NewRat(1, 1)); rho.Sign() <= 0 || excess > 0 || excess == 0 && (kind == "bernoulli" || kind == "community") {
		return nil, errs.Input("the density is %g: give one between 0 and 1", Round(rho))
	}
	return fromList(text, template.list, template.scaleSquared, rho)
}

func split(text string) (kind, argument string, hasArgument bool) {
	kind, argument, hasArgument = strings.Cut(typography.Replace(strings.ToLower(text)), ":")
	return strings.TrimSpace(kind), strings.TrimSpace(argument), hasArgument
}

func fromList(text, list, scaleSquared string, rho *big.Rat) (*Spec, error) {
	if count := strings.Count(list, "="); count > MaxComponents {
		return nil, errs.Limit("%d atoms, and the limit is %d: merge neighbouring ones", count, MaxComponents)
	}
	var components []Component
	for _, entry := range entries(list) {
		place, mass, found := strings.Cut(entry, "=")
		if !found {
			return nil, errs.Input("%.40q is not VALUE=MASS: write the list as in atoms:0=0.9,1=0.1, with decimal points", entry)
		}
		c, err := component(place, mass, rho)
		if err != nil {
			return nil, err
		}
		components = append(components, c)
	}
	if len(components) == 0 {
		return nil, errs.Input("the list is empty: write it as in atoms:0=0.9,1=0.1")
	}
	scale, err := number(scaleSquared, rho)
	if err != nil {
		return nil, err
	}
	return normalise(text, components, scale)
}

// entries splits a list at the commas outside parentheses, and leaves out blank entries.
func entries(list string) []string {
	var found []string
	depth, start := 0, 0
	for i, letter := range list + "," {
		switch {
		case letter == '(':
			depth++
		case letter == ')':
			depth--
		case letter == ',' && (depth == 0 || i == len(list)):
			if entry := strings.TrimSpace(list[start:i]); entry != "" {
				found = append(found, entry)
			}
			start = i + 1
		}
	}
	return found
}

func component(place, mass string, rho *big.Rat) (c Component, err error) {
	mean, variance := place, "0"
	if arguments, gaussian := strings.CutPrefix(strings.TrimSpace(place), "normal("); gaussian {
		arguments, closed := strings.CutSuffix(arguments, ")")
		parts := entries(arguments)
		if !closed || len(parts) != 2 {
			return c, errs.Input("%.40q is not a Gaussian: write normal(MEAN,VARIANCE)", place)
		}
		mean, variance = parts[0], parts[1]
	}
	if c.Mean, err = number(mean, rho); err != nil {
		return c, err
	}
	if c.Variance, err = number(variance, rho); err != nil {
		return c, err
	}
	c.Mass, err = number(mass, rho)
	return c, err
}
