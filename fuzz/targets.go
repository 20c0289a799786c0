package fuzz

import (
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// target is a claim and the cases it gets: those of its domain whose number is a multiple of every.
type target struct {
	*checks.Claim
	domain draw.Domain
	every  int
}

// The default search tries these on one case in so many.
const (
	costlyEvery = 200 // a claim that runs the high-precision twin
	narrowEvery = 4   // a claim that needs a prior of its own, or an invariant, which solves a second one
)

func targets(request Request) []target {
	claims := request.Claims
	if len(claims) == 0 {
		claims = slices.DeleteFunc(known(), func(c *checks.Claim) bool { return draw.DomainOf(c.ID, c.Samples()).Samples })
	}
	var chosen []target
	for _, claim := range claims {
		t := target{claim, draw.DomainOf(claim.ID, claim.Samples()), 1}
		switch {
		case len(request.Claims) > 0:
		case t.domain.Costly:
			t.every = costlyEvery
		case t.domain.Name != draw.DomainOf("", false).Name, slices.ContainsFunc(Invariants(), hasID(claim.ID)):
			t.every = narrowEvery
		}
		if request.Priors != nil {
			t.domain.Priors = request.Priors
		}
		chosen = append(chosen, t)
	}
	return chosen
}

func known() []*checks.Claim { return slices.Concat(checks.Catalogue(), Invariants()) }

func hasID(id string) func(*checks.Claim) bool {
	return func(c *checks.Claim) bool { return c.ID == id }
}

// Find is [checks.Find] with the [Invariants] as well.
func Find(ids ...string) ([]*checks.Claim, error) {
	var (
		found []*checks.Claim
		names []string
	)
	claims := known()
	for _, claim := range claims {
		names = append(names, claim.ID)
	}
	for _, omission := range checks.Omissions() {
		names = append(names, omission.ID)
	}
	for _, id := range ids {
		id = strings.ToLower(strings.TrimSpace(id))
		switch i := slices.Index(names, id); {
		case i < 0:
			return nil, errs.Unknown("claim", id, names)
		case i >= len(claims):
			_, whyNot := checks.Find(id)
			return nil, whyNot
		case !slices.Contains(found, claims[i]):
			found = append(found, claims[i])
		}
	}
	return found, nil
}
