// Package domain turns the domain that a claim describes into generators, and sorts drawn cases into classes.
// The search and the property tests share it.
package domain

import (
	"fmt"
	"iter"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/fuzz/internal/mixture"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Domain is what a claim is tried on.
type Domain struct {
	Name   string // domains of one name draw the same cases
	Priors draw.Priors
	// Simpler yields the priors of the domain that may replace one in a counterexample.
	Simpler  func(prior string) iter.Seq[string]
	Noise    func(draw.Source) chance.Noise
	Coupling func(draw.Source) (window, length int) // zeros leave the ring to the claim
}

// Samples reports whether a claim draws instances even at its least effort, and so needs ordinary priors.
// One that samples and yet asks for any priors does not.
func Samples(claim *checks.Claim) bool {
	return claim.Samples() && claim.Domain.Priors != checks.AnyPriors
}

// Of returns the generators of the domain that a claim describes.
func Of(claim *checks.Claim) (Domain, error) {
	described, samples := claim.Domain, Samples(claim)
	d := Domain{Name: "any", Priors: draw.Any, Noise: chance.AnyNoise, Coupling: usualCoupling}
	switch {
	case described.Priors == checks.JumpingPriors:
		d.Name, d.Priors = "jumping", draw.Jumping
	case described.Priors == checks.CentredPriors:
		d.Name, d.Priors = "centred", draw.Centred
	case described.Priors == checks.OrdinaryPriors || samples:
		d = Domain{Name: "ordinary", Priors: draw.Ordinary, Noise: chance.ClearNoise, Coupling: noCoupling}
	}
	d.Simpler = mixture.Simpler
	if described.Family != "" {
		family, err := spec.ParseFamily(described.Family)
		if err != nil {
			return d, fmt.Errorf("%s: %w", claim.ID, err)
		}
		d.Name, d.Priors = d.Name+" "+described.Family, inFamily(family, chance.AnyDensity)
		d.Simpler = mixture.SimplerInFamily(family)
		if samples {
			d.Priors = inFamily(family, chance.FairDensity)
		}
	}
	switch described.Noise {
	case checks.AnyNoise:
		d.Name, d.Noise = d.Name+" at any Δ", chance.AnyNoise
	case checks.ClearNoise:
		d.Name, d.Noise = d.Name+" at a clear Δ", chance.ClearNoise
	case checks.PlannedNoise:
		d.Name, d.Noise = d.Name+" as planned by "+claim.ID, plannedNoise(claim)
	case checks.UsualNoise:
	}
	return d, nil
}

func plannedNoise(claim *checks.Claim) func(draw.Source) chance.Noise {
	return func(s draw.Source) chance.Noise {
		const divisible = 60 // by any usual number of cases
		which := s.IntN(divisible)
		return func(c *replica.Curve) float64 {
			planned := claim.Settings(c, evidence.Setting{})
			return planned[which%len(planned)].Delta
		}
	}
}

// inFamily draws the members of a family, at the values of its parameter that density draws.
func inFamily(family spec.Family, density func(draw.Source) float64) draw.Priors {
	return func(s draw.Source) string { return family.At(density(s)) }
}

// usualCoupling now and then draws none, so that a claim about the limit of long rings takes that limit.
func usualCoupling(s draw.Source) (window, length int) {
	const oneIn = 16
	if s.IntN(oneIn) == oneIn-1 {
		return 0, 0
	}
	return chance.Coupling(s)
}

// noCoupling always leaves the ring to the claim.
func noCoupling(draw.Source) (window, length int) { return 0, 0 }
