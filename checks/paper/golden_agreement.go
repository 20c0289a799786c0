package paper

import (
	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/agreement"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func goldenAgreement() *checks.Claim {
	var priors []string
	for _, recipe := range golden.Recipes() {
		priors = append(priors, recipe.Prior)
	}
	return &checks.Claim{
		About: evidence.About{
			ID: "golden-agreement", Source: "(9), (10) and (14), as computed here",
			Title:     "The predictions have the digits that they claim",
			Statement: "The float64 code behind every prediction is right to 1e-12 in the scalar channel, and to 1e-10 in the thresholds and stationary points.",
			Method: "It is compared with an arbitrary-precision twin that shares only the parser of priors, and uses another quadrature and another rule for Δ_RS. " +
				"The built-in cases are the whole 50-digit table. For any other discrete prior the twin is run on the spot. " +
				"Errors are relative, and a value below float64's range must be 0.",
		},
		Fixed:  onPriors(priors...),
		Domain: checks.Domain{Costly: true},
		Check: checks.Against(agreement.Spoiled{}, []checks.Decoy[agreement.Spoiled]{
			{Name: "mmse taken as v minus the overlap", Version: agreement.Spoiled{Channel: func(v float64, p *replica.Point, _ *float64) { p.MMSE = v - p.Overlap }}},
			{Name: "the overlap taken as v minus mmse", Version: agreement.Spoiled{Channel: func(v float64, p *replica.Point, _ *float64) { p.Overlap = v - p.MMSE }}},
			{Name: "the information too high by 1e-11", Version: agreement.Spoiled{Channel: func(_ float64, _ *replica.Point, information *float64) { *information *= 1 + 1e-11 }}},
			{Name: "thresholds too high by 1e-9", Version: agreement.Spoiled{Threshold: func(delta float64) float64 { return delta * (1 + 1e-9) }}},
		}, agreement.Prepare),
	}
}
