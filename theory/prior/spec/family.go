package spec

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Family is a prior with one free parameter, rho.
type Family struct{ template string }

// ParseFamily reads a name such as bernoulli, or a prior in which rho stands for a number, such as
// atoms:0=1-rho,1=rho/2,3=rho/2.
func ParseFamily(text string) (Family, error) {
	kind, argument, _ := split(text)
	takesRho := func(name string) bool { return strings.Contains(named[name].list, "rho") }
	_, known := named[kind]
	switch {
	case takesRho(kind) && argument == "":
		return Family{kind + ":rho"}, nil
	case !known && !slices.Contains(listKinds, kind):
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(named)), func(name string) bool { return !takesRho(name) })
		return Family{}, errs.Unknown("family", kind, names)
	case !strings.Contains(argument, "rho"):
		return Family{}, errs.Input("the family %.80q has no free parameter: write rho for it, as in atoms:0=1-rho,1=rho", text)
	}
	return Family{kind + ":" + argument}, nil
}

// At returns the text of the member whose parameter is the shortest decimal that rounds to rho.
func (f Family) At(rho float64) string {
	value := strconv.FormatFloat(rho, 'g', -1, 64)
	if rho < 0 {
		value = "(" + value + ")"
	}
	return strings.ReplaceAll(f.template, "rho", value)
}
