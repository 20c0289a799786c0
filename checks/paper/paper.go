// Package paper is the suite of arXiv:1812.02537, on rank-one matrix estimation.
//
// Each claim is a file that reads as its statement, its decoys and its experiment, and uses no other claim's code.
// What several share has a file of its own.
package paper

import (
	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
)

//go:generate go test . -run TestTheManual -update

// Suite returns the paper's claims, the headline ones first.
func Suite() checks.Suite {
	source := evidence.Paper()
	return checks.Suite{
		Title: source.Title, Authors: source.Authors, Source: source.Source, Terms: source.Terms,
		Program: []string{"spikecheck"}, Install: source.Install,
		Claims: []*checks.Claim{
			seTracksAMP(), seMonotone(), mutualInformation(), thresholdOrder(), thresholdSaturation(),
			scalarChannel(), stationaryPoints(), potentialGap(), mmseFormula(), ampOptimal(), vanishingBias(),
			areaBound(), thresholdLocation(), informationCorrection(), replicaBound(), finiteIdentities(), channelUniversality(), spectralTransition(),
			couplingConditions(), coupledSEMonotone(), coupledSETracksAMP(), coupledInformation(),
			sparseExample(), communityExample(), goldenAgreement(),
		},
		Models:     []string{"rectangular:2", "tensor:3"},
		Invariants: invariants(),
		Omissions:  omissions(),
	}
}

// omissions returns the statements of the paper that no claim checks.
func omissions() []evidence.Omission {
	return []evidence.Omission{{
		ID:        "hardness-conjecture",
		Statement: "For Δ_AMP < Δ < Δ_RS, no polynomial-time algorithm does better than AMP.",
		Source:    "The conjecture after Corollary 8",
		Reason:    "It speaks of every efficient algorithm, and no experiment can try them all.",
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
