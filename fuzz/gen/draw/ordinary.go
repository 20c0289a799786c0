package draw

import (
	"math"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// Kind is a named way to draw priors.
type Kind struct {
	Name string
	Draw Priors
}

// OrdinaryKinds returns the kinds of prior that a researcher would type. Their atoms have few digits, and each kind
// has once misled a check that samples.
func OrdinaryKinds() []Kind {
	return []Kind{
		{"dense", WellConditioned},
		{"jumping", ordinaryJumping},
		{"centred, v ≠ 1", func(s Source) string { return fewAtoms(s, 2+s.IntN(2)).centred().scaled(offUnitScale(s)).text() }},
		{"shifted", func(s Source) string { return fewAtoms(s, 2).shifted(sign(s) * float64(2+s.IntN(8))).scaled(1).text() }},
		{"four atoms or more", func(s Source) string { return fewAtoms(s, 4+s.IntN(5)).text() }},
		{"a rare far atom", withRareFarAtom},
		{"a Gaussian part with a mean", withOffsetGaussian},
	}
}

// Ordinary draws from each of the [OrdinaryKinds] equally often.
func Ordinary(s Source) string { return pick(s, OrdinaryKinds()...).Draw(s) }

// fewAtoms draws atoms on the half-integers, from −1 upwards, with masses within a factor of 5 of each other.
func fewAtoms(s Source, count int) mixture {
	var m mixture
	for place := -float64(s.IntN(3)) / 2; len(m) < count; place += float64(1+s.IntN(2)) / 2 {
		m = append(m, prior.Component{Mass: between(s, 1, 0.2), Mean: place})
	}
	return m.withMassDigits(2)
}

// offUnitScale lies between 1/10 and 10, and at least a factor 1.5 from 1.
func offUnitScale(s Source) float64 { return rounded(math.Pow(10, sign(s)*between(s, 0.18, 1)), 2) }

// ordinaryJumping draws from three families, at densities well below their tricritical ones.
func ordinaryJumping(s Source) string {
	switch s.IntN(3) {
	case 0:
		return "community:" + decimal(rounded(between(s, 0.1, 0.03), 2))
	case 1:
		return "bernoulli:" + decimal(rounded(between(s, 0.03, 0.015), 2))
	}
	return "sparse-rademacher:" + decimal(rounded(between(s, 0.07, 0.04), 2))
}

func withRareFarAtom(s Source) string {
	rare := prior.Component{Mass: rounded(decades(s, -2, -3.5), 1), Mean: sign(s) * float64(3+s.IntN(6))}
	return append(fewAtoms(s, 2), rare).withMassDigits(2).text()
}

func withOffsetGaussian(s Source) string {
	m := fewAtoms(s, 1+s.IntN(2))
	last := &m[len(m)-1]
	last.Mean, last.Variance = last.Mean+rounded(between(s, 1.1, 2), 2), rounded(decades(s, 0, -1.3), 1)
	return m.text()
}
