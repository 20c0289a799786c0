package draw

import (
	"math"

	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/fuzz/internal/mixture"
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
		{"centred, v ≠ 1", func(s Source) string { return fewAtoms(s, 2+s.IntN(2)).Centred().Scaled(offUnitScale(s)).Text() }},
		{"shifted", func(s Source) string {
			return fewAtoms(s, 2).Shifted(chance.Sign(s) * float64(2+s.IntN(8))).Scaled(1).Text()
		}},
		{"four atoms or more", func(s Source) string { return fewAtoms(s, 4+s.IntN(5)).Text() }},
		{"a rare far atom", withRareFarAtom},
		{"a Gaussian part with a mean", withOffsetGaussian},
	}
}

// Ordinary draws from each of the [OrdinaryKinds] equally often.
func Ordinary(s Source) string { return chance.Pick(s, OrdinaryKinds()...).Draw(s) }

// fewAtoms draws atoms on the half-integers, from −1 upwards, with masses within a factor of 5 of each other.
func fewAtoms(s Source, count int) mixture.Mixture {
	var m mixture.Mixture
	for place := -float64(s.IntN(3)) / 2; len(m) < count; place += float64(1+s.IntN(2)) / 2 {
		m = append(m, prior.Component{Mass: chance.Between(s, 1, 0.2), Mean: place})
	}
	return m.WithMassDigits(2)
}

// offUnitScale lies between 1/10 and 10, and at least a factor 1.5 from 1.
func offUnitScale(s Source) float64 {
	return chance.Rounded(math.Pow(10, chance.Sign(s)*chance.Between(s, 0.18, 1)), 2)
}

// ordinaryJumping draws from three families, at densities well below their tricritical ones.
func ordinaryJumping(s Source) string {
	switch s.IntN(3) {
	case 0:
		return "community:" + chance.Decimal(chance.Rounded(chance.Between(s, 0.1, 0.03), 2))
	case 1:
		return "bernoulli:" + chance.Decimal(chance.Rounded(chance.Between(s, 0.03, 0.015), 2))
	}
	return "sparse-rademacher:" + chance.Decimal(chance.Rounded(chance.Between(s, 0.07, 0.04), 2))
}

func withRareFarAtom(s Source) string {
	rare := prior.Component{Mass: chance.Rounded(chance.Decades(s, -2, -3.5), 1), Mean: chance.Sign(s) * float64(3+s.IntN(6))}
	return append(fewAtoms(s, 2), rare).WithMassDigits(2).Text()
}

func withOffsetGaussian(s Source) string {
	m := fewAtoms(s, 1+s.IntN(2))
	last := &m[len(m)-1]
	last.Mean, last.Variance = last.Mean+chance.Rounded(chance.Between(s, 1.1, 2), 2), chance.Rounded(chance.Decades(s, 0, -1.3), 1)
	return m.Text()
}
