package fuzz

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// target is a claim and the cases it gets: those of its domain whose number is a multiple of every.
type target struct {
	*checks.Claim
	domain    draw.Domain
	every     int
	invariant bool
}

// The default search tries these on one case in so many.
const (
	costlyEvery = 200 // a claim that is marked as costly
	narrowEvery = 4   // a claim that needs a prior of its own, or an invariant, which solves a second one
)

// targets takes the family, if there is one, in place of each claim's own priors.
func targets(request Request, family string) ([]target, error) {
	claims := request.Claims
	if len(claims) == 0 {
		claims = slices.DeleteFunc(request.Suite.WithInvariants().Claims, Samples)
	}
	if len(claims) == 0 { // a suite may have nothing but experiments
		claims = request.Suite.Claims
	}
	if len(claims) == 0 {
		return nil, checks.ErrNoClaims
	}
	var chosen []target
	for _, claim := range claims {
		drawnFor := *claim
		drawnFor.Domain.Family = cmp.Or(family, claim.Domain.Family)
		domain, err := DomainOf(&drawnFor)
		if err != nil {
			return nil, err
		}
		t := target{Claim: claim, domain: domain, every: 1}
		t.invariant = slices.ContainsFunc(request.Suite.Invariants, func(c *checks.Claim) bool { return c.ID == claim.ID })
		switch {
		case len(request.Claims) > 0 || len(claims) == 1:
		case claim.Domain.Costly:
			t.every = costlyEvery
		case claim.Domain.Priors == checks.JumpingPriors, claim.Domain.Priors == checks.CentredPriors, claim.Domain.Family != "", t.invariant:
			t.every = narrowEvery
		}
		if request.Priors != nil {
			t.domain.Priors = request.Priors
		}
		chosen = append(chosen, t)
	}
	return chosen, nil
}

// Samples reports whether a claim draws instances even at its least effort, and so needs ordinary priors.
// One that samples and yet asks for any priors does not.
func Samples(claim *checks.Claim) bool {
	return claim.Samples() && claim.Domain.Priors != checks.AnyPriors
}

// DomainOf returns the generators of the domain that a claim describes.
func DomainOf(claim *checks.Claim) (draw.Domain, error) {
	described, samples := claim.Domain, Samples(claim)
	d := draw.Domain{Name: "any", Priors: draw.Any, Noise: draw.AnyNoise, Coupling: draw.UsualCoupling}
	switch {
	case described.Priors == checks.JumpingPriors:
		d.Name, d.Priors = "jumping", draw.Jumping
	case described.Priors == checks.CentredPriors:
		d.Name, d.Priors = "centred", draw.Centred
	case described.Priors == checks.OrdinaryPriors || samples:
		d = draw.Domain{Name: "ordinary", Priors: draw.Ordinary, Noise: draw.ClearNoise, Coupling: draw.NoCoupling}
	}
	d.Simpler = draw.Simpler
	if described.Family != "" {
		family, err := spec.ParseFamily(described.Family)
		if err != nil {
			return d, fmt.Errorf("%s: %w", claim.ID, err)
		}
		d.Name, d.Priors = d.Name+" "+described.Family, draw.InFamily(family, draw.AnyDensity)
		d.Simpler = draw.SimplerInFamily(family)
		if samples {
			d.Priors = draw.InFamily(family, draw.FairDensity)
		}
	}
	switch described.Noise {
	case checks.AnyNoise:
		d.Name, d.Noise = d.Name+" at any Δ", draw.AnyNoise
	case checks.ClearNoise:
		d.Name, d.Noise = d.Name+" at a clear Δ", draw.ClearNoise
	case checks.PlannedNoise:
		d.Name, d.Noise = d.Name+" as planned by "+claim.ID, plannedNoise(claim)
	case checks.UsualNoise:
	}
	return d, nil
}

func plannedNoise(claim *checks.Claim) func(draw.Source) draw.Noise {
	return func(s draw.Source) draw.Noise {
		const divisible = 60 // by any usual number of cases
		which := s.IntN(divisible)
		return func(c *replica.Curve) float64 {
			planned := claim.Settings(c, evidence.Setting{})
			return planned[which%len(planned)].Delta
		}
	}
}
