package fuzz

import (
	"cmp"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/fuzz/internal/domain"
)

// target is a claim and the cases it gets: those of its domain whose number is a multiple of every.
type target struct {
	*checks.Claim
	domain    domain.Domain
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
		generators, err := domain.Of(&drawnFor)
		if err != nil {
			return nil, err
		}
		t := target{Claim: claim, domain: generators, every: 1}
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

// Samples reports whether a claim draws instances even at its least effort. A search tries such a claim only if it is named.
func Samples(claim *checks.Claim) bool { return domain.Samples(claim) }
