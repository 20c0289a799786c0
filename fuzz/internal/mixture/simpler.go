package mixture

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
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
			for digits := 1; digits <= chance.CleanDigits && rho > 0; digits++ {
				if text := name + ":" + chance.Decimal(chance.Rounded(rho, digits)); len(text) < len(p.String()) && !yield(text) {
					return
				}
			}
			return
		}
		m := Mixture(p.Components)
		for _, move := range []func(func(Mixture) bool){m.joinings, m.subsets, m.sharpenings, m.roundings, m.nudgedSubsets} {
			for moved := range move {
				versions := []Mixture{moved.Merged()}
				if p.Centred {
					versions = append(versions, moved.Centred().Merged(), moved.Symmetrised())
				}
				for _, version := range versions {
					text := version.Text()
					order := cmp.Or(cmp.Compare(len(version), len(m)), cmp.Compare(version.gaussians(), m.gaussians()), cmp.Compare(len(text), len(p.String())))
					if order < 0 && !yield(text) {
						return
					}
				}
			}
		}
	}
}

func (m Mixture) gaussians() int {
	return len(slices.DeleteFunc(slices.Clone(m), func(c prior.Component) bool { return c.Variance == 0 }))
}

// joinings removes one component, or moves its mass to a neighbour, or folds all onto one side of 0.
func (m Mixture) joinings(yield func(Mixture) bool) {
	for k := range m {
		if len(m) > 1 && !yield(slices.Delete(slices.Clone(m), k, k+1).Weighing(1)) {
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
func (m Mixture) subsets(yield func(Mixture) bool) {
	heaviest := m.heaviest()
	others := slices.Delete(slices.Clone(m), heaviest, heaviest+1)
	for size := 1; size <= 2 && size < len(others) && len(m) <= MaxAtoms; size++ {
		for _, chosen := range combin.Combinations(len(others), size) {
			subset := Mixture{m[heaviest]}
			for _, k := range chosen {
				subset = append(subset, others[k])
			}
			if !yield(subset.Weighing(1)) {
				return
			}
		}
	}
}

// nudgedSubsets changes one mass of each subset, to make up for the components that left.
func (m Mixture) nudgedSubsets(yield func(Mixture) bool) {
	for subset := range m.subsets {
		for k := range subset {
			for _, factor := range []float64{3, 0.3, 10, 0.1, 100, 0.01} {
				nudged := slices.Clone(subset)
				nudged[k].Mass *= factor
				if !yield(nudged.Weighing(1)) {
					return
				}
			}
		}
	}
}

// sharpenings turns one Gaussian into an atom.
func (m Mixture) sharpenings(yield func(Mixture) bool) {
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
func (m Mixture) roundings(yield func(Mixture) bool) {
	var frames []Mixture
	for _, frame := range []Mixture{m.Shifted(-m[m.heaviest()].Mean), m} {
		for _, c := range frame {
			if c.Mean != 0 && len(m) <= 4 {
				frames = append(frames, frame.Scaled(1/c.Mean))
			}
		}
		frames = append(frames, frame)
	}
	denser := slices.Clone(m)
	denser[m.heaviest()].Mass /= 10
	frames = append(frames, denser)
	for _, digits := range []int{1, 2, 3, 4, 6, 9, 12} {
		roundPlace := func(c *prior.Component) {
			c.Mean, c.Variance = chance.Rounded(c.Mean, digits), chance.Rounded(c.Variance, digits)
		}
		for _, frame := range frames {
			if !yield(frame.each(roundPlace).WithMassDigits(digits)) {
				return
			}
		}
		for k := range m {
			place, mass := slices.Clone(m), slices.Clone(m)
			roundPlace(&place[k])
			mass[k].Mass = chance.Rounded(m[k].Mass, digits)
			mass[m.heaviest()].Mass += m[k].Mass - mass[k].Mass
			if !yield(place) || !yield(mass) {
				return
			}
		}
	}
}

// SimplerInFamily yields a family's members whose parameter has one digit, and then two, as long as their text is shorter.
func SimplerInFamily(family spec.Family) func(prior string) iter.Seq[string] {
	return func(original string) iter.Seq[string] {
		return func(yield func(string) bool) {
			const leastPower = -10
			for _, digits := range [][2]int{{1, 9}, {11, 99}} {
				for power := -1; power >= leastPower; power-- {
					for mantissa := digits[1]; mantissa >= digits[0]; mantissa-- {
						rho := chance.Rounded(float64(mantissa)/float64(digits[1]+1)*math.Pow10(power+1), 2)
						if text := family.At(rho); len(text) < len(original) && !yield(text) {
							return
						}
					}
				}
			}
		}
	}
}
