// Package spec parses the text of a prior into exact numbers. It is the only parser of priors, and
// all that the float64 code and its high-precision twin have in common.
//
// A prior is a name such as rademacher or bernoulli:0.02, or a list:
//
//	atoms:-1=1/4,0=1/2,1=1/4
//	mixture:0=0.9,normal(1,0.25)=0.1
//
// normal takes a mean and a variance. A number may be a decimal or arithmetic on decimals.
package spec

import (
	"math"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// MaxComponents is the most atoms and Gaussians that a prior may have.
const MaxComponents = 1000

// Component is an atom at Mean if Variance is zero, and a Gaussian otherwise.
type Component struct{ Mass, Mean, Variance *big.Rat }

// Spec is the law of S = √ScaleSquared · X, where X is the mixture of the components. The scale keeps
// the irrational atoms of the community prior exact. Treat a Spec and its numbers as read-only.
type Spec struct {
	Text         string      // parses to this Spec
	Components   []Component // distinct, by rising mean and then variance; positive masses of sum 1
	ScaleSquared *big.Rat
	Centred      bool // |E S| ≤ 1e-14 · E|S| as written; the mean is now exactly zero

	mean, meanSquare, variance *big.Rat // of the unscaled mixture

	writtenMass *big.Rat // the sum of the masses as written
	shift       *big.Rat // added to each value to centre the prior; nil if none was needed
}

// Discrete reports whether every component is an atom.
func (s *Spec) Discrete() bool {
	return !slices.ContainsFunc(s.Components, func(c Component) bool { return c.Variance.Sign() > 0 })
}

// Symmetric reports whether S and −S have the same law.
func (s *Spec) Symmetric() bool {
	for _, c := range s.Components {
		mirror := Component{Mean: new(big.Rat).Neg(c.Mean), Variance: c.Variance}
		i, found := slices.BinarySearchFunc(s.Components, mirror, byPlace)
		if !found || s.Components[i].Mass.Cmp(c.Mass) != 0 {
			return false
		}
	}
	return true
}

func byPlace(a, b Component) int {
	if order := a.Mean.Cmp(b.Mean); order != 0 {
		return order
	}
	return a.Variance.Cmp(b.Variance)
}

// normalise checks the components as written and brings them to the form that Spec promises.
func normalise(text string, written []Component, scaleSquared *big.Rat) (*Spec, error) {
	total := new(big.Rat)
	s := &Spec{Text: text, ScaleSquared: scaleSquared, writtenMass: total}
	slices.SortFunc(written, byPlace)
	for _, c := range written {
		switch last := len(s.Components) - 1; {
		case c.Mass.Sign() < 0:
			return nil, errs.Input("the mass at %g is %g: a mass cannot be negative", Round(c.Mean), Round(c.Mass))
		case c.Variance.Sign() < 0:
			return nil, errs.Input("the variance at %g is %g: a variance cannot be negative", Round(c.Mean), Round(c.Variance))
		case c.Mass.Sign() == 0:
		case last >= 0 && byPlace(s.Components[last], c) == 0:
			s.Components[last].Mass.Add(s.Components[last].Mass, c.Mass)
		default:
			s.Components = append(s.Components, Component{new(big.Rat).Set(c.Mass), c.Mean, c.Variance})
		}
		total.Add(total, c.Mass)
	}
	normalised := isOne(total)
	if !normalised && (total.Cmp(big.NewRat(999, 1000)) < 0 || total.Cmp(big.NewRat(1001, 1000)) > 0) {
		return nil, errs.Input("the masses sum to %g: make them sum to 1", Round(total))
	}
	if len(s.Components) == 1 && s.Discrete() {
		return nil, errs.Input("the prior has one atom, at %g, so there is nothing to estimate: give two or more", Round(s.Components[0].Mean))
	}
	if !normalised {
		for _, c := range s.Components {
			c.Mass.Quo(c.Mass, total)
		}
	}
	s.findMoments()
	if err := s.checkRange(); err != nil {
		return nil, err
	}
	s.centre()
	return s, nil
}

// leastRatio bounds the smallest mass, and Var S / v, from below: fourth powers of such ratios occur
// in the slope of the scalar channel and must stay inside float64.
const leastRatio = 1e-60

func (s *Spec) checkRange() error {
	v := Round(s.meanSquare)
	if !isOne(s.ScaleSquared) {
		v = Round(new(big.Rat).Mul(s.meanSquare, s.ScaleSquared))
	}
	if square := v * v; square < 0x1p-1022 || math.IsInf(square, 0) {
		return errs.Input("v = E S² is %g, so v² leaves float64: rescale the values towards 1", v)
	}
	for _, c := range s.Components {
		if Round(c.Mass) < leastRatio {
			return errs.Input("the mass at %g is %g: give 0, or at least %g", Round(c.Mean), Round(c.Mass), leastRatio)
		}
	}
	switch share := Round(s.variance) / Round(s.meanSquare); {
	case share < leastRatio:
		return errs.Input("Var S is %g of E S², which float64 cannot tell from one atom: move the atoms apart", share)
	case v*v*share < 0x1p-1022:
		return errs.Input("v = E S² is %g and Var S is %g, so the noise levels that matter leave float64: rescale the values towards 1", v, v*share)
	}
	return nil
}

// centre shifts a prior whose mean is rounding error to a mean of exactly zero.
func (s *Spec) centre() {
	size := 0.0
	for _, c := range s.Components {
		// E|N(μ, τ)| = √(2τ/π)·exp(−μ²/2τ) + |μ|·erf(|μ|/√(2τ)).
		absolute, width := math.Abs(Round(c.Mean)), math.Sqrt(2*Round(c.Variance))
		if width > 0 {
			z := absolute / width
			absolute = width/math.SqrtPi*math.Exp(-z*z) + absolute*math.Erf(z)
		}
		size += Round(c.Mass) * absolute
	}
	const negligibleMean = 1e-14 // as a share of E|S|
	s.Centred = math.Abs(Round(s.mean)) <= negligibleMean*size
	if s.Centred && s.mean.Sign() != 0 {
		s.shift, s.mean, s.meanSquare = new(big.Rat).Neg(s.mean), new(big.Rat), s.variance
		for i, c := range s.Components {
			s.Components[i].Mean = new(big.Rat).Add(c.Mean, s.shift)
		}
	}
}
