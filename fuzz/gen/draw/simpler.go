package draw

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// Simpler yields priors that resemble one but have fewer components, or else fewer Gaussians, or else a
// shorter text, the boldest first. Repeating it therefore ends. Some may be too degenerate to parse.
func Simpler(original string) iter.Seq[string] {
	return func(yield func(string) bool) {
		p, err := prior.Parse(original)
		if err != nil {
			return
		}
		if name, argument, _ := strings.Cut(p.String(), ":"); !strings.Contains(argument, "=") {
			rho, _ := strconv.ParseFloat(argument, 64)
			for digits := 1; digits <= cleanDigits && rho > 0; digits++ {
				if text := name + ":" + decimal(rounded(rho, digits)); len(text) < len(p.String()) && !yield(text) {
					return
				}
			}
			return
		}
		m := mixture(p.Components)
		for _, move := range []func(func(mixture) bool){m.joinings, m.subsets, m.sharpenings, m.roundings, m.nudgedSubsets} {
			for moved := range move {
				versions := []mixture{moved.merged()}
				if p.Centred {
					versions = append(versions, moved.centred().merged(), moved.symmetrised())
				}
				for _, version := range versions {
					text := version.text()
					order := cmp.Or(cmp.Compare(len(version), len(m)), cmp.Compare(version.gaussians(), m.gaussians()), cmp.Compare(len(text), len(p.String())))
					if order < 0 && !yield(text) {
						return
					}
				}
			}
		}
	}
}

func (m mixture) gaussians() int {
	return len(slices.DeleteFunc(slices.Clone(m), func(c prior.Component) bool { return c.Variance == 0 }))
}

// joinings removes one component, or moves its mass to a neighbour, or folds all onto one side of 0.
func (m mixture) joinings(yield func(mixture) bool) {
	for k := range m {
		if len(m) > 1 && !yield(slices.Delete(slices.Clone(m), k, k+1).weighing(1)) {
			return
		}
	}
	for k := range len(m) - 1 {
		for _, pair := range [][2]int{{k, k + 1}, {k + 1, k}} {
			joined := slices.Clone(m)
			joined[pair[0]].Mass += m[pair[1]].Mass
			if !yield(slices.Delete(joined, pair[1], pair[1]+1)) {
				return
			}
		}
	}
	yield(m.each(func(c *prior.Component) { c.Mean = math.Abs(c.Mean) }))
}

// subsets keeps the heaviest component and one or two others, for a failure that no single removal preserves.
func (m mixture) subsets(yield func(mixture) bool) {
	heaviest := m.heaviest()
	others := slices.Delete(slices.Clone(m), heaviest, heaviest+1)
	for size := 1; size <= 2 && size < len(others) && len(m) <= maxAtoms; size++ {
		for _, chosen := range combin.Combinations(len(others), size) {
			subset := mixture{m[heaviest]}
			for _, k := range chosen {
				subset = append(subset, others[k])
			}
			if !yield(subset.weighing(1)) {
				return
			}
		}
	}
}

// nudgedSubsets changes one mass of each subset, to make up for the components that left.
func (m mixture) nudgedSubsets(yield func(mixture) bool) {
	for subset := range m.subsets {
		for k := range subset {
			for _, factor := range []float64{3, 0.3, 10, 0.1, 100, 0.01} {
				nudged := slices.Clone(subset)
				nudged[k].Mass *= factor
				if !yield(nudged.weighing(1)) {
					return
				}
			}
		}
	}
}

// sharpenings turns one Gaussian into an atom.
func (m mixture) sharpenings(yield func(mixture) bool) {
	for k := range m {
		sharp := slices.Clone(m)
		sharp[k].Variance = 0
		if !yield(sharp) {
			return
		}
	}
}

// roundings shortens all the numbers: as they are, with the heaviest atom at 0 or another at 1, and with
// the other masses tenfold. Then it shortens each alone.
func (m mixture) roundings(yield func(mixture) bool) {
	var frames []mixture
	for _, frame := range []mixture{m.shifted(-m[m.heaviest()].Mean), m} {
		for _, c := range frame {
			if c.Mean != 0 && len(m) <= 4 {
				frames = append(frames, frame.scaled(1/c.Mean))
			}
		}
		frames = append(frames, frame)
	}
	denser := slices.Clone(m)
	denser[m.heaviest()].Mass /= 10
	frames = append(frames, denser)
	for _, digits := range []int{1, 2, 3, 4, 6, 9, 12} {
		roundPlace := func(c *prior.Component) { c.Mean, c.Variance = rounded(c.Mean, digits), rounded(c.Variance, digits) }
		for _, frame := range frames {
			if !yield(frame.each(roundPlace).withMassDigits(digits)) {
				return
			}
		}
		for k := range m {
			place, mass := slices.Clone(m), slices.Clone(m)
			roundPlace(&place[k])
			mass[k].Mass = rounded(m[k].Mass, digits)
			mass[m.heaviest()].Mass += m[k].Mass - mass[k].Mass
			if !yield(place) || !yield(mass) {
				return
			}
		}
	}
}

// SimplerDeltas returns delta rounded to ever more digits.
func SimplerDeltas(delta float64) []float64 {
	var deltas []float64
	for digits := 1; rounded(delta, digits) != delta; digits++ {
		deltas = append(deltas, rounded(delta, digits))
	}
	return slices.Compact(deltas)
}
