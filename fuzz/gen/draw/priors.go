package draw

import (
	"iter"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

const maxAtoms = 16

// Priors draws the text of a prior. Each function of this type below gives one that prior.Parse accepts.
type Priors func(Source) string

// Any draws from every kind of prior, about one in seven with Gaussian parts.
func Any(s Source) string {
	return pick[Priors](s, Discrete, Discrete, Discrete, Discrete, Discrete, Discrete, WithGaussians)(s)
}

// Discrete draws 2 to 16 atoms, with masses from 1 to below 1e-10, on a scale from 1e-6 to 1e6.
func Discrete(s Source) string {
	switch s.IntN(16) {
	case 14:
		return pick[Priors](s, Bernoulli, Community, sparseRademacher)(s)
	case 15:
		return NearTricritical(s)
	}
	return placed(s, atoms)
}

// WithGaussians draws a mixture of atoms and Gaussians, whose variances run from 1e-8 to 10 before scaling.
func WithGaussians(s Source) string {
	if oneIn(s, 8) {
		return "gauss-bernoulli:" + decimal(AnyDensity(s))
	}
	return placed(s, blurredAtoms)
}

// Centred draws a prior of mean zero.
func Centred(s Source) string {
	if oneIn(s, 8) {
		return pick[Priors](s, Community, sparseRademacher)(s)
	}
	shape := pick(s, atoms, atoms, atoms, blurredAtoms)
	if oneIn(s, 3) {
		return rescaled(s, shape(s, maxAtoms/2)).symmetrised().text()
	}
	return rescaled(s, shape(s, maxAtoms)).centred().text()
}

// Jumping draws from Any until the prior has a first-order transition, which about half of them have.
func Jumping(s Source) string {
	for range 10 {
		if text := Any(s); hasJump(text) {
			return text
		}
	}
	return Any(s)
}

// Bernoulli draws the paper's sparse example.
func Bernoulli(s Source) string { return "bernoulli:" + decimal(AnyDensity(s)) }

// Community draws the paper's two communities.
func Community(s Source) string { return "community:" + decimal(AnyDensity(s)) }

func sparseRademacher(s Source) string { return "sparse-rademacher:" + decimal(AnyDensity(s)) }

// WellConditioned draws two or three separate atoms near 1 that a sample of a few hundred entries shows
// in fair proportion: a prior on which an experiment of modest size has power.
func WellConditioned(s Source) string {
	rho := decimal(FairDensity(s))
	switch s.IntN(4) {
	case 0:
		return "bernoulli:" + rho
	case 1:
		return "community:" + rho
	}
	m := mixture{{Mass: 1, Mean: 1}, {Mass: between(s, 0.3, 0.6), Mean: rounded(between(s, 0, -0.5), 1)}}
	if oneIn(s, 2) {
		m = append(m, prior.Component{Mass: between(s, 0.3, 0.6), Mean: 2})
	}
	return m.withMassDigits(2).scaled(decades(s, -0.3, 0.3)).text()
}

// SimplerInFamily yields a family's members whose parameter has one digit, and then two, as long as their text is shorter.
func SimplerInFamily(family spec.Family) func(prior string) iter.Seq[string] {
	return func(original string) iter.Seq[string] {
		return func(yield func(string) bool) {
			const leastPower = -10
			for _, digits := range [][2]int{{1, 9}, {11, 99}} {
				for power := -1; power >= leastPower; power-- {
					for mantissa := digits[1]; mantissa >= digits[0]; mantissa-- {
						rho := rounded(float64(mantissa)/float64(digits[1]+1)*math.Pow10(power+1), 2)
						if text := family.At(rho); len(text) < len(original) && !yield(text) {
							return
						}
					}
				}
			}
		}
	}
}

// FairDensity lies between 0.2 and 0.5.
func FairDensity(s Source) float64 { return rounded(between(s, 0.5, 0.2), 2) }

// AnyDensity lies between 1e-10 and 1 − 1e-10.
func AnyDensity(s Source) float64 {
	rho := decades(s, -0.3, pick(s, -1.5, -3, -10.0))
	if oneIn(s, 8) {
		return rounded(1-rho, cleanDigits)
	}
	return rho
}

// shape draws up to most components near the unit scale, with masses that sum to 1.
type shape func(s Source, most int) mixture

// placed gives a shape its scale and its mean.
func placed(s Source, draw shape) string {
	if oneIn(s, 8) {
		return rescaled(s, draw(s, maxAtoms/2)).symmetrised().text()
	}
	m := rescaled(s, draw(s, maxAtoms))
	switch s.IntN(12) {
	case 7, 8:
		m = m.centred()
	case 9, 10:
		m = m.centred()
		m = m.shifted(sign(s) * m.rootMeanSquare() * decades(s, -1, -13))
	case 11:
		m = m.shifted(sign(s) * rounded(m.rootMeanSquare()*decades(s, 0, 3), 3))
	}
	return m.text()
}

func rescaled(s Source, m mixture) mixture {
	if oneIn(s, 2) {
		return m.scaled(decades(s, -6, 6))
	}
	return m
}

func atoms(s Source, most int) mixture {
	count := 2 + s.IntN(min(pick(s, 1, 2, 3, 5, 8, maxAtoms), most-1))
	rare, paired := 0, 0
	if count > 2 && oneIn(s, 3) {
		rare = 1 + s.IntN(min(count-2, 2))
	}
	if count-rare > 2 && oneIn(s, 4) {
		paired = 1
	}
	count -= rare + paired
	var m mixture
	if massDecades := pick(s, 0.5, 2, 5, 10); oneIn(s, 2) {
		m = diluted(scattered(s, count-1, massDecades/2), decades(s, -0.3, -5))
	} else {
		m = scattered(s, count, massDecades)
	}
	for range paired {
		c := pick(s, m...)
		m = append(m, prior.Component{Mass: c.Mass * decades(s, 0, -2), Mean: rounded(c.Mean+decades(s, -2, -12), cleanDigits)})
	}
	for range rare {
		c := prior.Component{Mass: decades(s, -2, -10), Mean: sign(s) * decades(s, 0.3, 2.5)}
		if !oneIn(s, 3) { // a share of v at which it neither drowns the other atoms nor is drowned
			c.Mass = min(0.01, math.Pow(m.rootMeanSquare()/c.Mean, 2)*decades(s, 0, -1.5))
		}
		m = append(m, c)
	}
	return m.withMassDigits(3)
}

func blurredAtoms(s Source, most int) mixture {
	m := atoms(s, most/2)
	for range 1 + s.IntN(len(m)) {
		m[s.IntN(len(m))].Variance = decades(s, 1, pick(s, -2, -8.0))
	}
	if oneIn(s, 6) {
		m[s.IntN(len(m))] = prior.Component{Mass: m[0].Mass, Mean: m[0].Mean, Variance: decades(s, 2, -2)}
	}
	return m.withMassDigits(3)
}

// scattered draws distinct non-zero atoms within ±1: on a lattice, evenly, or over three decades.
func scattered(s Source, count int, massDecades float64) mixture {
	size := pick(s,
		func() float64 { return float64(maxAtoms-s.IntN(maxAtoms)) / maxAtoms },
		func() float64 { return rounded(between(s, 1, 0), 3) },
		func() float64 { return decades(s, 0, -3) },
	)
	signed := oneIn(s, 2)
	var m mixture
	for range count {
		place := size()
		if signed {
			place *= sign(s)
		}
		for slices.ContainsFunc(m, func(c prior.Component) bool { return c.Mean == place }) {
			place = rounded(0.7*place, 3)
		}
		m = append(m, prior.Component{Mass: math.Pow(10, between(s, 0, -massDecades)), Mean: place})
	}
	return m.weighing(1)
}

// diluted keeps a share rho of the mass, and moves the rest to 0.
func diluted(m mixture, rho float64) mixture {
	return append(m.weighing(rho), prior.Component{Mass: 1 - rho})
}
