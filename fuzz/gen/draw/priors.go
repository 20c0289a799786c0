package draw

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/fuzz/internal/mixture"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Priors draws the text of a prior. Each function of this type below gives one that prior.Parse accepts.
type Priors func(Source) string

// Any draws from every kind of prior, about one in seven with Gaussian parts.
func Any(s Source) string {
	return chance.Pick[Priors](s, Discrete, Discrete, Discrete, Discrete, Discrete, Discrete, WithGaussians)(s)
}

// Discrete draws 2 to 16 atoms, with masses from 1 to below 1e-10, on a scale from 1e-6 to 1e6.
func Discrete(s Source) string {
	switch s.IntN(16) {
	case 14:
		return chance.Pick[Priors](s, Bernoulli, Community, sparseRademacher)(s)
	case 15:
		return NearTricritical(s)
	}
	return placed(s, atoms)
}

// WithGaussians draws a mixture of atoms and Gaussians, whose variances run from 1e-8 to 10 before scaling.
func WithGaussians(s Source) string {
	if chance.OneIn(s, 8) {
		return "gauss-bernoulli:" + chance.Decimal(chance.AnyDensity(s))
	}
	return placed(s, blurredAtoms)
}

// Centred draws a prior of mean zero.
func Centred(s Source) string {
	if chance.OneIn(s, 8) {
		return chance.Pick[Priors](s, Community, sparseRademacher)(s)
	}
	shape := chance.Pick(s, atoms, atoms, atoms, blurredAtoms)
	if chance.OneIn(s, 3) {
		return rescaled(s, shape(s, mixture.MaxAtoms/2)).Symmetrised().Text()
	}
	return rescaled(s, shape(s, mixture.MaxAtoms)).Centred().Text()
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
func Bernoulli(s Source) string { return "bernoulli:" + chance.Decimal(chance.AnyDensity(s)) }

// Community draws the paper's two communities.
func Community(s Source) string { return "community:" + chance.Decimal(chance.AnyDensity(s)) }

func sparseRademacher(s Source) string {
	return "sparse-rademacher:" + chance.Decimal(chance.AnyDensity(s))
}

// WellConditioned draws two or three separate atoms near 1 that a sample of a few hundred entries shows
// in fair proportion: a prior on which an experiment of modest size has power.
func WellConditioned(s Source) string {
	rho := chance.Decimal(chance.FairDensity(s))
	switch s.IntN(4) {
	case 0:
		return "bernoulli:" + rho
	case 1:
		return "community:" + rho
	}
	m := mixture.Mixture{{Mass: 1, Mean: 1}, {Mass: chance.Between(s, 0.3, 0.6), Mean: chance.Rounded(chance.Between(s, 0, -0.5), 1)}}
	if chance.OneIn(s, 2) {
		m = append(m, prior.Component{Mass: chance.Between(s, 0.3, 0.6), Mean: 2})
	}
	return m.WithMassDigits(2).Scaled(chance.Decades(s, -0.3, 0.3)).Text()
}

// shape draws up to most components near the unit scale, with masses that sum to 1.
type shape func(s Source, most int) mixture.Mixture

// placed gives a shape its scale and its mean.
func placed(s Source, draw shape) string {
	if chance.OneIn(s, 8) {
		return rescaled(s, draw(s, mixture.MaxAtoms/2)).Symmetrised().Text()
	}
	m := rescaled(s, draw(s, mixture.MaxAtoms))
	switch s.IntN(12) {
	case 7, 8:
		m = m.Centred()
	case 9, 10:
		m = m.Centred()
		m = m.Shifted(chance.Sign(s) * m.RootMeanSquare() * chance.Decades(s, -1, -13))
	case 11:
		m = m.Shifted(chance.Sign(s) * chance.Rounded(m.RootMeanSquare()*chance.Decades(s, 0, 3), 3))
	}
	return m.Text()
}

func rescaled(s Source, m mixture.Mixture) mixture.Mixture {
	if chance.OneIn(s, 2) {
		return m.Scaled(chance.Decades(s, -6, 6))
	}
	return m
}

func atoms(s Source, most int) mixture.Mixture {
	count := 2 + s.IntN(min(chance.Pick(s, 1, 2, 3, 5, 8, mixture.MaxAtoms), most-1))
	rare, paired := 0, 0
	if count > 2 && chance.OneIn(s, 3) {
		rare = 1 + s.IntN(min(count-2, 2))
	}
	if count-rare > 2 && chance.OneIn(s, 4) {
		paired = 1
	}
	count -= rare + paired
	var m mixture.Mixture
	if massDecades := chance.Pick(s, 0.5, 2, 5, 10); chance.OneIn(s, 2) {
		m = diluted(scattered(s, count-1, massDecades/2), chance.Decades(s, -0.3, -5))
	} else {
		m = scattered(s, count, massDecades)
	}
	for range paired {
		c := chance.Pick(s, m...)
		m = append(m, prior.Component{Mass: c.Mass * chance.Decades(s, 0, -2), Mean: chance.Rounded(c.Mean+chance.Decades(s, -2, -12), chance.CleanDigits)})
	}
	for range rare {
		c := prior.Component{Mass: chance.Decades(s, -2, -10), Mean: chance.Sign(s) * chance.Decades(s, 0.3, 2.5)}
		if !chance.OneIn(s, 3) { // a share of v at which it neither drowns the other atoms nor is drowned
			c.Mass = min(0.01, math.Pow(m.RootMeanSquare()/c.Mean, 2)*chance.Decades(s, 0, -1.5))
		}
		m = append(m, c)
	}
	return m.WithMassDigits(3)
}

func blurredAtoms(s Source, most int) mixture.Mixture {
	m := atoms(s, most/2)
	for range 1 + s.IntN(len(m)) {
		m[s.IntN(len(m))].Variance = chance.Decades(s, 1, chance.Pick(s, -2, -8.0))
	}
	if chance.OneIn(s, 6) {
		m[s.IntN(len(m))] = prior.Component{Mass: m[0].Mass, Mean: m[0].Mean, Variance: chance.Decades(s, 2, -2)}
	}
	return m.WithMassDigits(3)
}

// scattered draws distinct non-zero atoms within ±1: on a lattice, evenly, or over three decades.
func scattered(s Source, count int, massDecades float64) mixture.Mixture {
	size := chance.Pick(s,
		func() float64 { return float64(mixture.MaxAtoms-s.IntN(mixture.MaxAtoms)) / mixture.MaxAtoms },
		func() float64 { return chance.Rounded(chance.Between(s, 1, 0), 3) },
		func() float64 { return chance.Decades(s, 0, -3) },
	)
	signed := chance.OneIn(s, 2)
	var m mixture.Mixture
	for range count {
		place := size()
		if signed {
			place *= chance.Sign(s)
		}
		for slices.ContainsFunc(m, func(c prior.Component) bool { return c.Mean == place }) {
			place = chance.Rounded(0.7*place, 3)
		}
		m = append(m, prior.Component{Mass: math.Pow(10, chance.Between(s, 0, -massDecades)), Mean: place})
	}
	return m.Weighing(1)
}

// diluted keeps a share rho of the mass, and moves the rest to 0.
func diluted(m mixture.Mixture, rho float64) mixture.Mixture {
	return append(m.Weighing(rho), prior.Component{Mass: 1 - rho})
}
