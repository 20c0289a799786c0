package posterior

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// The lightest atoms are rare for as long as a signal holds fewer than so many of them, on average.
const rareEntries = 0.5

// strata are the strata of a stratified sample of signals. A rare atom may carry much of a mean although no run draws
// it, so each has a stratum: the signals in which it is the lightest atom. The other signals are usual.
//
// A run measures a usual signal and one from a stratum of probability P, picked with probability π:
//
//	usual + (P/π)·(rare − usual)
//
// That has the mean of a signal drawn from the prior, and meets each rare atom in a fair share of the runs.
type strata struct {
	n     int
	atoms []prior.Component // by rising mass
	rest  []float64         // rest[k] is the mass of atom k and all heavier ones
	// P and π of each rare atom's stratum.
	probability, picked []float64
}

func newStrata(p *prior.Prior, n int) strata {
	byMass := func(a, b prior.Component) int { return cmp.Compare(a.Mass, b.Mass) }
	s := strata{n: n, atoms: slices.SortedStableFunc(slices.Values(p.Components), byMass), rest: make([]float64, len(p.Components)+1)}
	for k, atom := range slices.Backward(s.atoms) {
		s.rest[k] = s.rest[k+1] + atom.Mass
	}
	var lighter, total float64
	for k, atom := range s.atoms[:len(s.atoms)-1] {
		if float64(n)*(lighter+atom.Mass) >= rareEntries {
			break
		}
		noLighter, present := math.Exp(float64(n)*math.Log1p(-lighter)), -math.Expm1(float64(n)*s.logMiss(k))
		s.probability = append(s.probability, noLighter*present)
		lighter, total = lighter+atom.Mass, total+noLighter*present
	}
	for _, probability := range s.probability { // half by probability and half evenly
		s.picked = append(s.picked, (probability/total+1/float64(s.rare()))/2)
	}
	return s
}

// rare is the number of rare atoms.
func (s strata) rare() int { return len(s.probability) }

// blank reports whether the usual signal is the heaviest atom throughout.
func (s strata) blank() bool { return s.rare() == len(s.atoms)-1 }

// logMiss is ln P(an entry is not atom k | it is no lighter).
func (s strata) logMiss(k int) float64 { return math.Log1p(-s.atoms[k].Mass / s.rest[k]) }

// fill draws independent entries from atom k and the heavier ones.
func (s strata) fill(entries []float64, k int, rng *rand.Rand) {
	for i := range entries {
		atom, reach := k, rng.Float64()*s.rest[k]
		for reach < s.rest[atom+1] {
			atom++
		}
		entries[i] = s.atoms[atom].Mean
	}
}

func (s strata) drawUsual(signal []float64, rng *rand.Rand) { s.fill(signal, s.rare(), rng) }

// drawRare draws a signal from one of the rare strata, and returns its weight P/π.
func (s strata) drawRare(signal []float64, rng *rand.Rand) (weight float64) {
	k := 0
	for reach := rng.Float64(); k < s.rare()-1 && reach >= s.picked[k]; k++ {
		reach -= s.picked[k]
	}
	// The atom's first place is geometric, given that it is below n.
	logMiss := s.logMiss(k)
	first := min(s.n-1, int(math.Log1p(rng.Float64()*math.Expm1(float64(s.n)*logMiss))/logMiss))
	s.fill(signal[:first], k+1, rng)
	signal[first] = s.atoms[k].Mean
	s.fill(signal[first+1:], k, rng)
	return s.probability[k] / s.picked[k]
}

// usualSquares returns the mean and the variance of (S/unit)² among usual entries.
func (s strata) usualSquares(unit float64) (mean, variance float64) {
	var squares, masses []float64
	for _, atom := range s.atoms[s.rare():] {
		value := atom.Mean / unit
		squares, masses = append(squares, value*value), append(masses, atom.Mass)
	}
	return stat.PopMeanVariance(squares, masses)
}
