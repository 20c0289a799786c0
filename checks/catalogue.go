package checks

import (
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

//go:generate go test . -run TestTheManual -update

// Catalogue returns every claim, the headline ones first.
func Catalogue() []*Claim {
	return []*Claim{
		seTracksAMP(), seMonotone(), mutualInformation(), thresholdOrder(), thresholdSaturation(),
		scalarChannel(), stationaryPoints(), potentialGap(), mmseFormula(), ampOptimal(), vanishingBias(),
		replicaBound(), finiteIdentities(), channelUniversality(), spectralTransition(),
		couplingConditions(), coupledSEMonotone(), coupledSETracksAMP(), coupledInformation(),
		sparseExample(), communityExample(), goldenAgreement(),
	}
}

// Find returns the claims with these ids, each once.
func Find(ids ...string) ([]*Claim, error) {
	var (
		known []string
		found []*Claim
	)
	catalogue := Catalogue()
	for _, claim := range catalogue {
		known = append(known, claim.ID)
	}
	for _, id := range ids {
		id = strings.ToLower(strings.TrimSpace(id))
		for _, omission := range Omissions() {
			if omission.ID == id {
				return nil, errs.Input("%s cannot be checked. %s Run `spikecheck claims` for those that can", id, omission.Reason)
			}
		}
		switch i := slices.Index(known, id); {
		case i < 0:
			return nil, errs.Unknown("claim", id, known)
		case !slices.Contains(found, catalogue[i]):
			found = append(found, catalogue[i])
		}
	}
	return found, nil
}

// Omissions returns the statements of the paper that no claim checks.
func Omissions() []evidence.Omission {
	return []evidence.Omission{{
		ID:        "hardness-conjecture",
		Statement: "For Δ_AMP < Δ < Δ_RS, no polynomial-time algorithm does better than AMP.",
		Source:    "The conjecture after Corollary 8",
		Reason:    "It speaks of every efficient algorithm, and no experiment can try them all.",
	}, {
		ID:        "threshold-location",
		Statement: "The limit of I/n is not analytic exactly at Δ_RS (Δ_opt = Δ_RS), with or without coupling.",
		Source:    "The corollaries of Theorems 4 and 9",
		Reason:    "At any n within reach the transition is smeared over several per cent. The information is measured on each side of it instead, in mutual-information.",
	}, {
		ID:        "proof-lemmas",
		Statement: "The intermediate lemmas by which Theorems 4, 9 and 10 and Corollaries 7 and 8 are proved.",
		Source:    "Sections 4 to 7 and the appendices, but for Lemmas 32 and 36 and Appendix B",
		Reason:    "The results are checked, not the steps of their proofs.",
	}, {
		ID:        "sub-extensive-sparsity",
		Statement: "As ρ → 0 the thresholds match those known for sparse PCA with o(n) non-zero entries.",
		Source:    "Section 3",
		Reason:    "That is another model. Only the small-ρ laws of this one are checked, in sparse-example.",
	}}
}
